"""Sloppy Bohnanza players. They keep their own books and never ask the engine."""

from companion.simulation.bohnanza.players import Players
from companion.simulation.script import Script

HABITS = ("stacked", "no-talers")
"""Fields stacked instead of fanned; Talers counted in the head and never laid out."""


def play(script: Script, habit: str, fouls: bool) -> None:
    Players(script, habit, fouls=fouls).play()
