"""Reading params.yaml and its profiles. Each model keeps its own typed section beside its code."""
