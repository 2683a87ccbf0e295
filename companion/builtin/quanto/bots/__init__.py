"""Bots that play Quanto."""

from companion.builtin.quanto.bots.family import FamilyHabits, play_family
from companion.builtin.quanto.bots.players import HABITS, play

__all__ = ["HABITS", "FamilyHabits", "play", "play_family"]
