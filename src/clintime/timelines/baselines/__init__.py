"""Simple models to measure `joint` against."""
