"""A note as the arrays that the network reads."""
