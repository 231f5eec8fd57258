"""The stored error rates of the instrument, and the ceiling that a run quotes from them."""
