"""The list of legal moves, and what each carries."""

from companion.games.legal_moves import Hand, LegalMoves, Transfer, hand_of

from .cards import CARDS, HAND, TRICK, pile_of
from .rules import Gather, Move, Play, State, broken_rule


def attempts(seat: int, hand: Hand) -> list[Move]:
    return [Gather(seat), *(Play(seat, card) for card in hand)]


class AcornsMoves(LegalMoves[State, Move]):
    def decider(self, state: State) -> int | None:
        return None if state.is_over else state.turn

    def legal(self, state: State, seat: int, hand: Hand | None = None) -> list[Move]:
        tried = attempts(seat, self.unseen(state) if hand is None else hand)
        return [move for move in tried if not broken_rule(state, move)]

    def transfers(self, before: State, move: Move, after: State) -> list[Transfer]:
        if isinstance(move, Play):
            return [Transfer(move.card, hand_of(move.seat), TRICK)]
        return [Transfer(play.card, TRICK, pile_of(move.seat)) for play in before.trick]

    def unseen(self, state: State, held: Hand = ()) -> list[str]:
        known = {*state.out, *held}
        return [card for card in CARDS if card not in known]

    def hand_sizes(self, state: State) -> list[int]:
        size = min(HAND, (len(CARDS) - len(state.won)) // len(self.seats))
        return [size - sum(play.seat == seat for play in state.trick) for seat in self.seats]
