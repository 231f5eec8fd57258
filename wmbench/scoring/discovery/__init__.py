"""Finding which file is which episode."""
