"""The computer as a rival. It has no chips, and gets a point whenever its time for one is up."""

from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules, Standings
from companion.builtin.bubble_bomb.rules.moves import Move, RivalPoint
from companion.builtin.bubble_bomb.rules.pieces import RIVAL_PACES_S
from companion.games.game import BEST_RUN, Computer
from companion.log.clock import CLOCK_STARTED
from companion.log.ledger import Ledger, Step


class Rival:
    """Its time counts from its last point, or from when that was taken back. So the log alone tells it."""

    def __init__(self, computer: Computer, rules: BubbleBombRules, ledger: Ledger[Standings, Move]) -> None:
        self._seat, self._ledger = computer.seat, ledger
        points = rules.house.points_to_win if computer.level == BEST_RUN else 1
        self._pace_ms = 1000 * RIVAL_PACES_S.get(computer.level, computer.seconds) // points
        self._since_ms: int | None = None
        self._read = 0

    def score_if_due(self) -> None:
        entries = self._ledger.entries
        for entry in entries[self._read :]:
            about = (
                entries[entry.refers_to[0] - 1] if entry.kind == "retraction" and entry.refers_to else entry
            )
            # An eager Boom may have begun the race before the clock did.
            begins = entry.code == CLOCK_STARTED or (entry.kind == "move" and self._since_ms is None)
            if begins or (about.kind == "move" and about.seat == self._seat):
                self._since_ms = entry.at_ms
        self._read = len(entries)
        is_due = self._since_ms is not None and self._ledger.now_ms >= self._since_ms + self._pace_ms
        if is_due and not self._ledger.winners:
            self._ledger.record(Step(RivalPoint(self._seat)))
