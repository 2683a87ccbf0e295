"""Each game's bots, behind one call."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from types import ModuleType

from companion.errors import CompanionError
from companion.games.game import Setup
from companion.games.shelf import find_game, has_part, part_of
from companion.simulation.people.habits import Habits
from companion.simulation.people.handling import FamilyScript
from companion.simulation.people.pauses import take_pauses
from companion.simulation.people.room import disturb, take_seats
from companion.simulation.script import ROOMS, VIEWS, Script
from companion.wording import say

PEOPLE = ("tidy", "family")
"""`tidy` bots play as the manual shows. Each `family` has habits of its own."""


def bots_of(game_id: str) -> ModuleType:
    if not has_part(game_id, "bots"):
        raise CompanionError(say("common.no-bots", game=find_game(game_id).title))
    return part_of(game_id, "bots")


def write_script(
    setup: Setup,
    seed: int,
    *,
    habit: str = "",
    fouls: bool = True,
    people: str = "tidy",
    habits: Mapping[str, str] | None = None,
    edition: int | None = None,
    view: str = VIEWS[0],
    room: str = ROOMS[0],
) -> Script:
    """One whole game. Tidy bots may be given one `habit` of the game's `HABITS`, a way of playing that is
    hard to see. A family draws its habits from the seed, apart from those that `habits` fixes by name.

    The bots are the game's module `bots`: `play(script, habit, fouls)`, and perhaps `HABITS`. Families play
    the same with untidy hands, unless it also has `FamilyHabits` and `play_family(script, fouls)`.
    """
    bots = bots_of(setup.game)
    edition = find_game(setup.game).layout_for(setup, edition).edition
    if people not in PEOPLE:
        raise ValueError(f"The people are {' or '.join(PEOPLE)}, not {people!r}.")
    if view not in VIEWS or room not in ROOMS:
        raise ValueError(f"The view is one of {VIEWS} and the room one of {ROOMS}, not {view!r}, {room!r}.")
    if habit if people == "family" else habits:
        raise ValueError("A family's habits have a name and a value, and those of tidy bots only a name.")
    if people == "family":
        drawn = getattr(bots, "FamilyHabits", Habits).draw(seed, habits or {})
        family = FamilyScript(setup, Random(seed), habits=drawn, edition=edition, view=view, room=room)
        take_seats(family)
        if hasattr(bots, "play_family"):
            bots.play_family(family, fouls)
        else:
            bots.play(family, "", fouls)
        if room == "real":
            take_pauses(family)
        disturb(family)
        return replace(family)  # Without what it worked out on the way.
    if habit and habit not in (known := getattr(bots, "HABITS", ())):
        raise ValueError(f"{setup.game}'s bots have no habit {habit!r}; they have {known}")
    script = Script(setup, Random(seed), edition=edition, view=view, room=room)
    bots.play(script, habit, fouls)
    if room == "real":
        take_pauses(script)
    return script
