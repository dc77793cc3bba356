"""Speed and memory beside the peers, as `python -m benchmarks`. See docs/speed.md."""
