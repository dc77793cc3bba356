"""Typed settings: one module per section of params.yaml."""
