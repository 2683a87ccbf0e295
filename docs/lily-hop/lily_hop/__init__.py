"""Lily Hop: lay a card that is near the last one, in number or in colour."""
