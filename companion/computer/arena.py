"""Whole games between computer players, with no camera."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from companion.computer.player import Computer, Strength
from companion.computer.world import World
from companion.games.legal_moves import Move, Offer, State


class Result(NamedTuple):
    scores: tuple[int, ...]
    won: tuple[bool, ...]
    decided: bool
    """One player or team won alone."""


def new_world(computer: Computer[State, Move], random: Random) -> World[State, Move]:
    start = computer.moves.rules.start()
    return World(computer.moves, start, computer.moves.deal(start, {}, random), random)


def play_out(
    computer: Computer[State, Move], world: World[State, Move], strengths: Sequence[Strength], random: Random
) -> Iterator[Move]:
    """Each move of a game, before it is played. `strengths` are by seat."""
    moves = computer.moves
    refused: list[Offer[Move]] = []
    while True:
        state, seat, choice = world.state, moves.decider(world.state), None
        if seat is not None:
            choice = computer.choose(state, seat, world.hands[seat], strengths[seat - 1], random, refused)
        if isinstance(choice, Offer):
            move = computer.answer(state, choice, world.hands[choice.to], strengths[choice.to - 1], random)
            if move is None:
                refused.append(choice)
                continue
        elif (move := moves.chance(state, world.hidden.deck) if choice is None else choice) is None:
            return
        yield move
        world.play(move)
        if moves.turn_of(world.state) != moves.turn_of(state):
            refused.clear()


def play_game(computer: Computer[State, Move], seats: Sequence[Strength], seed: int) -> Result:
    """The seed also says how far the players have moved round the table. The result is in their order."""
    shift = seed % len(seats)
    places = [(index + shift) % len(seats) + 1 for index in range(len(seats))]
    strengths = [seats[places.index(seat)] for seat in computer.moves.seats]
    world = new_world(computer, Random(f"cards {seed // len(seats)}"))
    for _ in play_out(computer, world, strengths, Random(f"players {seed}")):
        pass
    scores, winners = (
        computer.moves.rules.scores(world.state),
        computer.moves.winners(world.state, world.hands),
    )
    won = tuple(place in winners for place in places)
    decided = bool(winners) and set(winners) <= set(computer.moves.team_of(winners[0]))
    return Result(tuple(scores[place - 1] for place in places), won, decided)
