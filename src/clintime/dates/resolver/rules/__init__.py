"""Anchors chosen by rule: `--model rules`, and the first candidate that the ranker sees."""
