"""From one file to its actions, and from those to a verdict."""
