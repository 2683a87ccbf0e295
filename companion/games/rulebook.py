"""A game's illustrated rules, as data. Phones draw them, the kit prints them, and a guided game says them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from companion.games.display import Shown
from companion.table.evidence import Evidence
from companion.wording import Phrase, say

__all__ = ["Group", "Rule", "Rulebook", "holds", "lay_the_mats", "mat_name", "who_begins"]


@dataclass(frozen=True)
class Group:
    """Pieces that lie together in a picture."""

    pieces: tuple[Shown, ...]
    caption: Phrase | None = None
    style: Literal["row", "fan"] = "row"
    follows: bool = False
    """It comes of the groups before it, and an arrow points to it."""


@dataclass(frozen=True)
class Rule:
    """A sentence or two that make sense when read aloud, and their picture."""

    text: Phrase
    picture: tuple[Group, ...] = ()
    shows_mats: bool = False
    """The picture is the layout's arrangement. `mat_name` gives each mat's label."""
    is_done: Callable[[Evidence], bool] | None = None
    """For a step of the set-up: whether the camera sees it done. Without this, somebody taps."""
    matters: Callable[[Any], bool] | None = None
    """Given the game's state: whether a guided game should explain this now. Without this, it never does."""
    fouls: tuple[str, ...] = ()
    """The codes of the fouls that are called on whoever breaks this rule."""


@dataclass(frozen=True)
class Rulebook:
    """The illustrated rules, with only those that apply to one set-up's players and options."""

    set_up: tuple[Rule, ...] = ()
    turn: tuple[Rule, ...] = ()
    example: tuple[Rule, ...] = ()
    end: tuple[Rule, ...] = ()

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (*self.set_up, *self.turn, *self.example, *self.end)

    def chapters(self) -> Iterator[tuple[Phrase, tuple[Rule, ...]]]:
        """The titles and rules of those that are not empty."""
        for title, rules in (
            (say("common.rules.set-up"), self.set_up),
            (say("common.rules.turn"), self.turn),
            (say("common.rules.example"), self.example),
            (say("common.rules.end"), self.end),
        ):
            if rules:
                yield title, rules


def lay_the_mats(text: Phrase) -> Rule:
    """The first step of a set-up."""
    return Rule(text, shows_mats=True, is_done=lambda table: all(z.located for z in table.zones.values()))


def who_begins(first_seat: int) -> Rule:
    """Rules are also read and printed before anyone has chosen, with the first seat as the default."""
    if first_seat == 1:
        return Rule(say("common.rules.choose-who-begins"))
    return Rule(say("common.rules.who-begins", seat=first_seat))


def holds(zone: str, count: int = 1) -> Callable[[Evidence], bool]:
    """For `Rule.is_done`: at least so many pieces lie in that zone."""
    return lambda table: len(table.zones[zone].pieces) >= count


def mat_name(mat_id: str) -> Phrase:
    """`GAME.seat1` is called `GAME.rules.mat.seat`."""
    game, _, name = mat_id.partition(".")
    return say(f"{game}.rules.mat.{name.rstrip('0123456789')}")
