"""Simple models to measure `joint` against, and the tagger that finds their events."""
