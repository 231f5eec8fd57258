"""Statistics on plain numbers. Nothing here knows of runs or files, or imports scipy, which is slow to load."""
