"""Bohnanza's list against every planting, harvest and purchase that can be written down."""

from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from companion.builtin.bohnanza.rules.moves import Buy, Harvest, Plant
from companion.computer.arena import new_world, play_out
from companion.computer.player import Computer
from companion.games.game import IllegalMove
from companion.games.shelf import set_up


@pytest.mark.parametrize(
    "options",
    [
        {"level": 1, "strict-cover": True},
        {"level": 2, "third-field": True},
        {"level": 3, "forced-harvest": True, "protect-single": True, "third-field": True},
    ],
)
def test_exactly_the_moves_that_play_accepts_are_listed(options):
    computer, random = Computer(set_up("bohnanza", 3, options)), Random(1)
    moves, world = computer.moves, new_world(computer, random)
    for number, _ in enumerate(islice(play_out(computer, world, ["random"] * 3, random), 1, 70)):
        state, seat = world.state, number % 3 + 1
        state = moves.rules.adjust(state, seat, 3 * (number % 2))
        player, active = state.seat(seat), moves.turn_of(state)
        # `play` forgives a second card after the reveal, and an early start, since a camera may see them so.
        row = player.row if moves.due(state) == "plant" and seat == active else ()
        cards = (*row, *player.received, *(state.offer if seat == active else ()))
        fields = range(1, len(player.fields) + 1)
        plantings = [Plant(seat, card, field) for card in cards for field in fields]
        accepted = set()
        for move in (*plantings, *(Harvest(seat, field) for field in fields), Buy(seat)):
            with suppress(IllegalMove):
                moves.rules.play(state, move)
                accepted.add(move)
        assert set(moves.legal(state, seat)) == accepted
