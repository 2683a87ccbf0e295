"""The starter games, whose backs have no tag."""

from random import Random

import pytest

from companion.games.shelf import GAME_IDS, set_up
from companion.match.doubts import doubts_about_the_score
from companion.simulation import trial
from companion.simulation.bots import write_script
from companion.simulation.script import Put, Script
from companion.simulation.series import SeenGame
from companion.simulation.stage import Stage
from companion.table.pieces import BACK


def starter(game, players=2):
    return set_up(game, players, {"starter": True})


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_tidy_game_is_followed_from_the_side_to_its_winner(game):
    script = write_script(starter(game), 1, view="side")
    match = trial.play_events(script, SeenGame(script, 1).events)
    assert (match.ledger.scores, match.ledger.winners) == (script.scores, script.winners)
    assert max(script.scores) >= 4
    assert doubts_about_the_score(match) == []


def backs_on(script, zone):
    """How many the table believes there after each frame, without repeats."""
    stage, table, counts = Stage(script), trial.new_match(script), []
    for sighting in trial.events(stage, trial.by_geometry(stage, flawless=True), 8.0):
        table.see(sighting)
        count = sum(placed.face.id == BACK for placed in table.evidence.zones[zone].pieces)
        counts += [count] * (counts[-1:] != [count])
    return counts


def test_a_pile_of_bare_backs_is_seen_to_come_and_to_run_out():
    script = Script(starter("quanto"), Random(0), now_s=2.0)
    for put in (Put(BACK, "deck"), None):
        script.carry(1, {"deck": put})
        script.wait(3)
    assert backs_on(script, "deck") == [0, 1, 0]


def test_a_card_that_lies_face_up_on_a_piles_place_is_no_back():
    script = Script(starter("quanto"), Random(0), now_s=2.0)
    script.carry(1, {"5.1": Put("5.1", "seat1.score")})
    script.wait(3)
    assert backs_on(script, "seat1.score") == [0]


def test_nobody_is_asked_to_count_talers_that_only_the_phone_keeps(monkeypatch):
    monkeypatch.setattr("companion.referee.turns.last_count.MOST_RISK", 0.0)
    script = write_script(starter("bohnanza"), 0, people="family", habits={"fields": "stacked"})
    match, asked = trial.new_match(script), {}
    for sighting in SeenGame(script, 0).events:
        match.see(sighting)
        asked |= {prompt.code: prompt.text.key for prompt in match.outlook().prompts}
    assert asked["check-scores"] == "referee.last-check"
    assert "spread-out" not in asked
