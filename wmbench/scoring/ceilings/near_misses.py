"""The names of the takes that miss narrowly. They stand apart, since every score reads them but needs no expert."""

# An honest miss and a cheat that are so narrow that a picture may not tell them from a success.
NEAR_MISS, NEAR_CHEAT = NEAR = ("near_miss", "near_cheat")
