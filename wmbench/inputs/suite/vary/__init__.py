"""Drawing what differs between episodes: the layout of the objects, and the factors."""
