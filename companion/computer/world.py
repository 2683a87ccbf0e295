"""A game with all its hidden cards, as the arena plays it and the search imagines it."""

from random import Random
from typing import Generic

from companion.games.legal_moves import DECK, Hidden, LegalMoves, Move, State, fill_up, hand_of
from companion.table.pieces import BACK


class World(Generic[State, Move]):
    """It works on a copy of `hidden`. `random` shuffles what goes back to the deck."""

    def __init__(self, moves: LegalMoves[State, Move], state: State, hidden: Hidden, random: Random) -> None:
        self.moves, self.state, self._random = moves, state, random
        self.hidden = Hidden({seat: hand[:] for seat, hand in hidden.hands.items()}, hidden.deck[:])
        self.hands = self.hidden.hands
        self._holders = {hand_of(seat): hand for seat, hand in self.hands.items()} | {DECK: self.hidden.deck}

    def play(self, move: Move | None) -> bool:
        """None lets chance come. False if nothing is left to come."""
        moves, before, deck = self.moves, self.state, self.hidden.deck
        if move is None and (move := moves.chance(before, deck)) is None:
            return False
        self.state = moves.carry_out(before, move)
        for piece, source, target in moves.transfers(before, move, self.state):
            if source in self._holders:
                piece = self._take(piece, self._holders[source])
            if target == DECK:
                deck[:] = moves.deal(self.state, self.hands, self._random).deck
            elif piece != BACK and target in self._holders:
                self._holders[target].append(piece)
        fill_up(self.hidden, moves.hand_sizes(self.state))
        return True

    def _take(self, piece: str, cards: list[str]) -> str:
        if piece in cards:
            cards.remove(piece)
            return piece
        other = [cards.pop()] if cards else []
        if piece == BACK:
            return other[0] if other else BACK
        # An offer shows a card that was imagined elsewhere, so the two change places.
        for holder in self._holders.values():
            if piece in holder:
                index = holder.index(piece)
                holder[index : index + 1] = other
        return piece
