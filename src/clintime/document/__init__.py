"""A note, what is marked in it, and its one analysis: tidy text, sections, sentences, words and kind."""
