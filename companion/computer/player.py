"""The computer's choices at each strength. It keeps nothing between two calls."""

from collections.abc import Collection, Iterable
from itertools import islice
from random import Random
from statistics import pstdev
from typing import Generic, Literal, NamedTuple, get_args

from companion.computer.search import Choices, Rated, Search
from companion.errors import CompanionError
from companion.games.game import Setup
from companion.games.legal_moves import Hand, LegalMoves, Move, Offer, State
from companion.games.shelf import find_game
from companion.wording import say

__all__ = ["STRENGTHS", "Computer", "Rated", "Strength"]

Strength = Literal["random", "easy", "fair", "strong"]
STRENGTHS: tuple[Strength, ...] = get_args(Strength)


class _Effort(NamedTuple):
    thought: float
    """As a share of the game's `thinking_steps`. With none, each choice is tried once."""
    looks_ahead: bool
    """Beyond its own turn."""
    blur: float
    """How far it misjudges each choice, as a share of the spread between them all."""


_EFFORTS = {
    "easy": _Effort(0, looks_ahead=False, blur=2.0),
    "fair": _Effort(0.05, looks_ahead=False, blur=0.5),
    "strong": _Effort(1.0, looks_ahead=True, blur=0.0),
}
# People tire of being asked: after so many refusals in a turn, it makes no further offer.
MOST_REFUSALS = 2
# In points: what a trade may cost its lead. Without it, two players would never agree on one.
GOODWILL = 0.1
_MOST_OFFERS = 3
# A crowded table has millions of moves. `random` picks among the first ones.
_MOST_LISTED = 2000


class Computer(Generic[State, Move]):
    """Plays any seat of one set-up. `hand` is that seat's own hidden cards, and all that it is told."""

    def __init__(self, setup: Setup) -> None:
        """Raises CompanionError for a game that does not list its legal moves."""
        game = find_game(setup.game)
        if game.legal_moves is None:
            raise CompanionError(say("common.no-legal-moves", game=game.title))
        self.moves: LegalMoves[State, Move] = game.legal_moves(setup)

    def choose(
        self,
        state: State,
        seat: int,
        hand: Hand,
        strength: Strength,
        random: Random,
        refused: Collection[Offer[Move]] = (),
    ) -> Move | Offer[Move] | None:
        """The decider's move or offer, or None for a pass. `refused` are its offers of this turn."""
        if strength == "random":
            legal = islice(self.moves.legal(state, seat, hand), _MOST_LISTED)
            choices = [*[None] * self.moves.may_pass(state, hand), *legal]
        else:
            choices = self.choices(state, seat, hand)
        offers = self._offers(state, seat, hand, strength, random, refused)
        return self._best(state, seat, hand, [*choices, *offers] or [None], strength, random)

    def propose(
        self,
        state: State,
        seat: int,
        hand: Hand,
        strength: Strength,
        random: Random,
        refused: Collection[Offer[Move]] = (),
    ) -> Offer[Move] | None:
        """A trade that the seat would like while another is the decider."""
        offers = self._offers(state, seat, hand, strength, random, refused)
        best = self._best(state, seat, hand, [None, *offers], strength, random)
        return best if isinstance(best, Offer) else None

    def answer(
        self, state: State, offer: Offer[Move], hand: Hand, strength: Strength, random: Random
    ) -> Move | None:
        """The move to play if the seat that is asked agrees, or None for no. `hand` is that seat's."""
        move = self.moves.granted(state, offer, hand)
        if move is None:
            return None
        agreed = self._best(state, offer.to, hand, [None, Offer(move, offer.to)], strength, random)
        return move if agreed else None

    def choices(self, state: State, seat: int, hand: Hand) -> list[Move | None]:
        """The decider's sensible moves, offers apart."""
        return self.moves.choices(state, seat, hand)

    def ranked(
        self, state: State, seat: int, hand: Hand, random: Random, among: Iterable[Move | None] | None = None
    ) -> list[Rated[Move]]:
        """The `choices`, or other legal moves, as `strong` sees them. The best first."""
        choices = list(dict.fromkeys(self.choices(state, seat, hand) if among is None else among))
        return self._rank(state, seat, hand, choices, _EFFORTS["strong"], random) if choices else []

    def _offers(
        self,
        state: State,
        seat: int,
        hand: Hand,
        strength: Strength,
        random: Random,
        refused: Collection[Offer[Move]],
    ) -> list[Offer[Move]]:
        """The few that gain most at first sight, of those which are good for both sides."""
        moves, gains = self.moves, dict[Offer[Move], float]()
        if len(refused) >= MOST_REFUSALS:
            return []
        if strength == "random":
            offers = list(moves.offers(state, seat, hand))
            return random.sample(offers, bool(offers))
        for offer in moves.candidate_offers(state, seat, hand):
            own, theirs = (
                moves.worth_after(state, offer.move, side, cards) - moves.worth(state, side, cards)
                for side, cards in ((seat, hand), (offer.to, ()))
            )
            if min(own, theirs) > 0 and offer not in refused:
                gains[offer] = own * theirs
        return sorted(gains, key=lambda offer: -gains[offer])[:_MOST_OFFERS]

    def _best(
        self, state: State, seat: int, hand: Hand, choices: Choices[Move], strength: Strength, random: Random
    ) -> Move | Offer[Move] | None:
        if strength == "random" or len(choices) == 1:
            return random.choice(choices)
        effort = _EFFORTS[strength]
        rated = self._rank(state, seat, hand, choices, effort, random)
        blur = effort.blur and effort.blur * pstdev(one.lead for one in rated)
        felt = {one.choice: random.gauss(one.lead, blur) for one in rated}
        return max(felt, key=lambda choice: felt[choice] + GOODWILL * isinstance(choice, Offer))

    def _rank(
        self, state: State, seat: int, hand: Hand, choices: Choices[Move], effort: _Effort, random: Random
    ) -> list[Rated[Move]]:
        turns = self.moves.turns_ahead(state) if effort.looks_ahead else 1
        steps = round(effort.thought * self.moves.thinking_steps)
        return Search(self.moves, state, seat, hand, random).rank(choices, steps, turns)
