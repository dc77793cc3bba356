"""From the symbolic form of each expression to its anchor and its value."""
