"""Bots that play Bubble Bomb."""

from companion.games.bubble_bomb.bots._family import FamilyHabits, play_family
from companion.games.bubble_bomb.bots.players import HABITS, play

__all__ = ["HABITS", "FamilyHabits", "play", "play_family"]
