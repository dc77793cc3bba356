"""Scores of predicted spans, dates and timelines against gold."""
