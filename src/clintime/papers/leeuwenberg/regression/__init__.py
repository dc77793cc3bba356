"""What ATLM and D-LSTM share: encoders, regression layers, training and storage."""
