"""Pictures that look like a room: first frames, and scripted videos of an arm or a hand. Scoring never imports this."""
