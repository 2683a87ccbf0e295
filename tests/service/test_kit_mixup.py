"""A starter kit under a full game is noticed, and no other kit is taken for one."""

import pytest

from companion.games.shelf import GAME_IDS, set_up
from companion.simulation.bots import write_script

DEALT_S = 20


def offers(rig, script):
    """Whether the starter game is offered, at every second of the game's beginning."""
    found = []
    for second in range(DEALT_S):
        rig.play(script, until_s=second + 1, fps=2)
        found.append(rig.view.play.starter_mats)
    return found


@pytest.mark.parametrize("game", GAME_IDS)
@pytest.mark.parametrize("chosen", [False, True])
def test_a_starter_kit_is_noticed_unless_its_game_was_chosen(rig, game, chosen):
    rig.start(game, 2, {"starter": chosen})
    assert offers(rig, write_script(set_up(game, 2, {"starter": True}), 1))[-1] != chosen


def test_also_under_a_higher_level(rig):
    rig.start("bohnanza", 3, {"level": 3})
    assert offers(rig, write_script(set_up("bohnanza", 3, {"starter": True}), 1))[-1]


@pytest.mark.parametrize("kit", ["full", "stickers", "first edition"])
def test_another_kit_is_never_taken_for_it(rig, kit):
    rig.start("bohnanza", 2)
    setup = set_up("bohnanza", 2).with_stickers() if kit == "stickers" else set_up("bohnanza", 2)
    assert not any(offers(rig, write_script(setup, 1, edition=1 if kit == "first edition" else None)))
