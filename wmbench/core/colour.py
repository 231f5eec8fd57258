"""How colours are encoded."""

GAMMA = 2.2  # a task's colours are as a screen shows them, while those of glTF, USD and traced light are linear
