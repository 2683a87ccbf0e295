"""The computer's choices at each strength. It keeps nothing between two calls."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from random import Random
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
    steps: int
    """How many moves it plays in its head. A count and no clock, so that a seed repeats."""
    looks_ahead: bool
    blur: float
    """In points: how far it misjudges each choice."""


_EFFORTS = {
    "easy": _Effort(0, looks_ahead=False, blur=1.5),
    "fair": _Effort(60, looks_ahead=False, blur=0.3),
    "strong": _Effort(1500, looks_ahead=True, blur=0.0),
}
# People tire of being asked.
MOST_REFUSALS = 2
_MOST_OFFERS = 4
_MOST_LISTED = 500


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
        may_offer = len(refused) < MOST_REFUSALS
        offers = [one for one in self.moves.offers(state, seat, hand) if one not in refused] * may_offer
        if strength == "random":
            legal = [*islice(self.moves.legal(state, seat, hand), _MOST_LISTED), *self._passing(state, hand)]
            return random.choice([*legal, *random.sample(offers, bool(offers))] or [None])
        choices = [*self.choices(state, seat, hand), *self._good_for_both(state, seat, hand, offers)]
        if len(choices) <= 1:
            return choices[0] if choices else None
        return self._best(state, seat, hand, choices, strength, random)

    def answer(
        self, state: State, offer: Offer[Move], hand: Hand, strength: Strength, random: Random
    ) -> Move | None:
        """The move to play if the seat that is asked agrees, or None for no. `hand` is that seat's."""
        move = self.moves.granted(state, offer, hand)
        if move is None or strength == "random":
            return random.choice((move, None))
        return move if self._best(state, offer.to, hand, [None, move], strength, random) else None

    def choices(self, state: State, seat: int, hand: Hand) -> list[Move | None]:
        """The decider's sensible moves, offers apart."""
        return [*self._passing(state, hand), *self.moves.candidates(state, seat, hand)]

    def ranked(
        self, state: State, seat: int, hand: Hand, random: Random, among: Iterable[Move | None] | None = None
    ) -> list[Rated[Move]]:
        """The `choices`, or other legal moves, as `strong` sees them. The best first."""
        choices = list(dict.fromkeys(self.choices(state, seat, hand) if among is None else among))
        return self._rank(state, seat, hand, choices, "strong", random) if choices else []

    def _passing(self, state: State, hand: Hand) -> list[None]:
        return [None] * self.moves.may_pass(state, hand)

    def _good_for_both(
        self, state: State, seat: int, hand: Hand, offers: Sequence[Offer[Move]]
    ) -> list[Offer[Move]]:
        """The few that gain most at first sight, of those which the other seat has a reason to accept."""
        worth, gains = self.moves.worth, dict[float, Offer[Move]]()
        for offer in offers:
            after = self.moves.carry_out(state, offer.move)
            theirs = worth(after, offer.to, ()) - worth(state, offer.to, ())
            if theirs > 0:
                gains.setdefault(round(worth(after, seat, hand), 6), offer)
        return [gains[gain] for gain in sorted(gains, reverse=True)[:_MOST_OFFERS]]

    def _best(
        self, state: State, seat: int, hand: Hand, choices: Choices[Move], strength: Strength, random: Random
    ) -> Move | Offer[Move] | None:
        rated = self._rank(state, seat, hand, choices, strength, random)
        return max(rated, key=lambda one: random.gauss(one.lead, _EFFORTS[strength].blur)).choice

    def _rank(
        self, state: State, seat: int, hand: Hand, choices: Choices[Move], strength: Strength, random: Random
    ) -> list[Rated[Move]]:
        effort = _EFFORTS[strength]
        turns = self.moves.turns_ahead if effort.looks_ahead else 1
        return Search(self.moves, state, seat, hand, random).rank(choices, effort.steps, turns)
