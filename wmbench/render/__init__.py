"""Pictures of a scene, for replays, training data and scripted clips. Scoring never imports this."""
