"""What stands on the table, described without any engine."""
