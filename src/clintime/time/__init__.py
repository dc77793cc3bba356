"""Minutes, the calendar, bounded values and their distributions."""
