"""Tells the end of a game from a pause. Time alone never makes an end final."""

import math
from collections.abc import Mapping, Sequence
from typing import Generic

from companion.games.game import Move, Rules, State
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.story import Story
from companion.referee.turns.watcher import Told, Watcher
from companion.table.evidence import SECOND

# One more move mostly comes within this time, so the last count waits for it, and so does an end that no
# card shows.
LAST_MOVE_NS = 7 * SECOND
# The table shows the end once every story in which play goes on is this much dearer. Where no card ended the
# game, two cards that somebody holds while thinking must not be enough.
BY_A_CARD, BY_TIDYING = PRICES[Cost.FOUL], PRICES[Cost.UNEXPLAINED]
# It has to go on showing it for this long, since cards that were picked up may be put back.
SHOWN_NS = 20 * SECOND


class Ending(Generic[State, Move]):
    def __init__(self, rules: Rules[State, Move], watcher: Watcher[State, Move]) -> None:
        self._rules, self._watcher = rules, watcher
        self._state: State | None = None
        self._shown_ns = self._now_ns = 0
        self.since_ns = 0
        """When the best story came to end as it does."""
        self.may_be_a_pause = False

    def follow(
        self,
        best: Story[State, Move],
        moves: Sequence[Told[State, Move]],
        costs: Mapping[Story[State, Move], float],
        now_ns: int,
    ) -> None:
        """`moves` are those of the best story that are not settled."""
        state, self._now_ns = best.state if best.over else None, now_ns
        if state != self._state and (moves or self._state is None):
            self.since_ns = self._shown_ns = now_ns
        if self.may_be_a_pause:
            self._shown_ns = now_ns
        playing_on = min((cost for story, cost in costs.items() if not story.over), default=math.inf)
        margin = BY_TIDYING if any(map(self._is_an_unseen_end, moves)) else BY_A_CARD
        self._state = state
        self.may_be_a_pause = best.over and (
            playing_on - costs[best] < margin or any(map(self._watcher.may_go_on, moves[-1:]))
        )

    @property
    def awaits_a_last_move(self) -> bool:
        return self._now_ns - self.since_ns < LAST_MOVE_NS

    @property
    def is_final(self) -> bool:
        shown = self._state is not None and not self.may_be_a_pause
        return shown and self._now_ns - self._shown_ns >= SHOWN_NS

    def without_a_hasty_end(self, moves: Sequence[Told[State, Move]]) -> Sequence[Told[State, Move]]:
        ends = (index for index, told in enumerate(moves) if self._is_an_unseen_end(told))
        return moves[: next(ends, None)] if self.awaits_a_last_move else moves

    def _is_an_unseen_end(self, told: Told[State, Move]) -> bool:
        ends = bool(self._rules.winners(told.after)) and not self._rules.winners(told.before)
        return ends and not told.explanation.clues
