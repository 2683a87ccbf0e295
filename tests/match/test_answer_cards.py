"""The Yes, No, Undo and Help cards, at a table with arms."""

from dataclasses import replace
from random import Random

import pytest

from companion.games.shelf import set_up
from companion.kit.catalogue import ANSWERS, tag_names
from companion.match.doubts import doubts_about_the_score
from companion.match.replay import referee_recording
from companion.simulation import trial
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.scene import Lying
from companion.simulation.script import Put, Script
from companion.simulation.stage import Stage
from companion.table.answer_cards import HELP, NO, UNDO, YES, Showings
from companion.table.evidence import SECOND, Sighting
from companion.table.layout import Placement
from companion.wording import Words
from hardware.cameras import Frame
from tests.builtin.quanto.scenes import Scene
from tests.referee.claims import scenes as race

BESIDE_THE_MATS = Put(UNDO, "seat1.score", 0, (-170.0, 0.0))


def after_a_capture(**laid_out):
    """Seat 1 has taken a 3 and a 5 with an 8."""
    scene = Scene("3.1 5.1 9.1 12.1")
    scene.script.laid_out |= {put.face: put for put in laid_out.values()}
    scene.lay(1, "3.1 5.1 8.1", "seat1.catch")
    scene.lay(1, "10.1 11.1", "display", then_s=2)
    return scene


def with_a_wrong_sum():
    scene = Scene("3.1 5.1 9.1 12.1")
    scene.lay(1, "3.1 5.1 7.1", "seat1.catch")
    scene.lay(1, "10.1 11.1", "display", then_s=8)
    return scene


def heard(scene):
    outlook = scene.match.outlook()
    return [said and Words()(said.text) for said in (outlook.card_understood, outlook.card_question)]


def undos(scene):
    return sum(entry.code == "undone" for entry in scene.match.ledger.entries)


def test_undo_takes_back_one_move_and_yes_carries_on():
    scene = after_a_capture()
    scene.lay(2, UNDO, "seat2.catch")
    assert "undone" not in scene.watch(3)
    assert heard(scene)[0] == "To take back the last move, pick the arrow up again."
    scene.script.carry(2, {UNDO: None})
    assert "undone" in scene.watch(1)
    assert undos(scene) == 1
    understood, question = heard(scene)
    assert understood.startswith("Taken back: ")
    assert question.endswith("Carry on: yes or no? Show me the tick for yes, or the cross for no.")
    scene.script.show(2, YES, "seat2.catch")
    assert "undone" not in scene.watch(1)
    assert heard(scene) == ["You said yes.", None]


def lies_in_view_and_is_uncovered(script):
    script.laid_out[UNDO] = Put(UNDO, "seat2.catch")
    for seconds in (0.3, 4.0):
        script.hover(2, "seat2.catch", 0, seconds)
        script.wait(1.5)


def is_carried_past(script):
    script.hover(2, "seat1.catch", 0, 0.1, showing=UNDO)


def is_put_down_beside_the_mats(script):
    script.carry(2, {UNDO: BESIDE_THE_MATS})


def is_pushed_along_its_mat(script):
    script.laid_out[UNDO] = Put(UNDO, "seat2.catch")
    script.carry(2, {UNDO: Put(UNDO, "seat2.score")})


def is_stored_on_a_mat_and_fetched_later(script):
    script.carry(2, {UNDO: Put(UNDO, "seat2.catch")})
    script.hover(2, "seat2.catch", 0, 3.0)
    script.wait(13)
    script.carry(2, {UNDO: None})


def is_stored_on_a_mat_and_pushed_aside(script):
    for zone in ("seat2.catch", "seat2.score"):
        script.carry(2, {UNDO: Put(UNDO, zone)})
        script.wait(2)


def comes_with_another(script):
    script.carry(2, {UNDO: Put(UNDO, "seat2.catch"), NO: Put(NO, "seat2.catch", 3)})


def shows_beneath_another(script):
    script.laid_out |= {card: Put(card, "seat2.catch") for card in (UNDO, NO)}
    script.carry(2, {NO: None})


@pytest.mark.parametrize(
    "happens",
    [
        lies_in_view_and_is_uncovered,
        is_carried_past,
        is_put_down_beside_the_mats,
        is_pushed_along_its_mat,
        is_stored_on_a_mat_and_fetched_later,
        is_stored_on_a_mat_and_pushed_aside,
        comes_with_another,
        shows_beneath_another,
    ],
)
def test_a_card_that_is_not_shown_does_nothing(happens):
    scene = after_a_capture()
    happens(scene.script)
    scene.watch(2)
    assert (undos(scene), scene.scores) == (0, (3, 0))


def test_a_card_that_is_left_lying_and_then_tidied_onto_a_mat_acts_once():
    scene = with_a_wrong_sum()
    scene.lay(2, YES, "seat2.catch", then_s=2)
    scene.script.hover(2, "seat2.catch", 0, 3.0)
    scene.watch(2)
    assert heard(scene)[0] == "Please take the answer card off the mat."
    scene.lay(2, YES, "seat1.quanto")
    scene.watch(2)
    assert "Let it stand: yes or no?" in heard(scene)[1]


@pytest.mark.parametrize(("moves_in", "count"), [(16, 1), (17, 1), (18, 1), (None, 0)])
def test_a_card_needs_motion_at_its_place_and_one_frame_of_it_will_do(moves_in, count):
    script = Scene("3.1").script
    script.carry(2, {HELP: Put(HELP, "seat2.score")})
    stage, match, asked = Stage(script, arms=False), trial.new_match(script), 0
    showings = Showings(tag_names(ANSWERS))
    for frame, (at_ns, reading) in enumerate(trial.events(stage, trial.by_geometry(stage, flawless=True), 8)):
        sighting = Sighting(at_ns, replace(reading, motion=((0, 0, *reading.size),) * (frame == moves_in)))
        match.see(sighting)
        asked += showings.see(sighting, match.table.places) is not None
    assert asked == count


def test_a_card_that_waits_beside_the_mats_can_be_shown():
    scene = after_a_capture(undo=BESIDE_THE_MATS)
    scene.lay(1, UNDO, "seat2.catch")
    scene.script.carry(1, {UNDO: BESIDE_THE_MATS})
    scene.watch(1)
    assert undos(scene) == 1


def test_a_foul_is_let_stand_only_after_that_was_asked():
    scene = with_a_wrong_sum()
    (foul,) = scene.watch()
    assert heard(scene) == [None, None]
    for card, question in [(YES, "Let it stand:"), (NO, "Take the table as it lies:"), (NO, None)] * 2:
        scene.script.show(2, card, "seat2.catch")
        assert foul in scene.watch(0.5)
        assert question in heard(scene)[1] if question else heard(scene)[1] is None
    for _ in range(2):
        scene.script.show(2, YES, "seat2.catch")
    assert foul not in scene.watch(0.5)
    assert any(done.entry.let_stand for done in scene.match.ledger.standing)


def test_help_is_for_the_seat_on_whose_mat_it_lies():
    scene = after_a_capture()
    scene.lay(1, HELP, "seat1.quanto", then_s=5)
    stage = Stage(scene.script)
    match = trial.new_match(scene.script)
    for event in trial.events(stage, trial.by_geometry(stage), 6.0):
        match.see(event)
    assert [(prompt.code, prompt.seat) for prompt in match.outlook().prompts] == [("hint", 1)]
    assert match.ledger.scores == (3, 0)


def test_a_press_that_the_camera_could_not_judge_is_asked_about_one_verdict_after_another():
    scene = race.Scene(race.PINK, race.GREEN)
    scene.script.laid_out.pop(scene.hands[1][6][:-1])
    scene.run(0).match.act("play-on", {})
    scene.press(1, 3.0)
    scene.run(11.5)
    assert scene.codes[0] == "unseen-boom"
    assert heard(scene) == [None, None]
    for card, offered in ((NO, "One bomb"), (NO, "Two bombs"), (NO, "The Bubble Bomb"), (UNDO, "One bomb")):
        scene.script.show(2, card, "seat2.points")
        scene.run(1.5)
        assert f"{offered}: yes or no?" in heard(scene)[1]
    scene.script.show(2, YES, "seat2.points")
    scene.run(0.5)
    assert (scene.scores, heard(scene)[0]) == ((1, 0), "You said yes.")
    assert doubts_about_the_score(scene.match) == []


def test_a_finished_game_is_opened_again_only_after_a_yes():
    scene = after_a_capture()
    scene.watch()
    scene.match.end_early()
    for answer, is_over in ((NO, True), (YES, False)):
        scene.script.show(2, UNDO, "seat2.catch")
        scene.watch(1.5)
        assert heard(scene)[1].startswith("The game is over. Shall I take back the last move?")
        scene.script.show(2, answer, "seat2.catch")
        scene.watch(0.5)
        assert bool(scene.match.ledger.winners) == is_over


def test_a_card_that_is_held_up_in_a_trembling_hand_counts_once_wherever_it_is():
    scene = after_a_capture()
    scene.script.wait(6)
    stage, match = Stage(scene.script), scene.match
    camera, random = trial.by_geometry(stage, flawless=True), Random(1)
    for frame in range(int(scene.script.now_s * 8)):
        now = stage.at(seconds := frame / 8)
        if seconds > scene.script.now_s - 5:
            drift_mm = 40 * (seconds > scene.script.now_s - 2.5)
            at = Placement(60 + drift_mm + random.gauss(0, 2), 60 + random.gauss(0, 2), 0)
            now = replace(now, carried=(Lying(UNDO, at, 1.4),))
        match.see(Sighting(round(seconds * SECOND), camera(now, seconds)))
    assert undos(scene) == 1


@pytest.mark.long
@pytest.mark.parametrize("view", ["above", "side"])
def test_a_filmed_recording_replays_what_its_cards_said(view):
    script = Script(set_up("quanto", 2, {"starter": True}), Random(0), now_s=2.0, view=view)
    script.laid_out |= {card: Put(card, "display", n) for n, card in enumerate(["3.1", "5.1", "6.1", "7.1"])}
    script.carry(1, {card: Put(card, "seat1.catch", n) for n, card in enumerate(["3.1", "5.1", "8.1"])})
    script.wait(2)
    for card in (UNDO, NO, NO):
        script.show(2, card, "seat2.catch")
        script.wait(1)
    stage, match = Stage(script), trial.new_match(script)
    film = Film(script.setup, optics_of(script, 1), 1)
    times_s = (frame / 5 for frame in range(int(script.now_s * 5)))
    referee_recording(match, (Frame(round(s * SECOND), film.frame(stage.at(s), s)) for s in times_s))
    assert [entry.code for entry in match.ledger.entries].count("undone") == 1
    outlook = match.outlook()
    assert (Words()(outlook.card_understood.text), outlook.card_question) == ("You said no.", None)
