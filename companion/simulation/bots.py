"""Each game's bots, behind one call."""

from importlib import import_module
from random import Random

from companion.games.game import Setup
from companion.simulation.script import Script


def write_script(setup: Setup, seed: int, *, habit: str = "", fouls: bool = True) -> Script:
    """One whole game. `habit` is one of the game's `HABITS`: a way of playing that is hard to see.

    The bots are the module here that is named like the game: `HABITS`, and `play(script, habit, fouls)`.
    """
    bots = import_module(f"companion.simulation.{setup.game.replace('-', '_')}")
    if habit and habit not in bots.HABITS:
        raise ValueError(f"{setup.game}'s bots have no habit {habit!r}; they have {bots.HABITS}")
    script = Script(setup, Random(seed))
    bots.play(script, habit, fouls)
    return script
