"""Policies inside an action-conditioned world model, beside the twin."""
