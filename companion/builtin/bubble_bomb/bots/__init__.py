"""Bots that play Bubble Bomb."""

from companion.builtin.bubble_bomb.bots.family import FamilyHabits, play_family
from companion.builtin.bubble_bomb.bots.players import HABITS, play

__all__ = ["HABITS", "FamilyHabits", "play", "play_family"]
