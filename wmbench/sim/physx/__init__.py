"""PhysX, through ovphysx or inside Isaac Sim. Either runs in a process of its own, whose code is in `server`."""
