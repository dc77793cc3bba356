"""One module per command. Each imports its library late, so that `--help` is quick."""
