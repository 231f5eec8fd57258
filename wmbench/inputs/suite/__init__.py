"""Suites, tasks and episodes, and the files that describe them."""
