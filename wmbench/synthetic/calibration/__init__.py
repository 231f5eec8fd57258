"""The instrument's own error rates, from rendered or labelled videos, and the ceiling that scores quote."""
