"""Probes of models that are given actions, and scores of those that turn a human's video into a robot's."""
