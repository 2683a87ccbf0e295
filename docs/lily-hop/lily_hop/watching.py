"""Lily Hop's side of the turn referee. The list of legal moves tells it the rest."""

from collections.abc import Callable

from companion.games.legal_moves import Hand
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.referee import Referee
from companion.referee.turns.move_watcher import MoveWatcher
from companion.referee.turns.referee import CardReferee

from .cards import CARDS, path_of
from .legal_moves import LilyHopMoves
from .rules import Lay, State


class LilyHopWatcher(MoveWatcher[State, Lay]):
    def places(self, state: State) -> dict[str, str]:
        return {lay.card: path_of(lay.seat) for lay in state.laid}

    def attempts(self, state: State, seat: int, hand: Hand) -> list[Lay]:
        return [Lay(seat, card) for card in hand if card in CARDS]


def make_referee(header: Header, ledger: Ledger[State, Lay], _elapsed_ms: Callable[[int], int]) -> Referee:
    watcher = LilyHopWatcher(LilyHopMoves(ledger.rules, header.setup.seats))
    return CardReferee(ledger, watcher, calls_fouls=not header.setup.just_keeps_score)
