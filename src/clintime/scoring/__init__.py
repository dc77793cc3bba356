"""Scores of predictions against gold, and of annotators against each other."""
