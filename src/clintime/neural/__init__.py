"""What the neural models share: device, seeds, the training loop, checkpoints and encoders."""
