"""Bubble Bomb with no camera, alone, and with Banzai."""

from dataclasses import replace

import msgspec

from companion.log.entries import Player
from companion.service.api.views import lines
from companion.wording import Words
from tests.referee.claims.scenes import GREEN, JUMBLE, PINK, Scene
from vision.reading import Flaw


def buzzed(*presses, points=0):
    """With no camera. Each press is a seat, and how many seconds later it comes."""
    scene = Scene(PINK, GREEN, JUMBLE).run(0, blind=True)
    if points:
        scene.match.adjust(1, points)
    for seat, after_s in presses:
        scene.press(seat, after_s, tie_ns=50_000_000, exact=False)
    return scene.run(1, blind=True)


def answer(scene, *verdicts):
    """Returns whom each question was about."""
    seats = []
    for verdict in verdicts:
        seats.append(scene.match.outlook().prompts[0].seat)
        scene.match.act(verdict, {})
    return seats


def test_nothing_counts_until_the_question_is_answered_however_long_that_takes():
    scene = buzzed((1, 0), (1, 0.2), points=8).run(30, blind=True)
    outlook = scene.match.outlook()
    assert (scene.codes, outlook.countdown, scene.match.ledger.winners) == (["unseen-boom"], None, ())
    answer(scene, "false-boom")
    assert (scene.scores, scene.run(1, blind=True).match.outlook().live_seats) == ((8, 0, 0), (2, 3))


def test_both_of_a_tie_are_asked_about_and_may_both_score():
    scene = buzzed((1, 0), (2, 0.01), points=8)
    assert answer(scene, "one-bomb", "two-bombs") == [1, 2]
    assert (scene.scores, scene.match.ledger.winners) == ((9, 2, 0), (1,))


def test_two_answered_bubble_bombs_in_a_tie_leave_the_tile():
    scene = buzzed((1, 0), (2, 0.01))
    answer(scene, "bubble-bomb", "bubble-bomb")
    assert scene.scores == (0, 0, 0)


def test_a_later_press_is_asked_about_after_a_false_boom_but_not_after_a_true_one():
    scene = buzzed((1, 0), (2, 0.4), (3, 0.7))
    assert answer(scene, "false-boom", "one-bomb") == [1, 2]
    assert scene.scores == (0, 1, 0)
    assert scene.codes == ["set-aside", "draw", "flip", "boom", "runner-up"]


def test_an_unanswered_press_gets_its_guess_when_the_recording_ends():
    scene = buzzed((2, 0))
    scene.match.finish()
    assert (scene.scores, scene.match.ledger.standing[-1].entry.unchecked) == ((0, 1, 0), True)


def test_a_head_start_that_is_given_during_the_match_counts():
    scene = Scene(PINK, GREEN).run(0)
    players = (Player(), Player(head_start_ms=250))
    scene.match.change_header(msgspec.structs.replace(scene.match.header, players=players))
    scene.press(1)
    scene.press(2, 0.1)
    assert scene.run(1).verdicts == [(2, "boom")]


def test_alone_the_clock_starts_after_the_set_up_and_stops_at_the_last_point():
    scene = Scene(PINK).run(10)
    running_s = scene.match.outlook().clock_s
    assert 10 <= running_s <= 12
    scene.match.adjust(1, 8)
    scene.press(1, 5)
    assert (scene.run(20).match.ledger.winners, scene.match.outlook().clock_s) == ((1,), running_s + 5)


def test_alone_a_quick_boom_counts_after_one_that_was_entered_by_hand():
    scene = Scene(PINK).run(5)
    scene.match.enter("one-bomb", {"seat": ["1"]})
    assert scene.match.outlook().live_seats == (1,)
    scene.press(1, 2)
    assert scene.run(4).scores == (2,)


def swap_between_seats(hand, options):
    scene = Scene(hand, [*JUMBLE[:6], ("pink", "cross")], options=options).run(0)
    scene.move(1, scene.hands[1][6], "seat2.chips", 6.6)
    scene.move(1, scene.hands[2][6], "seat1.chips", 6)
    scene.run(5)
    return {entry.code for entry in scene.match.ledger.entries}


def test_banzai_allows_a_swap_with_another_player_only_for_the_last_chip():
    one_short, two_short = [*PINK[:6], GREEN[6]], [*PINK[:5], *GREEN[5:]]
    assert swap_between_seats(one_short, {"banzai": True}) == set()
    assert swap_between_seats(two_short, {"banzai": True}) == {"stray-chip"}
    assert swap_between_seats(one_short, {}) == {"stray-chip"}


def guessed(*seats, points=0):
    """These seats press together, each with a hand that stays over a chip."""
    scene = Scene(PINK, GREEN).run(0)
    scene.match.adjust(1, points)
    for seat in seats:
        scene.press(seat, 1.5)
    start_s = scene.script.now_s
    for seat in seats:
        scene.script.now_s = start_s
        scene.script.hover(seat, f"seat{seat}.chips", 6, 11.0)
    return scene.run(-1.0)


def test_a_guess_that_would_end_the_game_waits_for_its_answer():
    scene = guessed(1, points=8)
    assert (scene.codes, scene.match.ledger.winners) == (["unseen-boom"], ())
    answer(scene, "one-bomb")
    assert scene.match.ledger.winners == (1,)


def test_both_guesses_of_a_tie_are_asked_about_and_each_confirmed_one_is_one_line():
    scene = guessed(1, 2)
    assert answer(scene, "one-bomb", "one-bomb") == [2, 1]
    assert (scene.scores, "unseen-boom" in scene.codes) == ((1, 1), False)
    shown = [line.code for line in lines(scene.match.ledger.entries, set(), Words())]
    assert shown == ["boom", "boom", ""]


def test_a_press_is_asked_about_while_the_picture_is_blurred():
    scene = Scene(PINK, GREEN).run(1)
    sharp = scene.camera
    scene.camera = lambda *when: replace(sharp(*when), tags=(), flaws=(Flaw("blurred"),))
    scene.press(1, 3.0)
    assert (scene.run(8).codes[:2], scene.scores) == (["unseen-boom", "cannot-see"], (0, 0))
    answer(scene, "one-bomb")
    assert scene.scores == (1, 0)
