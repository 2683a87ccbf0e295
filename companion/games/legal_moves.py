"""What a game adds to its rules to get an opponent and hints: a list of the legal moves."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import msgspec

if TYPE_CHECKING:
    from companion.games.game import Rules

__all__ = ["DECK", "Hand", "Hidden", "LegalMoves", "Offer", "Transfer", "hand_of"]

State = TypeVar("State")
Move = TypeVar("Move")

Hand = Sequence[str]
"""A seat's hidden cards, in their order. Empty in a game that hides none."""

DECK = "deck"
# No more moves than this are weighed, so that a crowded table cannot hold up the game.
MOST_CANDIDATES = 48


def hand_of(seat: int) -> str:
    """What a transfer calls a seat's hidden hand. It is no zone of a mat."""
    return f"seat{seat}.hand"


class Transfer(NamedTuple):
    """One piece goes from a zone, a hand or the DECK to another. It is BACK if nobody sees which."""

    piece: str
    source: str
    target: str


class Offer(msgspec.Struct, Generic[Move], frozen=True):
    """A move that is played only if the seat that it is put `to` agrees."""

    move: Move
    to: int


class Hidden(NamedTuple):
    """One way in which the cards that no state holds may lie."""

    hands: dict[int, list[str]]
    deck: list[str]


class LegalMoves(ABC, Generic[State, Move]):
    """The moves of one set-up, in the rulebook's order. Four methods are needed; the rest have defaults.

    `Rules.play` accepts every move that is listed. It also accepts the referee's corrections, which are not.
    """

    thinking_steps = 300
    """How many moves `strong` plays in its head for one choice. A count and no clock, so a seed repeats."""

    def __init__(self, rules: "Rules[State, Move]", seats: range) -> None:
        self.rules, self.seats = rules, seats

    @abstractmethod
    def decider(self, state: State) -> int | None:
        """The seat that chooses next. None if chance comes next, or the game is over."""

    @abstractmethod
    def legal(self, state: State, seat: int, hand: Hand | None = None) -> Iterable[Move]:
        """All that the seat may do now without asking anybody. With no hand, it may hold any unseen card."""

    @abstractmethod
    def transfers(self, before: State, move: Move, after: State) -> Sequence[Transfer]:
        """What a move does on the table, in order. Drawing up to `hand_sizes` is left out."""

    @abstractmethod
    def unseen(self, state: State, held: Hand = ()) -> list[str]:
        """The cards in the deck and in hidden hands, in a fixed order, without those known to be `held`."""

    # Hidden hands and chance.

    def hand_sizes(self, state: State) -> Sequence[int]:
        """By seat. After each move, hands are filled up to these from the deck."""
        return ()

    def chance(self, state: State, deck: Sequence[str]) -> Move | None:
        """The move that is nobody's choice, such as turning up the first cards of this deck, if it is due."""
        return None

    def may_pass(self, state: State, hand: Hand) -> bool:
        """Whether the decider may do nothing more, and let `chance` come."""
        return False

    def deal(self, state: State, known: Mapping[int, Hand], random: Random) -> Hidden:
        """Deal the unseen cards at random. A hand of which too few cards are known is filled up too."""
        deck = self.unseen(state, [card for hand in known.values() for card in hand])
        random.shuffle(deck)
        hidden = Hidden({seat: list(known.get(seat, ())) for seat in self.seats}, deck)
        fill_up(hidden, self.hand_sizes(state))
        return hidden

    def winners(self, state: State, hands: Mapping[int, Hand]) -> tuple[int, ...]:
        """For a game in which the hands break a tie."""
        return self.rules.winners(state)

    # Trades and partners.

    def offers(self, state: State, seat: int, hand: Hand | None = None) -> Iterable[Offer[Move]]:
        """The trades that the seat may propose now. One may ask for a card that the other does not hold."""
        return ()

    def granted(self, state: State, offer: Offer[Move], hand: Hand) -> Move | None:
        """The offer's move, with cards from the hand of the seat that is asked. None if it lacks them."""
        return offer.move

    def team_of(self, seat: int) -> tuple[int, ...]:
        return (seat,)

    # Knowledge that makes the computer stronger or quicker.

    def turn_of(self, state: State) -> int | None:
        """Whose turn it is, if that is not always the decider's."""
        return self.decider(state)

    def turns_ahead(self, state: State) -> int:
        """How many turns the computer looks ahead, its own included."""
        return 2 * len(self.seats)

    def carry_out(self, state: State, move: Move) -> State:
        """`Rules.play`, for a move that is known to be legal."""
        return self.rules.play(state, move)

    def worth(self, state: State, seat: int, hand: Hand) -> float:
        """The seat's score, with the points that it probably has coming."""
        return self.rules.scores(state)[seat - 1]

    def candidates(self, state: State, seat: int, hand: Hand) -> list[Move]:
        """The legal moves that deserve a thought. Of those that differ only in a card's copy, one will do."""
        return list(islice(self.legal(state, seat, hand), MOST_CANDIDATES))

    def candidate_offers(self, state: State, seat: int, hand: Hand) -> list[Offer[Move]]:
        return list(islice(self.offers(state, seat, hand), MOST_CANDIDATES))

    def choices(self, state: State, seat: int, hand: Hand) -> list[Move | None]:
        """The decider's candidates, and None if it may pass."""
        return [*[None] * self.may_pass(state, hand), *self.candidates(state, seat, hand)]

    def worth_after(self, state: State, move: Move | None, seat: int, hand: Hand) -> float:
        if move is None:
            return self.worth(state, seat, hand)
        after = self.carry_out(state, move)
        played = [moved.piece for moved in self.transfers(state, move, after)] if hand else ()
        return self.worth(after, seat, [card for card in hand if card not in played])

    def quick_move(self, state: State, seat: int, hand: Hand) -> Move | None:
        """What the decider does without thinking ahead. None is a pass."""
        choices = self.choices(state, seat, hand) or [None]
        if len(choices) == 1:
            return choices[0]
        return max(choices, key=lambda move: self.worth_after(state, move, seat, hand))


def fill_up(hidden: Hidden, sizes: Sequence[int]) -> None:
    """From the deck's bottom: what a seat draws then does not depend on how many cards were turned up."""
    for seat, size in enumerate(sizes, 1):
        hand = hidden.hands[seat]
        while len(hand) < size and hidden.deck:
            hand.append(hidden.deck.pop())
