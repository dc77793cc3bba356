"""Probabilistic questions about timelines (section IV-C of Leeuwenberg and Moens, 2020). See docs/queries.md."""
