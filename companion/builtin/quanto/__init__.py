"""Quanto."""

RANK = 2
"""Its place in the list of games, which starts with the one whose starter kit is quickest to make."""
