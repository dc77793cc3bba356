"""Score any system's files against gold, with the pipeline's measures. See docs/scoring.md."""
