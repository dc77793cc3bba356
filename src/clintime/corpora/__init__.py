"""One module per corpus: its files, its split and its quirks."""
