"""Fitting known shapes to a photo of a table."""
