"""Sloppy Bohnanza players. They keep their own books and never ask the engine."""

from companion.builtin.bohnanza.bots.family import FamilyHabits, play_family
from companion.builtin.bohnanza.bots.players import Players
from companion.simulation.script import Script

__all__ = ["HABITS", "FamilyHabits", "play", "play_family"]

HABITS = ("stacked", "no-talers", "full-track")
"""Fields stacked instead of fanned; Talers counted in the head and never laid out; Talers past ten piled on
the track's last place, where they cannot be counted."""


def play(script: Script, habit: str, fouls: bool) -> None:
    Players(script, habit, fouls=fouls).play()
