"""The absolute timeline model, ATLM."""
