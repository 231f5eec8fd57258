"""Errors, files, limits, tables and statistics. Nothing here knows of robots or videos."""
