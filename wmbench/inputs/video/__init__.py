"""Reading, registering and writing videos."""
