"""Mein erstes Bohnanza."""

RANK = 2
"""Its place in the list of games, which starts with the easiest."""
