"""Fit `joint` to labelled notes, and calibrate its bounds."""
