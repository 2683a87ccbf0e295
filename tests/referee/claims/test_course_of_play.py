import pytest

from companion.games.shelf import set_up
from companion.match.match import Match
from companion.simulation.series import trial
from tests.referee.claims.scenes import GREEN, JUMBLE, PINK, RAINBOW, Scene


def after_a_boom(*others, **how):
    scene = Scene(PINK, *(others or [JUMBLE]), **how)
    scene.press(1)
    return scene.run(1.0)


def set_aside_and_draw(scene, drawn=("yellow", "cross")):
    scene.move(1, scene.hands[1][0], "seat1.points")
    scene.move(1, scene.chip(*drawn), "seat1.chips", 0)


def test_the_set_up_is_checked_and_then_counted_down():
    scene = Scene(PINK, JUMBLE[:6])
    assert scene.run(0).said == ["Seat 2 has 6 chips and needs 7."]
    scene.press(2, 0.2)
    scene.script.wait(2.5)
    scene.move(2, scene.chip("yellow", "star"), "seat2.chips", 6)
    assert scene.run(0.3).match.outlook().countdown == 3
    assert (scene.run(2.2).match.outlook().live_seats, scene.verdicts) == ((1, 2), [])


def test_each_step_is_ticked_off_and_play_resumes():
    scene = after_a_boom()
    assert scene.codes[:3] == ["set-aside", "draw", "flip"]
    set_aside_and_draw(scene)
    assert scene.run(0.5).said[0] == "Flip this bomb: pink."
    assert scene.match.outlook().live_seats == ()
    scene.move(2, "bomb1b", "bombs", 0)
    assert scene.run(0.5).match.outlook().countdown
    assert scene.run(2.5).match.outlook().live_seats == (1, 2)


def test_presses_during_the_steps_do_not_count():
    scene = after_a_boom(GREEN)
    set_aside_and_draw(scene, ("pink", "cross"))
    scene.press(1, 0.5)
    scene.press(2, 0.6)
    assert (scene.run().scores, "too-early" in scene.codes) == ((1, 0), True)
    scene.move(1, "bomb1b", "bombs", 0)
    scene.press(2, 3.0)
    assert scene.run(4.0).scores == (1, 1)


def test_a_table_that_plays_on_with_a_step_forgotten_is_followed():
    scene = Scene(PINK, GREEN)
    scene.start_flipped(2, 3)
    scene.press(1)
    scene.script.wait(1.0)
    set_aside_and_draw(scene)
    scene.script.wait(2.0)
    scene.flip(2, 3)
    scene.press(2, 0.3)
    assert scene.run().scores == (1, 1)


@pytest.mark.parametrize(("plays_on", "verdicts"), [(True, [(2, "false-boom")]), (False, [])])
def test_a_false_boom_after_a_forgotten_flip_counts_once_the_table_plays_on(plays_on, verdicts):
    scene = Scene(PINK, GREEN)
    scene.start_flipped(2, 3)
    scene.press(1)
    scene.script.wait(1.0)
    set_aside_and_draw(scene)
    scene.script.wait(2.0)
    scene.press(2)
    scene.script.wait(1.0)
    if plays_on:
        scene.flip(2, 3)
        scene.press(2, 0.8)
    assert (scene.run(6).verdicts[1:], scene.scores) == (verdicts, (1, 0))


def test_a_scored_chip_is_never_an_eighth():
    scene = after_a_boom()
    set_aside_and_draw(scene, ("pink", "cross"))
    scene.move(1, "bomb1b", "bombs", 0)
    scene.move(1, "bomb8b", "bombs", 7)
    scene.move(1, scene.hands[1][0], "seat1.chips", 6.9)
    scene.press(1, 1.0)
    assert scene.run().said[-1] == "Boom! Seat 1 has each symbol: 1 point."


def test_the_bubble_bomb_is_taken_and_all_seven_are_swapped():
    scene = Scene(RAINBOW, JUMBLE)
    scene.press(1)
    assert scene.run(1.0).codes[:2] == ["take-tile", "swap"]
    scene.move(1, "bomb9a", "seat1.points", 9)
    for slot in range(7):
        assert "swap" in scene.run(0.3).codes
        scene.move(1, scene.hands[1][slot], None)
        scene.move(1, scene.centre[slot], "seat1.chips", slot)
        scene.move(1, scene.hands[1][slot], "centre", slot)
    assert scene.run(2.5).match.outlook().live_seats == (1, 2)


def test_a_chip_passed_straight_to_a_neighbour_gets_a_notice():
    scene = Scene(PINK, JUMBLE)
    scene.move(1, scene.hands[1][0], "seat2.chips", 6.9)
    assert [(prompt.kind, prompt.code) for prompt in scene.run().match.outlook().prompts] == [
        ("notice", "stray-chip")
    ]


def test_a_verdict_can_be_overruled():
    scene = Scene(JUMBLE, PINK)
    scene.press(1)
    scene.run(1.0).match.act("overrule", {"verdict": ["two-bombs"]})
    assert (scene.scores, scene.match.ledger.entries[0].code) == ((2, 0), "false-boom")
    scene.match.act("play-on", {})
    assert scene.run(2.5).match.outlook().live_seats == (1, 2)


def test_undo_ends_the_steps():
    scene = after_a_boom()
    scene.match.undo()
    assert (scene.scores, scene.run(0.2).match.outlook().live_seats) == ((0, 0), (1, 2))


def test_a_restart_in_the_middle_of_the_steps_goes_on_with_them():
    scene = after_a_boom()
    set_aside_and_draw(scene)
    scene.run(0.5)
    scene.match = Match(scene.match.header, scene.match.ledger.entries)
    assert (scene.run(1.0).scores, scene.codes) == ((1, 0), ["flip"])


def test_with_no_camera_a_press_asks_and_play_goes_on():
    scene = Scene(PINK, JUMBLE)
    scene.press(2)
    assert scene.run(0.5, blind=True).codes[0] == "unseen-boom"
    scene.match.act("bubble-bomb", {})
    assert (scene.scores, scene.run(11, blind=True).match.outlook().live_seats) == ((0, 3), (1, 2))


@pytest.mark.parametrize(
    ("players", "options"), [(2, {}), (3, {"bomb-counts-to-nine": False}), (4, {"false-boom": "point"})]
)
def test_sloppy_bots_get_the_scores_that_they_counted_themselves(players, options):
    tally = trial(set_up("bubble-bomb", players, options), seed=players, pixels=False, edition=1)
    assert (tally.exact_scores, tally.wrong_verdicts) == (1, 0)
    assert tally.fouls_caught == tally.fouls_staged > 0


def test_a_press_during_the_steps_does_not_count_though_it_is_judged_after_them():
    scene = after_a_boom(GREEN)
    set_aside_and_draw(scene)
    scene.press(2, 1.0)
    scene.script.hover(2, "seat2.chips", 6, 1.6)
    scene.script.now_s -= 1.3
    scene.move(1, "bomb1b", "bombs", 0, pace=1.2)
    assert (scene.run(3.0).scores, "too-early" in scene.codes) == ((1, 0), True)


def test_a_point_that_went_back_into_the_bag_is_a_chip_again_when_drawn():
    scene = after_a_boom(GREEN, options={"false-boom": "point"})
    point = scene.hands[1][0]
    set_aside_and_draw(scene)
    scene.move(1, "bomb1b", "bombs", 0)
    scene.press(1, 3.0)
    assert scene.run(4.0).scores == (0, 0)
    scene.move(1, point, None)
    scene.press(2, 1.0)
    scene.script.wait(2.0)
    scene.move(2, scene.hands[2][0], "seat2.points")
    scene.move(2, point, "seat2.chips", 0)
    assert (scene.run().scores, scene.codes[0]) == ((0, 1), "flip")


@pytest.mark.parametrize(("hand", "code"), [(PINK, "boom"), (JUMBLE, "false-boom")])
def test_a_press_just_after_a_recording_s_last_frame_is_judged_from_that_frame(hand, code):
    scene = Scene(hand, GREEN)
    scene.press(1, 0.04)
    scene.run(0.0).match.finish()
    assert (scene.verdicts, scene.match.ledger.entries[-1].unchecked) == ([(1, code)], False)
