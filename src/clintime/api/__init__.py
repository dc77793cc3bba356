"""What programs use: `load()`, batch runs and workspaces."""
