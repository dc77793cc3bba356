"""Models that find events and place them on the timeline."""
