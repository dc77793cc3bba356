"""Frozen word vectors: GloVe, ELMo or a transformer."""
