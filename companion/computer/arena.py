"""Whole games between computer players, with no camera."""

from collections.abc import Iterator, Sequence
from random import Random

from companion.computer.player import Computer, Strength
from companion.computer.world import World
from companion.games.legal_moves import Move, Offer, State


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
