"""The systems of the two papers, reproduced. The product imports nothing from here."""
