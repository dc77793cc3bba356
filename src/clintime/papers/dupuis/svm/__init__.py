"""The SVM baseline."""
