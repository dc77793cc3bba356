"""Workspaces, and the privacy of the notes in them."""
