"""A move that the computer has said, from then until it lies on the table."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from companion.games.coach import Coach
from companion.games.display import Board, Form, Prompt
from companion.games.game import IllegalMove
from companion.log.ledger import Ledger, Step
from companion.match.seat.laying import Laying, Progress
from companion.match.seat.pictures import arrows, marks
from companion.table.evidence import MS, SECOND, Evidence
from companion.table.layout import Layout
from companion.wording import say

SAYS, MISLAID, LAID = "computer-move", "computer-mislaid", "laid"
# A card that has left for a pile is put down within this time, perhaps in the wrong place.
LAID_NS = 800 * MS
# A camera that has just started has found every piece by then.
FIRST_LOOK_NS = SECOND
# Whoever stops for this long in mid-move has gone wrong, or forgotten the rest.
STOPPED_NS = 4 * SECOND
# Nobody is going to answer, mend or draw after this long, so play goes on.
PATIENCE_NS = 25 * SECOND


class Announced:
    def __init__(self, coach: Coach[Any, Any], state: Any, laying: Laying, at_ns: int) -> None:
        self._coach, self._state, self.laying, self.at_ns = coach, state, laying, at_ns
        self.progress = Progress(laying.move, tuple(laying.transfers))
        self._at_first: Progress | None = None
        self._steady_ns = at_ns
        self._seen_ns: int | None = None
        self.is_resumed = False
        """It was said before a restart. It may be half laid, which the game's referee must not see."""
        self.mislaid_ns: int | None = None

    def follow(
        self, evidence: Evidence, layout: Layout, hand_zones: Mapping[int, str], now_ns: int, changed_ns: int
    ) -> Step[Any] | None:
        """What to log, once it is laid. `changed_ns` is when the table last changed."""
        self._seen_ns = now_ns if self._seen_ns is None else self._seen_ns
        if self.is_resumed and now_ns - self._seen_ns < FIRST_LOOK_NS:
            return None
        progress = self.laying.progress(evidence, layout, hand_zones)
        if progress != self.progress or self._at_first is None:
            self.progress, self._steady_ns = progress, now_ns
        self._at_first = self._at_first or progress
        if not progress.to_do:
            # A move of which nothing shows gets the time that it takes to lay one.
            is_laid = now_ns - self._steady_ns >= (LAID_NS if progress.begun else STOPPED_NS)
            return Step(progress.move) if is_laid else None
        if now_ns - max(changed_ns, self._steady_ns) < STOPPED_NS:
            return None
        have_played_on = self.mislaid_ns is not None and changed_ns - self.mislaid_ns >= PATIENCE_NS
        if have_played_on or (progress.begun and progress.out_of_sight):
            return Step(progress.move, unchecked=True)
        if self.mislaid_ns is None and progress != self._at_first:
            self.mislaid_ns = now_ns
        return None

    def prompt(self, board: Board, more_actions: tuple[Form, ...]) -> Prompt:
        coach, move = self._coach, self.laying.move
        code, text, transfers = SAYS, coach.announcement(self._state, move), tuple(self.laying.transfers)
        if self.mislaid_ns is not None and self.progress.to_do:
            code, transfers = MISLAID, self.progress.to_do
            first = transfers[0]
            text = say(
                "computer.mislaid",
                move=text,
                piece=coach.shown(first.piece).label,
                place=coach.place(first.target),
            )
        actions = (Form(LAID, say("computer.laid"), at_hand=True), *more_actions)
        fixes, spots = arrows(coach, transfers), marks(coach, transfers, board)
        return Prompt(
            "step", code, text, coach.rules.mover(move), fixes, actions, urgent=True, spoken=True, spots=spots
        )


def left_unlaid(coach: Coach[Any, Any], ledger: Ledger[Any, Any]) -> Announced | None:
    """The move that was announced before a restart."""
    for entry in reversed(ledger.entries):
        if entry.code == SAYS:
            with suppress(msgspec.ValidationError, IllegalMove):
                laying = Laying(coach, ledger.state, ledger.step_of(entry).move, entry.pieces)
                announced = Announced(coach, ledger.state, laying, 0)
                announced.is_resumed = True
                return announced
        if entry.kind in ("move", "adjustment", "retraction"):
            break
    return None
