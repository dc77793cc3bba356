"""One name for all the ways to write a thing. `vocabulary.load_vocabulary` is the way in; see docs/concepts.md."""
