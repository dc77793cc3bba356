"""The transformer that classifies a mention with a candidate anchor."""
