"""Quanto."""

RANK = 3
"""Its place in the list of games, which starts with the easiest."""
