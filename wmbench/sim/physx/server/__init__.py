"""What runs beside the simulator, perhaps in its own Python. Of all that wmbench needs, it may import only numpy."""
