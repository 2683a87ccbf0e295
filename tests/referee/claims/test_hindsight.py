"""Presses that the camera cannot judge at once, and that the table settles afterwards."""

from dataclasses import replace

import pytest

from companion.match.doubts import doubts_about_the_score
from tests.referee.claims.scenes import GREEN, JUMBLE, PINK, Scene
from tests.referee.claims.test_course_of_play import after_a_boom, set_aside_and_draw


def under_a_hand(scene, *presses, seconds=5.0):
    """Seat 1's hand stays over its last chip. Each press is a seat, and when after the hand came."""
    scene.run(0)
    for seat, after_s in presses:
        scene.press(seat, 1.5 + after_s)
    scene.script.hover(1, "seat1.chips", 6, seconds)
    return scene.run(-1.0)


def one_flip_short(*others):
    scene = Scene(PINK, *others)
    scene.start_flipped(1, 6)
    return scene


def accused(scene):
    return [entry.seat for entry in scene.match.ledger.entries if entry.is_foul]


def test_a_guess_is_checked_when_the_hand_leaves():
    scene = under_a_hand(Scene(PINK, JUMBLE), (1, 0))
    assert (scene.scores, scene.codes[-1]) == ((1, 0), "if-they-match")
    scene.run(2.5)
    assert (scene.scores, scene.match.ledger.standing[0].entry.unchecked) == ((1, 0), False)
    assert "if-they-match" not in scene.codes
    assert doubts_about_the_score(scene.run(10).match) == []


def test_a_wrong_guess_gives_way_to_whoever_came_second():
    scene = under_a_hand(one_flip_short(GREEN), (1, 0), (2, 0.05))
    assert scene.scores == (1, 0)
    assert (scene.run(2.5).scores, scene.verdicts) == ((0, 1), [(1, "false-boom"), (2, "boom")])


def test_so_does_a_guess_that_people_call_false():
    scene = under_a_hand(one_flip_short(GREEN), (1, 0), (2, 0.05))
    scene.match.act("false-boom", {})
    assert scene.scores == (0, 1)


def test_a_boom_that_is_likely_false_is_asked_about_and_accuses_nobody():
    scene = under_a_hand(Scene([*PINK[:6], ("black", "heart")], JUMBLE), (1, 0), seconds=11.0)
    question = scene.match.outlook().prompts[0]
    assert (question.best_guess, scene.scores, accused(scene)) == ("false-boom", (0, 0), [])
    scene.match.act("two-bombs", {})
    assert (scene.scores, accused(scene)) == ((2, 0), [])


def test_a_guess_that_ends_the_game_needs_no_answer_once_the_chips_show():
    scene = Scene(PINK, JUMBLE).run(0)
    scene.match.adjust(1, 8)
    assert under_a_hand(scene, (1, 0)).match.ledger.winners == ()
    assert scene.run(2.5).match.ledger.winners == (1,)


@pytest.mark.parametrize(("lingers_s", "questions"), [(3.0, 0), (7.0, 1)])
def test_a_winning_chip_that_was_turned_under_a_lingering_hand(lingers_s, questions):
    scene = one_flip_short(JUMBLE).run(0)
    scene.match.adjust(1, 8)
    see = scene.camera
    scene.camera = lambda table, seconds: see(replace(table, carried=()), seconds)
    turned_s = scene.script.now_s + 1.0
    scene.script.hover(1, "seat1.chips", 6, lingers_s + 2.0)
    ends_s, scene.script.now_s = scene.script.now_s, turned_s
    scene.flip(1, 6)
    scene.press(1)
    scene.script.now_s = ends_s
    ledger = scene.run(1.0).match.ledger
    assert sum(entry.kind == "question" for entry in ledger.entries) == questions
    assert ledger.winners == (() if questions else (1,))


def test_a_second_press_under_the_same_hand_scores_nothing_more():
    scene = under_a_hand(Scene(PINK, JUMBLE), (1, 0), (1, 0.4)).run(2.0)
    set_aside_and_draw(scene)
    assert scene.run().verdicts == [(1, "boom")]


def test_a_press_that_seemed_too_early_counts_when_its_point_is_taken():
    scene = after_a_boom(GREEN)
    scene.press(2, 1.0)
    assert scene.run(1.5).scores == (1, 0)
    scene.move(2, scene.hands[2][0], "seat2.points")
    assert scene.run(0.5).scores == (1, 1)


def test_a_boom_after_a_bomb_that_nobody_flips_counts():
    scene = after_a_boom(GREEN)
    set_aside_and_draw(scene)
    scene.press(2, 1.0)
    assert scene.run(6.0).scores == (1, 1)


def test_the_steps_end_when_the_table_plays_on_without_flipping_the_bomb():
    scene = after_a_boom()
    set_aside_and_draw(scene)
    assert scene.run(1.0).codes[0] == "flip"
    scene.flip(2, 0)
    assert scene.run(3.0).match.outlook().live_seats == (1, 2)


def test_an_answer_stands_whatever_the_camera_sees_later():
    scene = Scene(PINK, JUMBLE).run(0)
    scene.match.adjust(1, 8)
    under_a_hand(scene, (1, 0)).match.act("false-boom", {})
    assert scene.run(2.5).scores == (8, 0)


def test_whoever_came_second_gains_nothing_by_taking_a_point():
    scene = under_a_hand(Scene(PINK, GREEN), (1, 0), (2, 0.05)).run(2.5)
    scene.move(2, scene.hands[2][0], "seat2.points")
    assert scene.run().scores == (1, 0)


def test_a_seventh_chip_that_was_never_readable_is_asked_about():
    scene = Scene(PINK, JUMBLE)
    scene.script.laid_out.pop(scene.hands[1][6][:-1])
    scene.run(0).match.act("play-on", {})
    scene.press(1, 3.0)
    assert (scene.run(11.5).codes[0], accused(scene)) == ("unseen-boom", [])


@pytest.mark.parametrize(("zone", "slot"), [("seat1.chips", 7), ("bombs", 0)])
def test_a_first_boom_counts_though_a_hand_has_hidden_part_of_the_set_up(zone, slot):
    scene = Scene(PINK, JUMBLE)
    scene.script.now_s = -2.0
    scene.script.hover(1, zone, slot, 10.0)
    scene.press(1, -5.0)
    assert (scene.run(-1.0).scores, scene.codes[-1]) == ((1, 0), "if-they-match")


@pytest.mark.parametrize(("answer", "score", "winners"), [(0, 9, (2,)), (1, 8, ())])
def test_a_winning_press_that_seemed_too_early_is_asked_about(answer, score, winners):
    scene = after_a_boom(GREEN)
    scene.match.adjust(2, 8)
    scene.press(2, 1.0)
    question = scene.run(20).match.outlook().prompts[0]
    assert question.code == "early-boom"
    scene.match.act(question.actions[answer].id, {})
    assert (scene.scores[1], scene.match.ledger.winners) == (score, winners)
