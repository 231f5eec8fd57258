"""Training data and the two training stages."""
