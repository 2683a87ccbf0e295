"""How one family handles pieces. Each table draws its own habits, and each game's bots add theirs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from random import Random
from typing import Any, ClassVar, Self

from companion.games.game import Value


def between(least: float, most: float) -> Any:
    return _habit(lambda random: round(random.uniform(least, most), 2), (least, most))


def one_of(*values: Value | float) -> Any:
    """A value that is given twice is twice as common."""
    return _habit(lambda random: random.choice(values), values)


def _habit(draw: Callable[[Random], object], values: tuple[Value | float, ...]) -> Any:
    return field(metadata={"draw": draw, "values": values})


@dataclass(frozen=True)
class Habits:
    """A number from 0 to 1 with no unit in its name is how often a thing is done, given the chance."""

    REPORTED_BY: ClassVar[tuple[str, ...]] = ()
    """The habits for whose values the benchmark always gives figures of their own."""

    off_mm: float = between(2, 10)
    """How far from its place a piece lands at most."""
    off_deg: float = between(3, 20)
    upside_down: float = one_of(0, 0.1, 0.5, 0.5)
    sideways: float = one_of(0, 0, 0.03, 0.1)
    pace: float = between(0.6, 1.3)
    """At 1, a reach to the middle of the table and back takes a little over a second."""
    shows_carried: float = between(0, 1)
    """A piece is carried at the fingertips, where the camera can see it, and not under the palm."""
    sleeves: str = one_of("white", "dark", "striped", "mixed")
    resting: float = between(0, 0.4)
    """The share of the time for which each player tries to rest the idle arm on the mats."""
    rest_s: float = between(8, 30)
    """The longest rest."""
    fidgets: float = between(0, 0.15)
    """A piece is picked up and put back."""
    takes_back: float = between(0, 0.06)
    leaves_fouls: float = one_of(0, 0, 0.25, 0.5)
    mugs: int = one_of(0, 0, 1, 2)
    pushes: int = one_of(0, 0, 1, 3)
    """How often in a game a mat is pushed."""
    drift: float = between(0, 0.2)
    """The share by which the exposure wanders up and down."""

    @classmethod
    def draw(cls, seed: int, fixed: Mapping[str, str]) -> Self:
        """Each habit has a random stream of its own, so that fixing one leaves the others as they were."""
        known = {habit.name: habit for habit in fields(cls)}
        drawn = {name: habit.metadata["draw"](Random(f"{seed} {name}")) for name, habit in known.items()}
        for name, text in fixed.items():
            if name not in known:
                raise ValueError(f"There is no habit {name!r}; there are {', '.join(known)}.")
            kind, values = known[name].type, known[name].metadata["values"]
            if kind is str and text not in values:
                raise ValueError(
                    f"The habit {name} is one of {', '.join(dict.fromkeys(values))}, not {text!r}."
                )
            drawn[name] = text if kind is str else int(text) if kind is int else float(text)
        return cls(**drawn)

    def __str__(self) -> str:
        return " ".join(f"{habit.name}={getattr(self, habit.name)}" for habit in fields(self))
