"""Time expressions: what their words say, the note's own dates, and the anchor and value of each."""
