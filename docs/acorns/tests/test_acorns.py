"""Acorns, once it is installed: played by hand, and refereed."""

from random import Random

import pytest

from companion.games.shelf import set_up
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.simulation import trial
from companion.simulation.script import Put, Script
from companion.simulation.series import trial as simulated
from companion.simulation.stage import Stage


@pytest.mark.parametrize(
    ("cards", "scores"),
    [("red3 red8 green7", (0, 1, 0)), ("red3 green8 red2", (1, 0, 0)), ("red8 red7 gold1", (0, 0, 1))],
)
def test_the_highest_trump_wins_or_else_the_highest_of_the_colour_that_was_led(cards, scores):
    match = Match(Header("test", set_up("acorns", 3), (Player(),) * 3))
    for card in cards.split():
        match.enter("play", {"card": [card]})
    match.enter("gather", {})
    assert match.ledger.scores == scores


def watched(*reaches):
    """Each reach is a seat and its card, or a seat and the cards that it lays on its pile."""
    script = Script(set_up("acorns", 3), Random(0), now_s=2.0)
    for slot, (seat, cards) in enumerate(reaches):
        gathered = dict.fromkeys(cards.split(), Put("back", f"seat{seat}.pile"))
        script.carry(seat, gathered if " " in cards else {cards: Put(cards, "trick", slot)})
        script.wait(2)
    script.wait(8)
    stage = Stage(script)
    ledger = trial.play(stage, trial.by_geometry(stage, flawless=True), 8.0).ledger
    return ledger.scores, [(entry.code, entry.seat) for entry in ledger.entries if entry.kind == "foul"]


def test_the_arm_tells_who_played_out_of_turn():
    assert watched((1, "red3"), (3, "red8"))[1] == [("out-of-turn", 3)]


def test_the_pile_tells_who_gathered_anothers_trick():
    trick = (1, "red3"), (2, "red8"), (3, "green7")
    assert watched(*trick, (2, "red3 red8 green7")) == ((0, 1, 0), [])
    assert watched(*trick, (3, "red3 red8 green7"))[1] == [("not-yours", 3)]


def test_a_last_card_that_is_gathered_before_it_shows_is_no_foul():
    assert watched((1, "red3"), (2, "red8"), (3, "red3 red8 gold1")) == ((0, 0, 1), [])


def test_a_family_is_followed_through_a_whole_game():
    tally = simulated(set_up("acorns", 3), 1, pixels=False, people="family")
    assert (tally.exact_scores, tally.false_fouls, tally.unfinished) == (1, 0, 0)
    assert tally.fouls_caught > 0
