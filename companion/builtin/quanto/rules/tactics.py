"""What the computer knows of Quanto beyond its rules."""

from collections.abc import Iterator
from functools import lru_cache

from companion.builtin.quanto.rules.cards import is_rainbow, look_of, number_of, numbers_of
from companion.builtin.quanto.rules.fouls import cards_with
from companion.builtin.quanto.rules.legal import Aim, QuantoMoves, aims, numbers_taken
from companion.builtin.quanto.rules.state import Discard, Move, State
from companion.builtin.quanto.rules.sums import Numbers
from companion.games.legal_moves import MOST_CANDIDATES, Hand

# Of the ways to make one take, so many are looked at, and the biggest few are kept.
WAYS, KEPT_WAYS = 12, 3


class QuantoTactics(QuantoMoves):
    def worth(self, state: State, seat: int, hand: Hand) -> float:
        quanto = state.quantos[seat - 1]
        return state.piles[seat - 1] + (0.7 * len(quanto.cards) if quanto and state.deck else 0)

    def candidates(self, state: State, seat: int, hand: Hand) -> list[Move]:
        return list(self._candidates(state, seat, hand))[:MOST_CANDIDATES]

    def _candidates(self, state: State, seat: int, hand: Hand) -> Iterator[Move]:
        display = tuple(sorted(numbers_of(state.display)))
        cards = {look_of(card): card for card in (state.revealed if state.due == "choose" else hand)}
        for card in cards.values():
            for aim in aims(self.variant, state):
                for taken in _biggest(aim, number_of(card), display, is_rainbow(card)):
                    yield aim.move(seat, card, cards_with(taken, state.display))
            yield Discard(seat, card)


@lru_cache(maxsize=1 << 15)
def _biggest(aim: Aim, played: int, display: Numbers, rainbow: bool) -> list[Numbers]:
    found = numbers_taken(aim, played, display, rainbow=rainbow, lenient=False, most=WAYS)
    return sorted(found, key=len, reverse=True)[:KEPT_WAYS]
