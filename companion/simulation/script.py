"""What bots do with their hands and when, and what really happened, to score the referee against.

Bots never hear the referee. A script is written whole, and then seen as sightings or filmed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from companion.games.game import Setup


class Put(NamedTuple):
    """Where a piece is laid, on top of whatever is there. The stage adds the hand's own inaccuracy."""

    face: str
    """The id of the face that is up; BACK for a face-down card."""
    zone: str
    slot: float = 0
    """Along the zone's slots, from 0. Fractions lie between them, and past the last the line goes on."""
    off_mm: tuple[float, float] = (0.0, 0.0)
    turned_deg: float = 0.0


@dataclass(frozen=True)
class Gesture:
    """An arm reaches in, picks the pieces up, lays them down in the order given, and leaves.

    A piece that is not on the table comes from the hand, and one that is put to None ends there.
    """

    seat: int
    start_s: float
    end_s: float
    puts: Mapping[str, Put | None] = field(default_factory=dict)
    pause_s: float = 0.0
    """How much of its time the arm stands still, halfway."""
    over: Put | None = None
    """Where the arm goes if it lays nothing down. With a face, it shows that card to the camera there."""


class StagedFoul(NamedTuple):
    """It is caught if the referee calls a foul between these times."""

    code: str
    start_s: float
    end_s: float


class Boom(NamedTuple):
    at_s: float
    seat: int
    verdict: str
    """"true", "false", or "none" for a press that does not count."""


@dataclass
class Script:
    """Bots write it in order of time. `now_s` is theirs to set, so that gestures may overlap."""

    setup: Setup
    random: Random
    now_s: float = 0.0
    laid_out: dict[str, Put] = field(default_factory=dict)
    """What lies on the table in the first frame, by piece id, the bottom one first."""
    gestures: list[Gesture] = field(default_factory=list)
    booms: list[Boom] = field(default_factory=list)
    fouls: list[StagedFoul] = field(default_factory=list)
    moves: int = 0
    scores: tuple[int, ...] = ()

    def carry(
        self, seat: int, puts: Mapping[str, Put | None], *, pause_s: float = 0.0, pace: float = 1.0
    ) -> None:
        """One gesture, of about a second at a `pace` of 1, starting now."""
        self._gesture(seat, self.random.uniform(0.7, 1.3) / pace + pause_s, dict(puts), pause_s, None)

    def hover(self, seat: int, zone: str, slot: float, seconds: float, *, showing: str = "") -> None:
        """Rest an arm over a place, perhaps with a hand card's face towards the camera."""
        self._gesture(seat, seconds + 0.6, {}, seconds, Put(showing, zone, slot))

    def wait(self, least_s: float, most_s: float | None = None) -> None:
        self.now_s += least_s if most_s is None else self.random.uniform(least_s, most_s)

    def _gesture(
        self, seat: int, seconds: float, puts: Mapping[str, Put | None], pause_s: float, over: Put | None
    ) -> None:
        self.gestures.append(Gesture(seat, self.now_s, self.now_s + seconds, puts, pause_s, over))
        self.now_s += seconds
