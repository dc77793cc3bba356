"""The baseline that predicts TLINKs, then finds times that satisfy them (timeline paper, VII-B)."""
