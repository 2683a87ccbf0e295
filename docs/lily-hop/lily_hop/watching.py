"""Lily Hop's side of the turn referee: which moves would explain what the camera saw."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from companion.games.game import JUST_KEEP_SCORE
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.referee import Referee
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.referee import CardReferee
from companion.referee.turns.watcher import FOUL_AFTER_S, Debt, Explanation, Told, Watcher, seat_and_name
from companion.table.evidence import SECOND
from companion.table.history import Clue

from .cards import path_of
from .rules import Lay, State

NEW_CARD = Debt(1.5, PRICES[Cost.UNEXPLAINED])
GONE = Debt(0.5, PRICES[Cost.FOUL])
# Only blank paper speaks for it, and a white sleeve looks the same.
PERHAPS_GONE = Debt(0.2, 1.0)


class LilyHopWatcher(Watcher[State, Lay]):
    def __init__(self) -> None:
        super().__init__()
        # A card that goes back into a hand may be laid in the same path on a later turn.
        self.history.longest_absence_ns = 2 * SECOND

    def places(self, state: State) -> Mapping[str, str]:
        return {lay.card: path_of(lay.seat) for lay in state.laid}

    def debt(self, state: State, clue: Clue) -> Debt | None:
        if state.turn is None:
            return None  # People are tidying up.
        lies_there = self.places(state).get(clue.piece) == clue.zone
        if clue.kind == "came":
            return None if lies_there else NEW_CARD
        return (GONE if clue.sure else PERHAPS_GONE) if lies_there else None

    def explanations(
        self, state: State, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterator[Explanation]:
        for index, clue in enumerate(clues):
            if clue.kind == "came":
                yield Explanation((Lay(seat_and_name(clue.zone)[0], clue.piece),), (clue,))
                for later in clues[index + 1 :]:
                    if later.piece == clue.piece and later.kind == "left":
                        yield Explanation((), (clue, later), (Cost.PUT_BACK,))

    def patience_s(self, told: Told[State, Lay]) -> float:
        """An arm may hide the card that made this one legal: accuse only when that path is in full view."""
        due, move = told.before.turn, told.move
        if due and due != move.seat:
            skipped = self.history.evidence.zones[path_of(due)]
            if not skipped.clear or len(skipped.pieces) != len(told.before.path(due)):
                return math.inf
        return FOUL_AFTER_S if self.history.shows(move.card, path_of(move.seat)) else math.inf


def make_referee(header: Header, ledger: Ledger[State, Lay], _elapsed_ms: Callable[[int], int]) -> Referee:
    return CardReferee(ledger, LilyHopWatcher(), calls_fouls=not header.setup.options[JUST_KEEP_SCORE.name])
