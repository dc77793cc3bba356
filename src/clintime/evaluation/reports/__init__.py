"""The reports under `metrics/`."""
