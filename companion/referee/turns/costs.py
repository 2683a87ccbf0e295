"""What each assumption costs: about -ln of its chance, so 2.3 more is ten times less likely."""

import math
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum, auto

__all__ = ["PRICES", "Cost", "Habits"]


class Cost(IntEnum):
    MOVE = auto()
    """Any move, so that the shortest story wins."""
    UNUSUAL = auto()
    """Legal, but the rarer of two ways to read it."""
    STACKED = auto()
    """A card lay under another before the camera saw it there."""
    UNSEEN = auto()
    """A card was played that never showed."""
    GLIMPSED = auto()
    """A card was played that only showed in a hand, or that follows from what it did."""
    UNFETCHED = auto()
    """A card that belongs to a pile came in a hand that had not been there."""
    COINCIDENCE = auto()
    """Two things happened in one reach, and have nothing to do with each other."""
    UNVISITED = auto()
    """Cards went to a pile, or left a place, though nothing was seen to happen there."""
    OTHER_HAND = auto()
    """The arm came from another seat."""
    OUT_OF_ORDER = auto()
    FORGOTTEN = auto()
    """Play went on though a step was due."""
    PUT_BACK = auto()
    """A card lay somewhere for a moment, and was taken up again."""
    FOUL = auto()
    UNEXPLAINED = auto()
    """The game is made to agree with the table, by no move of any player."""
    FETCHED = auto()
    """A card from a player's hand came in a hand that had just taken one from a pile."""
    PAUSED = auto()
    """Somebody stopped for a few seconds in the middle of a move."""
    UNTIMELY = auto()
    """The rules let it pass, but people do it in another step of the turn."""
    UNOWED = auto()
    """Somebody was paid a card or a Taler, and no move called for that."""
    WRONG_ARM = auto()
    """A card from a hidden hand was laid by what looked like another seat's arm."""
    NOT_PUT_RIGHT = auto()
    """Play went on over a foul."""


# Estimates. `benchmarks.fit` sets them beside how often each is needed.
PRICES = {
    Cost.MOVE: 0.2,
    Cost.UNUSUAL: 1.5,
    Cost.STACKED: 2.0,
    Cost.UNSEEN: 3.0,
    Cost.GLIMPSED: 1.2,
    Cost.UNFETCHED: 3.0,
    Cost.COINCIDENCE: 5.5,
    Cost.UNVISITED: 3.5,
    Cost.OTHER_HAND: 3.5,
    Cost.OUT_OF_ORDER: 3.8,
    Cost.FORGOTTEN: 3.3,
    Cost.PUT_BACK: 4.0,
    Cost.FOUL: 6.0,
    Cost.UNEXPLAINED: 13.0,
    Cost.FETCHED: 5.5,
    Cost.PAUSED: 1.5,
    Cost.UNTIMELY: 3.5,
    Cost.UNOWED: 3.5,
    Cost.WRONG_ARM: 9.0,
    Cost.NOT_PUT_RIGHT: 1.5,
}
# What a table does again and again becomes cheaper there, and what it never does dearer, by up to this.
_MOST_CHANGE = 0.4
_HABITS = (Cost.STACKED, Cost.UNSEEN, Cost.UNFETCHED, Cost.UNVISITED, Cost.OTHER_HAND)
GUESSES = (Cost.UNSEEN, Cost.UNVISITED, Cost.FORGOTTEN, Cost.UNEXPLAINED)
# A story that has just needed one of these may be on the wrong track.
ODD = frozenset({*GUESSES, Cost.COINCIDENCE, Cost.PUT_BACK})
# Moves in the ordinary way that every table is credited with, so that one odd move makes no habit.
_ORDINARY_MOVES = 20


class Habits:
    """One table's prices, learnt by counting the assumptions that its committed moves needed."""

    def __init__(self) -> None:
        self.prices = dict(PRICES)
        self._counts: Counter[Cost] = Counter()

    def count(self, costs: Iterable[Cost]) -> int:
        """How often the committed moves assumed one of these."""
        return sum(self._counts[cost] for cost in costs)

    def learn(self, costs: Iterable[Cost]) -> None:
        self._counts.update(costs)
        moves = self._counts[Cost.MOVE] + _ORDINARY_MOVES
        for cost in _HABITS:
            share = (self._counts[cost] + _ORDINARY_MOVES * math.exp(-PRICES[cost])) / moves
            self.prices[cost] = PRICES[cost] * min(
                max(-math.log(share) / PRICES[cost], 1 - _MOST_CHANGE), 1 + _MOST_CHANGE
            )
