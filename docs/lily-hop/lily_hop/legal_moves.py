"""The list of legal moves. With it, the computer can take a seat and give hints."""

from companion.games.legal_moves import Hand, LegalMoves, Transfer, hand_of

from .cards import CARDS, HAND, path_of
from .rules import Lay, State, broken_rule


class LilyHopMoves(LegalMoves[State, Lay]):
    def decider(self, state: State) -> int | None:
        return state.turn

    def legal(self, state: State, seat: int, hand: Hand | None = None) -> list[Lay]:
        lays = (Lay(seat, card) for card in (self.unseen(state) if hand is None else hand))
        return [lay for lay in lays if not broken_rule(state, lay)]

    def transfers(self, before: State, move: Lay, after: State) -> list[Transfer]:
        return [Transfer(move.card, hand_of(move.seat), path_of(move.seat))]

    def unseen(self, state: State, held: Hand = ()) -> list[str]:
        return [card for card in CARDS if not state.is_out(card) and card not in held]

    def hand_sizes(self, state: State) -> list[int]:
        return [HAND - len(state.path(seat)) for seat in self.seats]
