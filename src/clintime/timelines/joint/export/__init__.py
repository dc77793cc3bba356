"""From a trained `joint` to one that runs in ONNX Runtime."""
