"""What bots do with their hands and when, and what really happened, to score the referee against.

Bots never hear the referee. A script is written whole, and then seen as sightings or filmed.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.simulation.people.habits import Habits
from companion.simulation.scene import Arm, Capsule
from companion.table.layout import Layout, Spot

__all__ = ["Boom", "Gesture", "Mug", "Played", "Push", "Put", "Script", "StagedFoul", "Stop"]

VIEWS = ("above", "side")
"""The camera hangs over the table, or stands on a box at its end."""
ROOMS = ("plain", "real")
"""A `real` one has a lamp's deep shadows, a camera that reacts, and people who jostle and pause."""


class Put(NamedTuple):
    """Where a piece is laid, on top of whatever is there. The stage adds the hand's own inaccuracy."""

    face: str
    """The id of the face that is up; BACK for a face-down card."""
    zone: str
    slot: float = 0
    """Along the zone's slots, from 0. Fractions lie between them, and past the last the line goes on."""
    off_mm: tuple[float, float] = (0.0, 0.0)
    turned_deg: float = 0.0


class Stop(NamedTuple):
    """A hand stands still with its fingertips at a place on the table."""

    at: Spot
    from_s: float
    to_s: float
    mat: str = ""
    """The place goes with this mat, if that is pushed."""
    picks: tuple[str, ...] = ()
    lays: Mapping[str, Put] = {}
    holds: str = ""
    """The face that shows at its fingertips on the way here, and until it picks or lays."""
    scale: float = 1.0
    """Of that face here."""

    @property
    def acts_s(self) -> float:
        return (self.from_s + self.to_s) / 2


class Push(NamedTuple):
    """A mat is moved, with all that lies on it."""

    at_s: float
    mat: str
    shift_mm: Spot
    turned_deg: float


class Mug(NamedTuple):
    at: Spot
    from_s: float
    to_s: float
    parts: tuple[Capsule, ...]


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
    route: tuple[Stop, ...] = ()
    """If given, this is what the hand really does, and `puts` only what was meant."""
    left: bool = False


class StagedFoul(NamedTuple):
    """A foul that a bot commits on purpose.

    It is caught if the referee calls this rule on this seat between these times.
    """

    code: str
    start_s: float
    end_s: float
    seat: int | None = None
    """With None, any seat will do."""
    put_right: bool = True
    before: tuple[str, ...] = ()
    """The pieces that one must have seen where they lay before, to know that it is a foul."""
    after: tuple[str, ...] = ()
    """Those that one must see while it lasts."""
    visible: bool = True
    """Whether the camera could see all of those. `series.trial` works it out from the geometry."""


class Played(NamedTuple):
    """A move that the bots really made."""

    seat: int | None
    start_s: float
    end_s: float
    kind: str
    pieces: tuple[str, ...]
    scores: tuple[int, ...]
    """Every seat's, after it."""


class Boom(NamedTuple):
    at_s: float
    seat: int
    verdict: str
    """"true", "false", or "none" for a press that does not count."""


@dataclass
class Script:
    """A simulated game: the bots' gestures and presses, and the true scores.

    Bots write it in order of time. `now_s` is theirs to set, so that gestures may overlap.
    """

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
    played: list[Played] = field(default_factory=list)
    winners: tuple[int, ...] = ()
    hand_sizes: tuple[int, ...] = ()
    """At the end, for a game in which they break a tie."""
    ended_s: float = math.inf
    """When the last move was over."""
    tidied_s: float = math.inf
    """When people began to put the game away."""
    spreads: dict[int, list[dict[str, Put | None]]] = field(default_factory=dict)
    """By seat: what it carries, reach by reach, if it is asked at the end to spread its score out."""
    habits: Habits | None = None
    """A family's. The fields below are what came of them."""
    bodies: dict[int, Arm] = field(default_factory=dict)
    """By seat: an arm at rest in the middle of the player. It is `left` for the left-handed."""
    pushes: list[Push] = field(default_factory=list)
    mugs: list[Mug] = field(default_factory=list)
    drift: tuple[float, float] = (0.0, 1.0)
    """The share by which the exposure wanders, and its period in seconds."""
    edition: int = 0
    """Of the printed kit that is played with; by default the game's main one."""

    view: str = VIEWS[0]
    room: str = ROOMS[0]

    def __post_init__(self) -> None:
        self.edition = self.layout.edition

    @property
    def layout(self) -> Layout:
        return find_game(self.setup.game).layout_for(self.setup, self.edition)

    @property
    def has_height(self) -> bool:
        """Whether arms and piles have. From above and in even light, little of that shows."""
        return self.view == "side" or self.room == "real"

    def record(
        self, seat: int | None, start_s: float, kind: str, pieces: Iterable[str], scores: Iterable[int]
    ) -> None:
        """Note a move that has just been finished."""
        self.played.append(Played(seat, start_s, self.now_s, kind, tuple(pieces), tuple(scores)))

    def end(self, scores: Iterable[int], ranks: Iterable[float] = ()) -> None:
        """Play is over. The seats with the highest rank win, which by default is the score."""
        self.scores, self.ended_s = tuple(scores), self.now_s
        ranks = tuple(ranks) or self.scores
        self.winners = tuple(seat for seat, rank in enumerate(ranks, 1) if rank == max(ranks))

    def scores_at(self, seconds: float) -> tuple[int, ...]:
        done = [move.scores for move in self.played if move.end_s <= seconds]
        return done[-1] if done else (0,) * self.setup.players

    def carry(
        self,
        seat: int,
        puts: Mapping[str, Put | None],
        *,
        pause_s: float = 0.0,
        pace: float = 1.0,
        neatly: bool = False,
    ) -> None:
        """One gesture, of about a second at a `pace` of 1, starting now. Tidy hands always lay `neatly`."""
        self._gesture(seat, self.random.uniform(0.7, 1.3) / pace + pause_s, dict(puts), pause_s, None)

    def hover(self, seat: int, zone: str, slot: float, seconds: float, *, showing: str = "") -> None:
        """Rest an arm over a place, perhaps with a hand card's face towards the camera."""
        self._gesture(seat, seconds + 0.6, {}, seconds, Put(showing, zone, slot))

    def show(self, seat: int, card: str, zone: str, slot: float = 0, seconds: float = 1.5) -> None:
        """Lay an answer card, such as "answer.yes", on a place, and take it away again after that time."""
        self._gesture(seat, 1.0, {card: Put(card, zone, slot)}, 0.0, None)
        self.wait(seconds)
        self._gesture(seat, 1.0, {card: None}, 0.0, None)

    def wait(self, least_s: float, most_s: float | None = None) -> None:
        self.now_s += least_s if most_s is None else self.random.uniform(least_s, most_s)

    def _gesture(
        self, seat: int, seconds: float, puts: Mapping[str, Put | None], pause_s: float, over: Put | None
    ) -> None:
        self.gestures.append(Gesture(seat, self.now_s, self.now_s + seconds, puts, pause_s, over))
        self.now_s += seconds
