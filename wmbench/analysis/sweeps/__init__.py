"""Scoring several models on several suites, from one config file."""
