"""The instrument's own error rates, from rendered videos of known outcome, and the ceiling that scores quote."""
