import pytest

from companion.log.entries import Runner
from companion.table.evidence import MS
from tests.referee.claims.scenes import (
    BLUE_OF_EACH_SYMBOL,
    GREEN,
    JUMBLE,
    OTHER_RAINBOW,
    PINK,
    RAINBOW,
    Scene,
)


@pytest.mark.parametrize("fps", [4, 30])
@pytest.mark.parametrize(
    ("hand", "flipped", "score", "words"),
    [
        (PINK, (), 1, "Boom! Seat 1 has pink: 1 point."),
        (PINK, ("bomb1",), 0, "Not yet, Seat 1: those chips match no bomb."),
        (BLUE_OF_EACH_SYMBOL, ("bomb8",), 2, "Double Boom! Seat 1 has blue and each symbol: 2 points."),
        (RAINBOW, (), 3, "Seat 1 wins the Bubble Bomb: 3 points!"),
    ],
)
def test_the_rules_examples(hand, flipped, score, words, fps):
    scene = Scene(hand, JUMBLE, flipped=flipped)
    scene.press(1, 0.013)
    scene.run(0.3, fps=fps)
    assert scene.scores == (score, 0)
    assert words in scene.said


@pytest.mark.parametrize(
    ("hand", "frame_age_s", "at_once", "later"),
    [
        (PINK, 0.2, "boom", "boom"),
        (JUMBLE, 0.1, "false-boom", "false-boom"),
        (JUMBLE, 0.2, None, "false-boom"),
    ],
)
def test_chips_in_view_are_judged_with_no_further_frame_if_the_last_is_fresh(
    hand, frame_age_s, at_once, later
):
    scene = Scene(hand, GREEN)
    scene.run(0, fps=4).press(1, frame_age_s)
    scene.match.press(press := scene.presses.pop())
    scene.match.tick(press.at_ns + 31 * MS)
    assert dict(scene.verdicts).get(1) == at_once
    assert scene.run(0.3, fps=4).verdicts == [(1, later)]


@pytest.mark.parametrize("late_s", [0.05, 0.6])
def test_a_chip_mended_after_the_press_stays_wrong(late_s):
    scene = Scene(PINK, JUMBLE)
    scene.start_flipped(1, 2)
    scene.press(1)
    scene.script.wait(0.1)
    scene.flip(1, 2, pace=2)
    assert scene.run(late_s=late_s).verdicts == [(1, "false-boom")]


def test_so_does_one_that_a_slow_camera_saw_just_before_the_press_and_next_when_mended():
    scene = Scene(PINK, JUMBLE)
    scene.start_flipped(1, 2)
    scene.press(1, 0.24)
    scene.flip(1, 2, pace=2, pause_s=0.5)
    assert scene.run(fps=4).verdicts == [(1, "false-boom")]


def test_wrong_then_hidden_then_right_gets_the_benefit_of_the_doubt():
    scene = Scene(PINK, JUMBLE)
    scene.start_flipped(1, 2)
    scene.flip(1, 2, pause_s=1.0)
    scene.press(1, -1.0)
    scene.run()
    assert (scene.verdicts, scene.match.ledger.entries[-1].unchecked) == ([(1, "boom")], False)


def test_a_chip_that_stays_hidden_is_a_question_whose_answer_counts():
    scene = Scene(PINK, JUMBLE)
    scene.press(1, 1.5)
    scene.script.hover(1, "seat1.chips", 6, 11.0)
    scene.run(-1.0)
    question = scene.match.outlook().prompts[0]
    assert (question.kind, question.best_guess, scene.scores) == ("question", "one-bomb", (1, 0))
    scene.match.act("false-boom", {})
    assert (scene.scores, scene.verdicts) == ((0, 0), [(1, "false-boom")])
    assert "unseen-boom" not in scene.codes


@pytest.mark.parametrize("count", [6, 8])
def test_six_or_eight_chips_are_a_false_boom(count):
    scene = Scene(PINK, JUMBLE)
    if count == 6:
        scene.move(1, scene.hands[1][0], None)
    else:
        scene.move(1, scene.chip("pink", "cross"), "seat1.chips", 6.9)
    scene.press(1, 0.5)
    assert f"Not yet, Seat 1: those are {count} chips, not 7." in scene.run().said


def test_a_false_boom_locks_that_buzzer_for_five_seconds():
    scene = Scene(PINK, GREEN)
    scene.start_flipped(1, 2)
    scene.press(1)
    scene.script.wait(1.0)
    scene.flip(1, 2)
    scene.press(1, 0.5)
    assert scene.run(1.5).match.outlook().live_seats == (2,)
    scene.press(1, 2.5)
    assert scene.run(3.0).verdicts == [(1, "false-boom"), (1, "boom")]


def test_the_earliest_press_wins_in_whatever_order_they_arrive():
    scene = Scene(PINK, GREEN)
    scene.press(1, 0.0105)
    scene.press(2, 0.0100)
    assert scene.run().scores == (0, 1)
    assert scene.match.ledger.standing[0].entry.photo_finish == (Runner(2, 0.0), Runner(1, 0.5))


def test_a_press_after_the_verdict_still_gets_its_margin():
    scene = Scene(PINK, GREEN)
    scene.press(1)
    scene.press(2, 0.4)
    assert scene.run().scores == (1, 0)
    assert scene.match.ledger.entries[-1].photo_finish == (Runner(1, 0.0), Runner(2, 400.0))


def test_after_a_false_first_press_the_next_is_judged():
    scene = Scene(JUMBLE, GREEN)
    scene.press(1)
    scene.press(2, 0.002)
    assert scene.run().verdicts == [(1, "false-boom"), (2, "boom")]


@pytest.mark.parametrize(("gap_s", "how"), [(0.0002, {}), (0.04, {"tie_ns": 50 * MS, "exact": False})])
def test_tied_presses_all_score(gap_s, how):
    scene = Scene(PINK, GREEN)
    scene.press(1)
    scene.press(2, gap_s, **how)
    assert scene.run().scores == (1, 1)


def test_a_tie_for_the_bubble_bomb_leaves_it_where_it_is():
    scene = Scene(RAINBOW, OTHER_RAINBOW)
    scene.press(1)
    scene.press(2, 0.0001)
    assert (scene.run().scores, scene.verdicts) == ((0, 0), [(1, "bubble-bomb"), (2, "bubble-bomb")])


@pytest.mark.parametrize(("after_s", "scores"), [(0.4, (0, 1)), (0.6, (1, 0))])
def test_a_head_start_counts(after_s, scores):
    scene = Scene(PINK, GREEN, head_starts_ms=[0, 500])
    scene.press(1)
    scene.press(2, after_s)
    assert scene.run().scores == scores
