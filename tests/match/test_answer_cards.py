"""The Yes, No, Undo and Help cards, at a table with arms."""

import pytest

from companion.games.display import Choice, Field, Form, Prompt
from companion.match.yes_or_no import questions_for
from companion.simulation import trial
from companion.simulation.script import Put
from companion.simulation.stage import Stage
from companion.table.answer_cards import HELP, NO, UNDO, YES
from companion.wording import Words, say
from tests.builtin.quanto.scenes import Scene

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
    scene.script.show(2, UNDO, "seat2.catch", seconds=4)
    assert "undone" in scene.watch(1)
    assert undos(scene) == 1
    understood, question = heard(scene)
    assert understood.startswith("Taken back: ")
    assert question.endswith("Carry on: yes or no? Show me the tick for yes, or the cross for no.")
    scene.script.show(2, YES, "seat2.catch")
    assert "undone" not in scene.watch(1)
    assert heard(scene) == ["All right: Carry on.", None]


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
    scene = after_a_capture()
    scene.lay(2, UNDO, "seat2.catch", then_s=2)
    scene.script.hover(2, "seat2.catch", 0, 3.0)
    scene.watch(2)
    assert heard(scene)[0] == "Please take the answer card off the mat."
    scene.lay(2, UNDO, "seat1.quanto")
    scene.watch(2)
    assert undos(scene) == 1


def test_a_card_that_waits_beside_the_mats_can_be_shown():
    scene = after_a_capture(undo=BESIDE_THE_MATS)
    scene.lay(1, UNDO, "seat2.catch")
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


@pytest.mark.parametrize("number", [0, 1, 17, 40])
def test_a_number_is_found_by_halving(number):
    numbers = tuple(Choice(str(n), say("referee.number", number=n)) for n in range(41))
    form = Form("count", say("referee.set-score"), (Field("n", say("referee.score"), numbers),))
    asked = Prompt("question", "q", say("referee.game-over"), actions=(Form("y", say("common.yes")), form))
    questions = questions_for(asked)
    assert next(questions) is None
    question = questions.send(False)
    for _ in range(6):
        if "number" in question.values:
            question = questions.send(number > question.values["number"])
    assert Words()(question) == f"The right score – {number}: yes or no?"
    with pytest.raises(StopIteration) as end:
        questions.send(True)
    assert end.value.value == ("count", {"n": [str(number)]})
