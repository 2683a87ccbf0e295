"""Bubble Bomb."""

RANK = 1
"""Its place in the list of games, which starts with the easiest."""
