"""`joint`: one reading of a note finds its events and places them, with calibrated bounds."""
