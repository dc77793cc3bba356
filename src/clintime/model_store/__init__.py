"""Find and load models: shipped, in a folder, or at a git URL."""
