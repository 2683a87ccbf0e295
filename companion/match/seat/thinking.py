"""The computer's thinking, as pure functions that another process can run.

Each is seeded by what it is given. So a recording replays to the same moves, and an undo is no second try.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from random import Random
from typing import Any, NamedTuple, cast

import msgspec

from companion.computer.player import Computer, Strength
from companion.games.game import Setup
from companion.games.legal_moves import Hand, Offer
from companion.games.shelf import find_game

Think = Callable[[Callable[[], Any]], Future[Any]]
"""Runs a function that can be pickled, now or somewhere else."""


def think_now(work: Callable[[], Any]) -> Future[Any]:
    done: Future[Any] = Future()
    done.set_result(work())
    return done


class Position(NamedTuple):
    """All that a seat may know."""

    setup: Setup
    state: Any
    seat: int
    hand: Hand

    def random(self) -> Random:
        return Random(msgspec.json.encode((self.state, self.seat, self.hand)))

    @property
    def strength(self) -> Strength:
        return cast(Strength, self.setup.computer_seats[self.seat].level)


class Thought:
    """One question at a time. A new one replaces the old."""

    def __init__(self, think: Think) -> None:
        self._think = think
        self._question: object = None
        self._answer: Future[Any] = Future()

    def is_ready(self, work: Callable[..., Any], *values: object) -> bool:
        """Begins to work this out, unless it has."""
        if (work, values) != self._question:
            self._answer.cancel()
            self._question, self._answer = (work, values), self._think(partial(work, *values))
        return self._answer.done()

    @property
    def answer(self) -> Any:
        return self._answer.result()


def warm_up(setup: Setup) -> None:
    """Loads the game, so that the first move does not wait for that."""
    Computer[Any, Any](setup)


def choose(position: Position, refused: Sequence[Offer[Any]], hand_zone: str | None) -> Any:
    """A move, an Offer, or None for a pass."""
    setup, state, seat, hand = position
    game, computer, random = find_game(setup.game), Computer[Any, Any](setup), position.random()
    allows = partial(game.coach(game, setup).allows, hand_zone=hand_zone)
    choice = computer.choose(state, seat, hand, position.strength, random, refused)
    if choice is None or isinstance(choice, Offer) or allows(choice):
        return choice
    others = [move for move in computer.choices(state, seat, hand) if move is None or allows(move)]
    return next((rated.choice for rated in computer.ranked(state, seat, hand, random, others)), None)


def propose(position: Position) -> Offer[Any] | None:
    """A trade to ask for in somebody else's turn."""
    setup, state, seat, hand = position
    return Computer[Any, Any](setup).propose(state, seat, hand, position.strength, position.random(), ())


def answer(position: Position, offer: Offer[Any]) -> Any:
    """The move if the seat agrees, or None."""
    computer = Computer[Any, Any](position.setup)
    return computer.answer(position.state, offer, position.hand, position.strength, position.random())
