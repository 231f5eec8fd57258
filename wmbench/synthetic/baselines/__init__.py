"""Runs of scripted motions, which show what a score is worth: blind, still, random and expert."""
