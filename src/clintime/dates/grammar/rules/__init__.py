"""The grammar, as named rules that each stand beside an example."""
