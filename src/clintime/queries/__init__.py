"""Probabilistic questions about timelines (timeline paper, section IV-C). See docs/queries.md."""
