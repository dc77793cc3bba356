"""The dates of the note itself: admission, discharge, writing and birth."""
