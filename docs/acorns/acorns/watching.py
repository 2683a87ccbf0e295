"""Acorns' side of the turn referee. Everybody plays into one zone, so the arm tells whose card it is."""

from collections.abc import Callable

from companion.games.legal_moves import DECK, Hand
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.referee import Referee
from companion.referee.turns.move_watcher import MoveWatcher
from companion.referee.turns.referee import CardReferee
from companion.table.pieces import BACK

from .cards import TRICK
from .legal_moves import AcornsMoves, attempts
from .rules import Move, State


class AcornsWatcher(MoveWatcher[State, Move]):
    FACE_DOWN = (DECK, "pile")

    def places(self, state: State) -> dict[str, str]:
        return {play.card: TRICK for play in state.trick if play.card != BACK}

    def attempts(self, state: State, seat: int, hand: Hand) -> list[Move]:
        return attempts(seat, hand)


def make_referee(header: Header, ledger: Ledger[State, Move], _elapsed_ms: Callable[[int], int]) -> Referee:
    watcher = AcornsWatcher(AcornsMoves(ledger.rules, header.setup.seats))
    return CardReferee(ledger, watcher, calls_fouls=not header.setup.just_keeps_score)
