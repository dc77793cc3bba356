"""Notes and what is marked in them."""
