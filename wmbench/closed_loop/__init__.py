"""Episodes that are stepped, with something in the loop: the Gymnasium environment, policies and agents."""
