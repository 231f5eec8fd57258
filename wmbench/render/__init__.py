"""Pictures of a scene, for training data and scripted clips. Scoring never imports this."""
