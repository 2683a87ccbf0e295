"""Quanto's list against every action that can be written down."""

from contextlib import suppress
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from companion.builtin.quanto.rules.state import Bank, Capture, Discard, Extend, Open, Quanto
from companion.games.game import IllegalMove
from companion.games.shelf import find_game, set_up


def every_action(state, hand):
    for card in hand:
        yield Discard(1, card)
        for size in range(len(state.display) + 1):
            for taken in combinations(state.display, size):
                yield Capture(1, card, taken)
                yield from (Open(1, card, taken, tile) for tile in range(5, 13))
                yield from (kind(1, card, taken, owner) for kind in (Extend, Bank) for owner in (1, 2, 3))


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize("own_tile", [None, 6])
def test_exactly_the_actions_that_play_accepts_are_listed_and_each_once(lenient, own_tile):
    setup, random = (
        set_up("quanto", 4, {"partners": True, "lenient": lenient}),
        Random(f"{lenient}{own_tile}"),
    )
    moves = find_game("quanto").legal_moves(setup)
    quantos = (own_tile and Quanto(own_tile, ("12.1",)), Quanto(5, ("12.2",)), Quanto(7, ("12.3",)), None)
    small = [f"{number}.{copy}" for number in (1, 2, 3, 4, 6) for copy in (1, 2, 3)]
    for jokers in ((), ("joker.1",), ("joker.1", "unseen")):
        display = (*random.sample(small, 5 - len(jokers)), *jokers)
        state = replace(moves.rules.start(), due="play", display=display, quantos=quantos)
        hand, accepted = ("joker.2", "6.r1", "7.4", f"{random.randint(1, 4)}.4"), []
        for action in every_action(state, hand):
            with suppress(IllegalMove):
                moves.rules.play(state, action)
                accepted.append(action)
        listed = [
            replace(move, taken=tuple(sorted(move.taken, key=display.index)))
            if hasattr(move, "taken")
            else move
            for move in moves.legal(state, 1, hand)
        ]
        assert sorted(listed, key=repr) == sorted(accepted, key=repr)
        assert not list(moves.legal(state, 2, hand))
