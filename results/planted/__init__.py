"""Scripted clips with one planted fault each, to test failure diagnosis. None comes from a video model.

Nothing here runs an extractor or the diagnosis: a label rests on the true script and its physics alone.
"""
