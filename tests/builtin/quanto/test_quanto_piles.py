"""What the deck and the score piles tell about the cards in the display."""

import pytest

from companion.simulation.script import Put
from companion.table.pieces import BACK
from tests.builtin.quanto.scenes import Scene


def shift(scene, seat, *piles):
    """One reach leaves each pile's top card a little elsewhere."""
    aside = 3.0 * (len(scene.script.gestures) % 3 - 1), 3.0 * (len(scene.script.gestures) % 2)
    scene.script.carry(seat, {pile: Put(BACK, pile, off_mm=aside) for pile in piles})


def scoop(scene, seat, cards):
    scene.script.carry(seat, dict.fromkeys(cards.split()))
    shift(scene, seat, f"seat{seat}.score")


def refill(scene, seat, card, slot):
    shift(scene, seat, "deck")
    scene.script.now_s -= 0.3
    scene.lay(seat, card, "display", slot)


def after_a_capture_each():
    scene = Scene("3.1 7.1 11.1 12.1")
    scene.script.laid_out["deck"] = Put(BACK, "deck", off_mm=(0, -3))
    for seat, taken, card, slot in ((1, "7.1", "9.1", 1), (2, "3.1", "8.1", 0)):
        scoop(scene, seat, taken)
        refill(scene, seat, card, slot)
    return scene


def test_a_card_from_the_deck_is_not_the_played_card_of_the_capture_before_it():
    scene = after_a_capture_each()
    scoop(scene, 1, "9.1")
    refill(scene, 1, "9.2", 1)
    scoop(scene, 2, "9.2")
    refill(scene, 2, "5.1", 1)
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((4, 4), [])


def three_scoops_with_the_deck_out_of_sight():
    scene = Scene("3.1 7.1 11.1 12.1")
    for seat, taken, card, slot in ((1, "7.1", "9.1", 1), (2, "3.1", "8.1", 0)):
        scoop(scene, seat, taken)
        scene.lay(seat, card, "display", slot)
    scoop(scene, 1, "9.1")
    return scene


def test_scoops_with_refills_between_them_are_not_one_slow_capture():
    scene = three_scoops_with_the_deck_out_of_sight()
    scene.watch(4)
    assert scene.scores == (4, 2)


@pytest.mark.parametrize("paid", [False, True])
def test_a_card_that_goes_from_pile_to_pile_face_down_tells_a_discarded_one_from_a_refill(paid):
    scene = three_scoops_with_the_deck_out_of_sight()
    scene.script.wait(2)
    scene.lay(2, "1.1", "display", 1)
    if paid:
        shift(scene, 1, "seat1.score", "seat2.score")
    assert ("which-story" in scene.watch(9), scene.scores) == (not paid, (3, 3))


@pytest.mark.parametrize(("drawn", "fouls"), [(True, ["out-of-turn"]), (False, [])])
def test_nobody_is_out_of_turn_if_the_last_refill_may_have_been_a_discard(drawn, fouls):
    scene = Scene("3.1 7.1 11.1 12.1", players=3)
    scene.script.laid_out["deck"] = Put(BACK, "deck", off_mm=(0, -3))
    for _ in range(3):
        shift(scene, 1, "deck")
    scene.lay(1, "7.1 7.2", "seat1.catch")
    shift(scene, 1, "deck")
    scene.script.wait(-0.3 if drawn else 0.8)
    scene.lay(1, "9.1", "display", 1, then_s=2)
    scene.lay(3, "12.1 12.2", "seat3.catch")
    scene.watch(7)
    assert scene.logged("foul") == fouls
