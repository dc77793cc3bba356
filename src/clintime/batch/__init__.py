"""Run many notes: streaming, worker processes and resuming."""
