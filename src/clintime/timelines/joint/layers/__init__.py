"""`joint` in torch: for training, for exporting, and for models that were never exported."""
