"""The stored form of a match: a header and numbered entries."""

from typing import Any, Literal

import msgspec

from companion.games.game import Setup
from companion.log.effects import Effect
from companion.wording import Phrase

__all__ = ["Entry", "Header", "Kind", "Player", "Runner"]

FORMAT = 1
FALSE_BOOM = "false-boom"
"""The one foul that is also a move, as it may cost a point."""


class Player(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str = ""
    animal: str = ""
    colour: str = ""
    head_start_ms: int = 0
    id: str = ""
    """The saved player that this is, if any."""


class Header(msgspec.Struct, frozen=True):
    id: str
    setup: Setup
    players: tuple[Player, ...]
    started: str = ""
    """The wall clock at the start, in ISO 8601. For display only: a Pi's clock jumps."""
    kit: int = 1
    format: int = FORMAT
    ended: str = ""
    """Like `started`. Empty until the match is over, and in those from before version 0.3."""


class Runner(msgspec.Struct, frozen=True):
    """One press in a photo finish."""

    seat: int
    behind_ms: float
    """After the first press, head starts counted."""
    exact: bool = True


Kind = Literal["move", "adjustment", "retraction", "commit", "foul", "notice", "question"]


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """One line of a match's log.

    Moves and adjustments change the state. A retraction takes back the latest of them that stand.
    """

    seq: int
    """From 1, with no gaps."""
    kind: Kind
    at_ms: int
    """Playing time since the match began."""
    scores: tuple[int, ...]
    """As they stand after this entry, like `winners`."""
    winners: tuple[int, ...] = ()
    text: Phrase | None = None
    seat: int | None = None
    code: str = ""
    """Stable, for programs. A move's code is its tag."""
    move: dict[str, Any] | None = None
    points: int = 0
    """An adjustment's amount."""
    effects: tuple[Effect, ...] = ()
    refers_to: tuple[int, ...] = ()
    """The entries that a retraction takes back, that a commit makes final, or that this one replays."""
    provisional: bool = False
    let_stand: bool = False
    unchecked: bool = False
    by_hand: bool = False
    photo_finish: tuple[Runner, ...] = ()
    """For a press's verdict, or the notice of one just after it. The picture is the frame at `at_ms`."""
    pieces: tuple[str, ...] = ()
    """In a notice of the computer's: its hand, which lies face up."""

    @property
    def is_foul(self) -> bool:
        return self.kind == "foul" or (self.kind == "move" and self.code == FALSE_BOOM)
