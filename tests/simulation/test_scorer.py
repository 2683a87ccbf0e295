"""The scorer, on logs that are written by hand beside a short Bubble Bomb script."""

from random import Random

import pytest

from companion.builtin.bubble_bomb.rules.moves import Boom
from companion.games.shelf import set_up
from companion.log.ledger import Step
from companion.simulation.scoring.visible import mark_visible
from companion.simulation.script import Played, Put, Script, StagedFoul
from companion.simulation.stage import Stage
from companion.simulation.trial import new_match, score
from companion.table.pieces import BACK
from companion.wording import say

MOVES = [(1, 10, (1, 0)), (2, 50, (1, 1)), (1, 100, (2, 1))]
RIGHT = [(11, "move", 1), (51, "move", 2), (101, "move", 1)]


def script(*fouls):
    played = [Played(seat, at_s, at_s + 1, "one-bomb", (), scores) for seat, at_s, scores in MOVES]
    return Script(
        set_up("bubble-bomb", 2), Random(0), 120.0, fouls=list(fouls), played=played, scores=(2, 1), edition=1
    )


def logged(*rows):
    match = new_match(script())
    for at_s, kind, seat, *code in sorted(rows):
        match.ledger.now_ms = at_s * 1000
        if kind in ("move", "unchecked"):
            match.ledger.record(Step(Boom(seat=seat), unchecked=kind == "unchecked"))
        else:
            match.ledger.note(kind, code[0] if code else kind, say("common.yes"), seat)
    match.ledger.now_ms = 120_000
    return match


@pytest.mark.parametrize(
    ("called", "caught", "false", "misnamed"),
    [
        ((33, "foul", 1, "kept"), 1, 0, 0),
        ((33, "foul", 2, "kept"), 0, 1, 0),
        ((33, "foul", 1, "third-card"), 0, 1, 1),
        ((43, "foul", 1, "kept"), 0, 1, 0),
    ],
)
def test_a_foul_is_caught_only_with_its_seat_its_rule_and_in_its_time(called, caught, false, misnamed):
    tally = score(script(StagedFoul("kept", 30, 38, 1)), logged(*RIGHT, called))
    assert (tally.fouls_caught, tally.false_fouls, tally.misnamed_fouls) == (caught, false, misnamed)
    assert tally.falsely_accused == false


@pytest.mark.parametrize(
    ("log", "silent"),
    [
        (RIGHT[1:], 1),
        ([*RIGHT[1:], (16, "question", None)], 0),
        ([*RIGHT[1:], (70, "question", None)], 1),
        ([*RIGHT[1:], (16, "question", 2)], 1),
        ([RIGHT[1], (101, "unchecked", 1)], 1),
        ([*RIGHT, (70, "unchecked", 1)], 0),
        ([*RIGHT, (70, "move", 1)], 1),
    ],
    ids=[
        "no word",
        "asked then",
        "asked later",
        "asked another",
        "another move marked",
        "marked",
        "invented",
    ],
)
def test_a_warning_counts_only_if_it_concerns_the_wrong_move(log, silent):
    tally = score(script(), logged(*log))
    assert (tally.exact_scores, tally.silently_wrong) == (0, silent)


def test_a_question_whose_answer_mends_the_score_is_a_warning():
    tally = score(script(), logged(*RIGHT[1:], (115, "question", None)), logged(*RIGHT))
    assert (tally.exact_scores, tally.exact_answered, tally.silently_wrong) == (0, 1, 0)
    assert (tally.wrong_winners, tally.wrong_winners_answered) == (1, 0)


def test_a_score_that_comes_late_is_wrong_meanwhile():
    assert score(script(), logged(*RIGHT)).wrong_score_seconds == 0
    late = score(script(), logged((34, "move", 1), *RIGHT[1:]))
    assert (late.exact_scores, late.wrong_score_seconds) == (1, 20)


def test_notices_are_counted_at_a_legal_table_only():
    log = logged(*RIGHT, (20, "notice", 1), (33, "notice", 1))
    assert score(script(StagedFoul("kept", 30, 38, 1)), log).notices == 1


@pytest.mark.parametrize(
    ("puts", "visible"),
    [
        ({"4.1": Put("4.1", "seat1.catch", 0), "7.1": Put("7.1", "seat1.catch", 1)}, True),
        ({"7.1": Put("7.1", "seat1.score"), "4.1": Put("4.1", "seat1.score")}, False),
        ({"4.1": Put(BACK, "seat1.score"), "7.1": Put(BACK, "seat1.score")}, False),
    ],
    ids=["fanned", "buried", "face down"],
)
def test_a_foul_is_visible_only_if_its_cards_could_be_read(puts, visible):
    game = Script(set_up("quanto", 2), Random(0), 5.0, {"4.1": Put("4.1", "display")}, edition=1)
    game.carry(1, puts)
    game.fouls.append(StagedFoul("wrong-sum", 5.0, 12.0, 1, before=("4.1",), after=("7.1",)))
    mark_visible(Stage(game))
    assert game.fouls[0].visible is visible
