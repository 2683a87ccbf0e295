"""Bots that play Quanto."""

from companion.games.quanto.bots._family import FamilyHabits, play_family
from companion.games.quanto.bots.players import HABITS, play

__all__ = ["HABITS", "FamilyHabits", "play", "play_family"]
