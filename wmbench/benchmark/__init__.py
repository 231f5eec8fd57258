"""Measuring how long scoring takes."""
