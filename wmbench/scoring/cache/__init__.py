"""Reusing stored results for as long as all that decides them is unchanged."""
