"""What the referee says and counts, in short scenes and in the bots' games."""

import msgspec
import pytest

from companion.games.shelf import set_up
from companion.match.match import Match
from companion.simulation import trial
from companion.simulation.bots import write_script
from companion.simulation.script import Put
from companion.simulation.stage import Stage
from companion.table.pieces import BACK
from companion.wording import Words
from tests.builtin.quanto.scenes import Scene, with_a_quanto_of_nine


def test_a_wrong_sum_is_shown_and_clears_itself_when_put_right():
    scene = Scene("3.1 5.1 9.1 12.1")
    scene.lay(1, "3.1 5.1 7.1", "seat1.catch")
    foul = scene.watch(3)["wrong-sum"]
    assert (Words()(foul.text), foul.seat, scene.scores) == ("3 + 5 is 8, not 7.", 1, (0, 0))
    scene.script.carry(1, {"7.1": None, "8.1": Put("8.1", "seat1.catch", 2)})
    assert "wrong-sum" not in scene.watch(2)
    assert scene.scores == (3, 0)


def test_a_capture_laid_slowly_is_no_foul():
    scene = Scene("3.1 4.1 7.1 12.1")
    scene.lay(1, "3.1", "seat1.catch", then_s=5)
    assert "lay-your-card" in scene.watch()
    scene.lay(1, "4.1 7.1", "seat1.catch", 1, then_s=5)
    scene.lay(1, "7.2", "seat1.catch", 3)
    scene.watch(5)
    assert (scene.scores, scene.logged("foul")) == ((4, 0), [])


@pytest.mark.parametrize(("lenient", "kind", "scores"), [(False, "foul", (0, 0)), (True, "notice", (3, 0))])
def test_a_card_of_the_same_number_left_behind(lenient, kind, scores):
    scene = Scene("3.1 4.1 7.1 12.1", lenient=lenient)
    scene.lay(1, "3.1 4.1 7.2", "seat1.catch")
    assert scene.watch(4)["left-behind"].kind == kind
    assert scene.scores == scores


@pytest.mark.parametrize(
    ("seat_two_lays", "zone", "code"),
    [
        ("tile.9 6.1 3.1", "seat2.quanto", "tile-taken"),
        ("tile.8 6.1 1.1", "seat2.quanto", "wrong-tile"),
        ("5.1 4.1 9.1", "seat2.catch", "bank-opponent"),
    ],
)
def test_fouls_with_quantos_score_nothing(seat_two_lays, zone, code):
    scene = with_a_quanto_of_nine()
    scene.lay(2, seat_two_lays, zone)
    assert scene.watch(4)[code].seat == 2
    assert (scene.scores, scene.logged("foul")) == ((0, 0), [code])


def test_a_partner_may_not_bank():
    scene = with_a_quanto_of_nine(4, partners=True)
    scene.lay(2, "10.1", "display", 4)
    scene.lay(3, "5.1 4.1 9.1", "seat3.catch")
    assert scene.watch(4)["bank-partner"].seat == 3


def test_a_second_quanto():
    scene = with_a_quanto_of_nine()
    scene.lay(2, "10.1", "display", 4)
    scene.lay(1, "tile.7 6.1 1.1", "seat1.quanto", 3)
    assert scene.watch(4)["second-quanto"].seat == 1


def test_a_forgotten_refill_gets_a_notice_and_the_turn_is_found_again():
    scene = Scene("3.1 7.1 11.1 12.1", 3)
    scene.lay(1, "7.1 7.2", "seat1.catch")
    assert scene.watch(7)["refill"].seat == 1
    scene.lay(2, "1.1", "display", 1)
    scene.lay(3, "12.1 12.2", "seat3.catch")
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((1, 1, 2), [])


def test_a_one_is_scored_by_rule_and_the_notice_goes_once_it_is_paid():
    scene = Scene("3.1 7.1 11.1 12.1")
    scene.lay(1, "7.1 7.2", "seat1.catch")
    scene.lay(1, "9.1", "display", 1)
    scene.lay(2, "1.1", "display", 4)
    assert scene.watch(4)["pay"].seat == 2
    scene.lay(1, "7.2", "seat2.score")
    assert (scene.watch(1), scene.scores) == ({}, (1, 1))


def test_a_capture_whose_card_was_never_seen_is_counted_and_marked():
    scene = Scene("3.1 4.1 11.1 12.1")
    scene.script.carry(1, dict.fromkeys(("3.1", "4.1", "7.1"), Put(BACK, "seat1.score")))
    scene.lay(1, "9.1 10.1", "display")
    assert "unchecked" in scene.watch(2)
    assert scene.scores == (3, 0)
    assert [done.entry.code for done in scene.match.ledger.standing if done.entry.unchecked] == ["capture"]


@pytest.mark.parametrize(
    ("zone", "slot"), [("display", 4), ("display", 7), ("display", 1.4), ("reveal", 1), ("seat1.catch", 2)]
)
@pytest.mark.parametrize(("tone", "scale"), [(0.5, 1.0), (0.95, 1.0), (0.95, 1.08)])
def test_a_hand_card_held_still_over_the_table_is_told_to_nobody(zone, slot, tone, scale, monkeypatch):
    monkeypatch.setattr("companion.simulation.stage.ARM_TONE", (tone, tone))
    monkeypatch.setattr("companion.simulation.stage.LIFTED_SCALE", scale)
    if scale > 1:
        monkeypatch.setattr("companion.simulation.camera.sighted.CLOTH", (0.95, 1.0))
    scene = Scene("3.1 4.1 11.1 12.1")
    scene.script.hover(1, zone, slot, 25.0, showing="10.r1")
    scene.lay(1, "3.1 4.1 7.1", "seat1.catch")
    scene.watch(4)
    scene.match.finish()
    told = msgspec.json.encode(scene.match.ledger.entries).decode() + repr(scene.prompts)
    assert "10.r1" not in told and "quanto.card.rainbow" not in told
    assert scene.scores == (3, 0)


def test_missing_cards_lead_to_finished_and_a_count_of_the_piles(tmp_path):
    (tmp_path / "deck.toml").write_text(
        "hand = 1\ndisplay = 2\njokers = 0\ncards = [{ number = 7, plain = 4 }]"
    )
    scene = Scene("7.1 7.2", deck_file=tmp_path / "deck.toml")
    scene.lay(1, "7.1 7.2 7.3", "seat1.catch")
    assert scene.watch(32)["finished"].best_guess == "finish"
    scene.match.act("finish", {})
    scene.watch(1)
    scene.match.act("count", {"seat1": ["1"], "seat2": ["2"]})
    assert (scene.scores, scene.match.ledger.winners, scene.watch(1)) == ((1, 2), (2,), {})


def test_a_card_entered_by_hand_stands_for_the_copy_on_the_table():
    scene = Scene("3.1 4.1 11.1 12.1")
    scene.lay(1, "9.5", "display", 4)
    scene.watch()
    scene.match.undo()
    scene.match.enter("discard", {"card": ["9"]})
    scene.lay(2, "9.5 9.1", "seat2.catch")
    assert scene.watch(8) == {}
    assert scene.scores == (0, 2)


def test_it_resumes_though_a_capture_was_made_meanwhile():
    scene = with_a_quanto_of_nine()
    scene.watch()
    scene.lay(2, "11.1 11.2", "seat2.catch")
    scene.lay(2, "8.1", "display", 2)
    scene.match, scene.seen_s = Match(scene.match.header, scene.match.ledger.entries), scene.script.now_s
    scene.script.wait(2)
    scene.lay(1, "5.1 4.1 9.1", "seat1.catch")
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((3, 2), [])


@pytest.mark.parametrize(("players", "habit"), [(2, ""), (4, ""), (6, ""), (3, "pile")])
def test_sloppy_bots_are_followed_and_no_card_is_logged_before_it_is_laid(players, habit):
    script = write_script(
        set_up("quanto", players, {"partners": players == 4}), players, habit=habit, edition=1
    )
    stage = Stage(script, players)
    match = trial.play(stage, trial.by_geometry(stage, players), 4.0, players)
    assert (match.ledger.scores, trial.score(script, match).false_fouls) == (script.scores, 0)
    laid_s = {card: gesture.start_s for gesture in reversed(script.gestures) for card in gesture.puts}
    for entry in match.ledger.entries:
        move = entry.move or {}
        cards = {move.get("card", "unseen"), *move.get("cards", ()), *move.get("taken", ())}
        assert all(laid_s[card] <= entry.at_ms / 1000 for card in cards if not card.endswith("unseen")), entry
