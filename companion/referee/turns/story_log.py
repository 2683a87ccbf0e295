"""Writes the likeliest story into the match's log, up to its first move that must wait."""

from collections import deque
from collections.abc import Sequence
from typing import Generic

from companion.games.game import Move, State
from companion.log.ledger import Ledger, Step
from companion.referee.turns.costs import GUESSES
from companion.referee.turns.watcher import Told

# Play has gone on over a foul once this many legal moves follow it.
MOVES_PAST_A_FOUL = 3
# More fouls than this are never provisional at once.
MOST_CALLED = 16


class StoryLog(Generic[State, Move]):
    def __init__(self, ledger: Ledger[State, Move], *, calls_fouls: bool) -> None:
        self._ledger, self._calls_fouls = ledger, calls_fouls
        self._provisional: list[Step[Move]] = []
        self.called: deque[Move] = deque(maxlen=MOST_CALLED)
        """The latest fouls that people were told of."""
        self.moves_past_a_foul = MOVES_PAST_A_FOUL

    def is_continued_by(self, moves: Sequence[Told[State, Move]]) -> bool:
        logged = [step.move for step in self._provisional]
        return [told.move for told in moves[: len(logged)]] == logged

    def open_foul(self, moves: Sequence[Told[State, Move]]) -> Told[State, Move] | None:
        """The first foul that may still be put right. Later ones may only follow from it."""
        for index, told in enumerate(moves):
            if told.foul and self._calls_fouls:
                later = {id(one.explanation) for one in moves[index + 1 :] if not one.foul}
                if len(later - {id(told.explanation)}) < self.moves_past_a_foul:
                    return told
        return None

    def is_untold_foul(self, told: Told[State, Move]) -> bool:
        """A foul that nobody was told of may well be a move that was misread."""
        return told.foul is not None and self._calls_fouls and told.move not in self.called

    def write(self, moves: Sequence[Told[State, Move]], final: int = 0) -> None:
        """Log the moves, and commit the first few. A foul among those stands, whatever follows it."""
        if foul := self.open_foul(moves[final:]):
            moves = moves[: moves.index(foul)]
        bridging = _guesses_before_a_missed_move(moves)
        unchecked = {told for told in moves if told.unchecked or self.is_untold_foul(told)} | bridging
        steps = [Step(told.move, told.foul is not None, told in unchecked) for told in moves]
        if steps != self._provisional:
            self._ledger.propose(steps)
        self._ledger.commit(final)
        self._provisional = steps[final:]

    def commit(self) -> None:
        self._ledger.commit()
        self._provisional = []


def _guesses_before_a_missed_move(moves: Sequence[Told[State, Move]]) -> set[Told[State, Move]]:
    """Where the camera missed a whole move, a guess that leads up to it may only serve to make it fit."""
    missed = (index for index, told in enumerate(moves) if told.unchecked and not told.explanation.clues)
    return {
        told
        for told in moves[: max(missed, default=0)]
        if not told.explanation.clues or any(cost in GUESSES for cost in told.explanation.costs)
    }
