"""Whose an event is, whether it is an allergen and whether it is in doubt, from the cues in `cues.toml`."""
