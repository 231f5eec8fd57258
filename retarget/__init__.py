"""Reserved for the human track: hand video to `Actions`. It holds no code yet."""
