"""The timeline page and the annotation tool."""
