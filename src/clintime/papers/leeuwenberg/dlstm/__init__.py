"""The duration baseline, D-LSTM."""
