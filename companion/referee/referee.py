"""What a match asks of a referee."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

from companion.games.display import Board, Picks, Prompt
from companion.log.entries import Player
from companion.table.evidence import MS, Evidence
from companion.wording import Phrase

__all__ = ["Outlook", "Press", "Referee", "UsesPlayers"]

# Simultaneous edges favour the lower pin by some tens of microseconds.
TIE_NS = MS // 5


@dataclass(frozen=True)
class Press:
    seat: int
    at_ns: int
    tie_ns: int = TIE_NS
    """Presses no further apart than the wider of their two windows are a tie."""
    exact: bool = True
    """False for keys and phones."""


class Said(NamedTuple):
    number: int
    """It tells a sentence from the same one said again."""
    text: Phrase


@dataclass(frozen=True)
class Outlook:
    """What to show now. It compares equal for as long as phones need not be told."""

    board: Board
    prompts: tuple[Prompt, ...] = ()
    """The most urgent first."""
    mismatch: bool = False
    """The table does not match the game."""
    takes_presses: bool = False
    """Whether the game is played with buzzers."""
    live_seats: tuple[int, ...] = ()
    """Whose buzzer counts now; their lamps are lit."""
    countdown: int | None = None
    clock_s: int | None = None
    """The time so far, in a match against the clock."""
    doubted_seats: tuple[int, ...] | None = None
    """Once a recording has ended: whose score may be wrong. None if the referee has not weighed that."""
    card_understood: Said | None = None
    """What the match made of the answer card that was shown last."""
    card_question: Said | None = None
    """What the Yes and No cards would answer now."""
    undecided: bool = field(default=False, compare=False)
    """The latest moves may yet be read otherwise, with another score. The computer waits for that."""


@runtime_checkable
class UsesPlayers(Protocol):
    """A referee that reads the players' head starts."""

    def change_players(self, players: Sequence[Player]) -> None: ...


class Referee(Protocol):
    """Turns evidence and presses into moves, fouls and questions.

    It writes to the match's Ledger, and takes time from its events alone, so a recording replays alike.
    """

    def observe(self, evidence: Evidence) -> None:
        """Called for every frame. Look at `revision` before doing any real work."""

    def press(self, press: Press) -> None: ...

    def tick(self, now_ns: int) -> None:
        """Time has passed, with or without a camera. Called after every frame, too."""

    def act(self, action_id: str, picks: Picks) -> None:
        """Someone chose one of the actions of the outlook's prompts. The picks have been checked."""

    def log_changed(self, *, taken_back: bool) -> None:
        """Someone changed the log by hand. After `taken_back`, the table is ahead of the game."""

    def finish(self) -> None:
        """The recording has ended: give open questions their best guess and commit what is provisional."""

    def outlook(self) -> Outlook: ...
