"""Expert episodes and honest failures as a dataset to train on."""
