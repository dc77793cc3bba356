"""Users' files and rows of notes, read and checked."""
