"""The reminders and questions that follow from the table as it lies."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.builtin.quanto.phone.board import headline
from companion.builtin.quanto.phone.forms import FINISH, count_form
from companion.builtin.quanto.rules.cards import UNSEEN
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.state import (
    State,
)
from companion.builtin.quanto.rules.variant import Variant
from companion.builtin.quanto.watching.debts import places_in
from companion.builtin.quanto.watching.timeline import MIDDLE
from companion.games.display import Form, Prompt
from companion.referee.turns.watcher import (
    FOUL_AFTER_S,
    Remark,
    seat_and_name,
)
from companion.table.history import Clue, History
from companion.wording import say

# Most people have done the next small thing by then, and need no reminder.
FORGOTTEN_S = 6.0
# Nobody thinks this long about the last few cards of a game.
STOPPED_S = 20.0
# With more cards than this unplayed, a long pause is likelier a break than the end.
FEW_MISSING = 4


class Remarks:
    def __init__(self, variant: Variant, history: History) -> None:
        self._variant, self._history = variant, history

    def of(self, state: State, clues: Sequence[Clue], still_s: float) -> Iterator[Remark]:
        if state.due == "over":
            if state.missing:
                actions = (count_form(self._variant, state), Form("keep", say("quanto.ask.keep")))
                text = say("quanto.ask.count", count=state.missing)
                yield Remark(Prompt("question", "count-piles", text, actions=actions, best_guess="keep"))
            return
        if still_s >= STOPPED_S and (self._history.backs.get("deck") == 0 or not state.deck):
            guess = FINISH.id if state.unplayed <= FEW_MISSING else "play-on"
            actions = (FINISH, Form("play-on", say("quanto.ask.play-on")))
            text = say("quanto.ask.finished", count=state.unplayed)
            asked = Prompt("question", "finished", text, actions=actions, best_guess=guess, yes_or_no=True)
            # With several cards to play and nothing unexplained it is rather a break, and needs no answer.
            stray = any(clue.kind == "came" and clue.zone in MIDDLE for clue in clues)
            doubted = stray or state.unplayed <= FEW_MISSING // 2 or still_s == math.inf
            yield Remark(asked if doubted else replace(asked, kind="step", urgent=True), STOPPED_S / 2)
        yield from self._about_the_last_action(state)
        yield from self._about_this_turn(state, clues)
        yield from self._about_tiles(state, clues)

    def _about_the_last_action(self, state: State) -> Iterator[Remark]:
        if state.payers and not self._is_paid(state):
            text = say("quanto.notice.pay", seats=state.payers, count=len(state.payers), seat=state.last_paid)
            yield Remark(Prompt("notice", "pay", text, state.last_paid), FOUL_AFTER_S)
        seat = state.last_taker
        if seat and state.captured[seat - 1][-1:] == (UNSEEN,):
            yield Remark(Prompt("notice", "unchecked", say("quanto.notice.unchecked", seat=seat), seat), 1.0)
        if seat and state.overlooked:
            text = say("quanto.notice.left-behind", seat=seat, number=state.overlooked)
            yield Remark(Prompt("notice", "left-behind", text, seat), FOUL_AFTER_S)

    def _is_paid(self, state: State) -> bool:
        for clue in reversed(self._history.clues):
            if clue.piece == state.last_one and clue.kind == "came":
                return False
            if clue.kind in ("came", "nudged") and seat_and_name(clue.zone)[0] == state.last_paid:
                return True
        return True

    def _about_this_turn(self, state: State, clues: Sequence[Clue]) -> Iterator[Remark]:
        if state.due in ("refill", "rainbow"):
            yield Remark(Prompt("notice", "refill", headline(self._variant, state), state.turn), FORGOTTEN_S)
        seat = state.turn
        laid = [
            c.piece
            for c in clues
            if c.kind == "came" and c.zone in (f"seat{seat}.catch", f"seat{seat}.quanto")
        ]
        laid = [piece for piece in laid if piece in self._variant.cards and self._history.zone_of(piece)]
        if laid and all(card in state.display for card in laid):
            yield Remark(
                Prompt("step", "lay-your-card", say("quanto.step.lay-your-card", seat=seat), seat), 1.0
            )
        elif laid and not any(card in places_in(state) for card in laid):
            yield Remark(
                Prompt("notice", "nothing-taken", say("quanto.notice.nothing-taken", seat=seat), seat),
                FORGOTTEN_S,
            )

    def _about_tiles(self, state: State, clues: Sequence[Clue]) -> Iterator[Remark]:
        busy = {seat_and_name(clue.zone)[0] for clue in clues if clue.piece in self._variant.cards}
        for seat, quanto in enumerate(state.quantos, 1):
            spare = [tile for tile in tiles_at(self._history, seat) if quanto is None or tile != quanto.tile]
            if quanto and self._history.shows(tile_id(quanto.tile), "tiles"):
                text = say("quanto.notice.take-tile", seat=seat, tile=quanto.tile)
                yield Remark(Prompt("notice", "take-tile", text, seat), FORGOTTEN_S)
            elif spare and seat not in busy:
                text = say("quanto.notice.return-tile", seat=seat, tile=spare[0])
                yield Remark(Prompt("notice", "return-tile", text, seat), FORGOTTEN_S)


def tiles_at(history: History, seat: int) -> list[int]:
    lying = history.lying(f"seat{seat}.quanto")
    return [int(placed.face.shows["number"]) for placed in lying if placed.face.kind == "tile"]
