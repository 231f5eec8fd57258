"""The inverse dynamics model: robot video to `Actions`, and its training."""
