"""The systems of Leeuwenberg and Moens (2020)."""
