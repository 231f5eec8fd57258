"""Scripted experts: they know the true state, and solve an episode through contact alone."""
