"""Presses by mistake, and what the table is told after a correction."""

import pytest

from companion.errors import CompanionError
from tests.referee.claims.scenes import GREEN, JUMBLE, PINK, Scene
from tests.referee.claims.test_with_few_means import answer, buzzed, guessed


def played(*verdicts):
    """With no camera. Each is a seat and its verdict, and the steps after it are done."""
    scene = Scene(PINK, GREEN, JUMBLE).run(0, blind=True)
    for seat, verdict in verdicts:
        scene.match.enter(verdict, {"seat": (str(seat),)})
        scene.run(12, blind=True)
    return scene


@pytest.mark.parametrize("withdraw", [lambda match: match.act("by-mistake", {}), lambda match: match.undo()])
def test_a_brushed_buzzer_is_withdrawn_with_no_foul_and_the_move_before_it_stays(withdraw):
    scene = played((1, "one-bomb"))
    scene.press(2)
    withdraw(scene.run(1, blind=True).match)
    assert (scene.verdicts, scene.codes, scene.match.outlook().live_seats) == ([(1, "boom")], [], (1, 2, 3))


def test_after_a_press_by_mistake_the_next_one_is_asked_about():
    scene = buzzed((1, 0), (2, 0.4))
    assert (answer(scene, "by-mistake", "one-bomb"), scene.verdicts) == ([1, 2], [(2, "boom")])


def test_a_guess_and_a_seen_false_boom_can_be_mistakes_too():
    scene = guessed(1, points=2)
    answer(scene, "by-mistake")
    assert (scene.scores, "unseen-boom" in scene.codes) == ((2, 0), False)
    scene = Scene(JUMBLE, GREEN).run(0)
    scene.press(1)
    scene.run(1).match.act("overrule", {"verdict": ("by-mistake",)})
    assert (scene.verdicts, scene.match.outlook().live_seats) == ([], (1, 2))


def test_an_old_boom_that_is_given_to_another_moves_its_chips_and_repeats_no_steps():
    scene = played((1, "one-bomb"), (1, "two-bombs"), (3, "one-bomb"))
    scene.match.enter("one-bomb", {"seat": ("2",)}, instead_of=scene.match.ledger.standing[1].entry.seq)
    assert scene.said == [
        "Seat 1, put 2 point chips back in the bag, so that you have 1.",
        "Seat 2, take one point chip from the bag, so that you have 1.",
    ]
    assert scene.match.outlook().live_seats == (1, 2, 3)
    scene.match.undo()
    assert scene.said[0] == "Seat 1, take 2 point chips from the bag, so that you have 3."


def test_a_correction_locks_no_buzzer_for_a_later_false_boom_again():
    scene = played((1, "one-bomb"), (2, "false-boom"))
    scene.match.strike_out(scene.match.ledger.standing[0].entry.seq)
    assert scene.match.outlook().live_seats == (1, 2, 3)


def test_the_bubble_bomb_goes_back_to_where_it_was():
    scene = played((1, "bubble-bomb"), (2, "bubble-bomb"))
    scene.match.undo()
    assert scene.said == ["Seat 2, give the Bubble Bomb to Seat 1."]
    scene.match.undo()
    assert scene.said == ["Seat 1, put the Bubble Bomb back with the other bombs."]


def test_steps_that_are_under_way_go_on_or_follow_their_correction():
    scene = played((1, "one-bomb"))
    scene.match.enter("one-bomb", {"seat": ("2",)})
    scene.match.strike_out(scene.match.ledger.standing[0].entry.seq)
    assert scene.codes == ["set-aside", "draw", "flip", "amend"]
    scene.match.enter("two-bombs", {"seat": ("3",)}, instead_of=scene.match.ledger.standing[-1].entry.seq)
    assert (scene.said[0], scene.said[3:]) == (
        "Seat 3, put 2 chips on your points mat.",
        ["Seat 2, put one point chip back in the bag, so that you have 0."],
    )


def test_no_score_goes_below_zero_by_hand_or_by_a_correction():
    match = played((1, "one-bomb")).match
    with pytest.raises(CompanionError, match="below zero"):
        match.adjust(1, -2)
    match.adjust(1, -1)
    match.strike_out(match.ledger.standing[0].entry.seq, "take-back")
    assert match.ledger.scores == (0, 0, 0)
