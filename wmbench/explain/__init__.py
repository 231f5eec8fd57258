"""What a video shows, and why an episode failed. Nothing here can change a verdict."""
