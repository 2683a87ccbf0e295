"""What a correction does to the moves after it, and what it takes to undo one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from companion.errors import CompanionError
from companion.log.entries import Entry
from companion.wording import say

LaterMoves = Literal["ask", "take-back", "let-stand"]
"""What becomes of the later moves that no longer fit: nothing is changed, or they go, or they stay."""

# A sentence names this many of them. The error carries them all.
_NAMED_MISFITS = 3


@runtime_checkable
class PieceAwareRules(Protocol):
    """What a game's rules may add when its moves name single pieces, of which several look alike."""

    def with_free_copies(self, state: Any, move: Any, wrong: Any, later: Sequence[Any]) -> Any:
        """`move`, which replaces `wrong`, with the copies that `wrong` had, or else ones that `later` lack.

        People pick a card by its look. Which copy they get must not decide whether later moves fit.
        """

    def still_fits(self, move: Any, was: tuple[Any, Any], now: tuple[Any, Any]) -> bool:
        """Whether a move means what it did. `was` and `now` are each the states before and after it."""


class LaterMovesMisfit(CompanionError):
    """A correction was not made, since people must first choose what becomes of these later moves."""

    def __init__(self, misfits: Sequence[Entry], *, may_stand: bool) -> None:
        named = [entry.text or "" for entry in misfits[:_NAMED_MISFITS]]
        super().__init__(say("common.misfits", count=len(misfits), moves=named))
        self.misfits = tuple(misfits)
        self.may_stand = may_stand
        """They only break a rule, so all of them can stay."""


@dataclass
class Correction:
    """A logged correction: its retraction, followed by the replacement and the entries played again."""

    retraction: Entry
    index: int
    """How many entries stood before the corrected one."""
    originals: Sequence[Any]
    """What stood from there on, which an undo brings back."""
    end: int
    """How many entries stood once the correction was logged."""

    def extend(self, entry: Entry, position: int) -> None:
        """Count an entry that now stands at this position, if the correction logged it."""
        text = self.retraction.text
        replaces = self.end == self.index and text is not None and text.key == "common.corrected-to"
        replays = bool(entry.refers_to) and entry.refers_to[0] in self.retraction.refers_to
        if position == self.end + 1 and (replaces or replays):
            self.end = position
