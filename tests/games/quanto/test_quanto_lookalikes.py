"""Things on the table that look like another move than the one that was made."""

import pytest

from companion.simulation.script import Put
from companion.table.pieces import BACK
from tests.games.quanto.scenes import Scene, with_a_quanto_of_nine


@pytest.mark.parametrize(
    ("card", "taken", "within_s"), [("2.1", "11.1 12.1", 5), ("2.1", "4.1 5.1", 14), ("3.1", "4.1 5.1", 4)]
)
def test_a_wrong_capture_whose_card_lay_in_the_display_first(card, taken, within_s):
    scene = Scene("4.1 5.1 11.1 12.1")
    scene.lay(1, card, "display", 4)
    scene.lay(1, f"{taken} {card}", "seat1.catch", then_s=0)
    assert scene.watch(within_s)["wrong-sum"].seat == 1


@pytest.mark.parametrize(("first", "rest"), [("4.1 5.1 2.1", "11.2"), ("11.1 2.1", "9.1 11.2")])
def test_a_discarded_two_that_is_taken_slowly_is_no_foul(first, rest):
    scene = Scene("4.1 5.1 9.1 11.1" if "11.1" in first else "4.1 5.1 10.1 12.1")
    scene.lay(1, "2.1", "display", 4)
    scene.lay(1, first, "seat1.catch", then_s=8)
    scene.lay(1, rest, "seat1.catch", len(first.split()))
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((len(f"{first} {rest}".split()), 0), [])


def test_a_card_shown_over_the_catch_is_not_under_the_cards_laid_there_next():
    scene = Scene("4.1 5.1 11.1 12.1")
    scene.script.hover(1, "seat1.catch", 1, 3.0, showing="8.r1")
    scene.lay(1, "11.1 5.1 3.2", "seat1.catch")
    assert scene.watch(4)["wrong-sum"].seat == 1
    assert "8.r1" not in repr(scene.match.ledger.entries)


def test_a_card_that_passes_over_the_quanto_does_not_extend_it():
    scene = with_a_quanto_of_nine()
    scene.lay(2, "7.1", "display", 4)
    scene.lay(1, "2.1 7.1", "seat1.catch")
    scene.script.hover(1, "seat1.quanto", 4, 2.0, showing="9.2")
    scene.lay(1, "9.2", "seat1.catch", 2)
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((3, 0), [])


def test_a_face_down_payment_shows_that_a_one_was_no_refill():
    scene = Scene("3.1 7.1 11.1 12.1")
    scene.lay(1, "7.1 7.2", "seat1.catch", then_s=6)
    scene.lay(2, "1.1", "display", 1)
    scene.script.carry(1, {"7.2": Put(BACK, "seat2.score")})
    scene.lay(1, "9.1", "display", 4)
    scene.watch(4)
    assert scene.scores == (1, 1)
