"""Bubble Bomb on the phone."""
