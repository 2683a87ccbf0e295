"""Information-set Monte Carlo search: deal the unseen cards at random, try each choice, and play on.

All choices are tried on the same deals, so that luck cancels out of their comparison. After each round the
worse half is dropped (sequential halving). While playing on, each seat sees only its own hand.
"""

import math
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import Generic

import msgspec

from companion.computer.world import World
from companion.games.legal_moves import Hand, Hidden, LegalMoves, Move, Offer, State

# In points: what winning adds to a lead, where the search reaches the game's end.
WIN = 3.0
# A playout ends here, should a game's turn never end.
LONGEST_PLAYOUT = 200

Choices = Sequence[Move | Offer[Move] | None]


class Rated(msgspec.Struct, Generic[Move], frozen=True):
    choice: Move | Offer[Move] | None
    """None is a pass."""
    lead: float
    """How far the seat can expect to be ahead of its opponents a few turns later, in points."""


class Search(Generic[State, Move]):
    """One seat's thinking about one state. It is given no hidden card but those of its own hand."""

    def __init__(
        self, moves: LegalMoves[State, Move], state: State, seat: int, hand: Hand, random: Random
    ) -> None:
        self._moves, self._state, self._seat, self._hand, self._random = moves, state, seat, hand, random
        self._team = moves.team_of(seat)
        self._opponents = [other for other in moves.seats if other not in self._team]
        self.steps = 0
        """The moves that it has played in its head."""

    def rank(self, choices: Choices[Move], steps: int, turns: int) -> list[Rated[Move]]:
        """The best first. Each choice is tried at least once, however few the steps."""
        leads: list[list[float]] = [[] for _ in choices]
        alive, dropped = list(range(len(choices))), list[int]()
        rounds, start = max(1, math.ceil(math.log2(len(choices)))), self.steps
        for number in range(1, rounds + 1):
            while not leads[0] or self.steps - start < steps * number / rounds:
                hidden = self._moves.deal(self._state, {self._seat: self._hand}, self._random)
                for index in alive:
                    leads[index].append(self._playout(hidden, choices[index], turns))
            alive.sort(key=lambda index: -sum(leads[index]))
            half = (len(alive) + 1) // 2
            alive, dropped = alive[:half], alive[half:] + dropped
        best = leads[alive[0]]
        # A choice is compared with the best one on the deals that both were tried on.
        behind = [max(0.0, fmean(best[: len(tried)]) - fmean(tried)) for tried in leads]
        order = sorted(alive + dropped, key=lambda index: behind[index])
        return [Rated(choices[index], fmean(best) - behind[index]) for index in order]

    def _playout(self, hidden: Hidden, choice: Move | Offer[Move] | None, turns: int) -> float:
        moves = self._moves
        world, turn = World(moves, self._state, hidden, self._random), moves.turn_of(self._state)
        move = choice.move if isinstance(choice, Offer) else choice
        if move is None and moves.decider(self._state) != self._seat:
            move = self._quick_move(world)  # The seat has said no to an offer.
        for _ in range(LONGEST_PLAYOUT):
            self.steps += 1
            if not world.play(move):
                break
            now = moves.turn_of(world.state)
            if now is not None and now != turn:
                turn, turns = now, turns - 1
                if not turns:
                    break
            move = self._quick_move(world)
        return self._lead(world)

    def _quick_move(self, world: World[State, Move]) -> Move | None:
        seat = self._moves.decider(world.state)
        return None if seat is None else self._moves.quick_move(world.state, seat, world.hands[seat])

    def _lead(self, world: World[State, Move]) -> float:
        def worth(seats: Sequence[int]) -> float:
            return sum(self._moves.worth(world.state, seat, world.hands[seat]) for seat in seats)

        lead = worth(self._team) - worth(self._opponents) * len(self._team) / max(len(self._opponents), 1)
        if winners := self._moves.winners(world.state, world.hands):
            lead += WIN * ((self._seat in winners) - any(seat in winners for seat in self._opponents))
        return lead
