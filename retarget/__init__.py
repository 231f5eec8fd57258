"""The human track: hand video to `Actions`."""
