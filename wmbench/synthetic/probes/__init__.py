"""Probing models that are given actions, and scoring those that turn a human's video into a robot's."""
