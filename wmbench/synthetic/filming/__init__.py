"""Videos of scripted takes, and first frames."""
