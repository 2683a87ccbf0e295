"""Captures that go face down onto the pile, and the count at the end of such a game."""

import msgspec
import pytest

from companion.match.doubts import doubts_about_the_score
from companion.referee.turns.chances import FITTED
from companion.simulation.script import Put
from companion.table.pieces import BACK
from companion.wording import Words
from tests.builtin.quanto.scenes import Scene, scoop, with_a_quanto_of_nine


def everything_told(scene):
    entries = msgspec.json.encode(scene.match.ledger.entries).decode()
    return entries + " ".join(Words()(prompt.text) for prompt in scene.prompts)


def test_a_shown_card_that_fits_is_counted_and_not_named():
    scene = Scene("3.1 5.1 9.1 12.1")
    scoop(scene, 1, "3.1 5.1", "8.4")
    scene.watch(6)
    assert (scene.scores, scene.logged("foul")) == ((3, 0), [])
    assert "8.4" not in everything_told(scene)


def test_a_shown_card_that_does_not_fit_is_a_foul_and_its_number_stays_secret():
    scene = Scene("3.1 5.1 9.1 12.1")
    scoop(scene, 1, "3.1 5.1", "7.4")
    foul = scene.watch(6)["wrong-sum"]
    assert (Words()(foul.text), foul.seat) == ("The card that was played cannot take 3 + 5.", 1)
    scene.match.act(foul.actions[0].id, {})
    assert scene.scores == (3, 0)
    assert "7.4" not in everything_told(scene)
    assert "7.unseen" not in everything_told(scene)


@pytest.mark.parametrize("wait_s", [1.8, 4.0])
def test_a_card_that_was_shown_a_while_before_is_not_held_against_anybody(wait_s):
    scene = Scene("3.1 5.1 9.1 12.1")
    scene.script.hover(1, "display", 1, 0.6, showing="7.4")
    scene.script.wait(wait_s)
    scoop(scene, 1, "3.1 5.1", "")
    scene.watch(6)
    assert (scene.scores, scene.logged("foul")) == ((3, 0), [])


@pytest.mark.parametrize(("first", "scores"), [("", (0, 3)), ("2.r1", (3, 0))], ids=["discard", "refill"])
def test_a_card_that_only_showed_in_the_display_is_taken_with_the_rest(first, scores):
    scene = Scene("6.1 9.1 11.1 12.1")
    if first:
        scene.lay(1, first, "display", 4)
    scene.script.hover(1, "display", 3, 0.1, showing="4.1")
    scoop(scene, 1 if first else 2, "6.1", "10.1")
    scene.watch(9)
    assert (scene.scores, scene.logged("foul")) == (scores, [])


def test_two_players_captures_are_not_called_as_one_wrong_sum():
    scene = Scene("9.1 2.1 8.1 12.1 3.1")
    scoop(scene, 1, "9.1", "7.4")
    scene.script.wait(1)
    scoop(scene, 2, "8.1", "")
    scene.watch(7)
    assert scene.logged("foul") == []


def test_nobody_is_out_of_turn_while_a_discard_may_lie_under_its_players_hand():
    scene = Scene("5.1 9.1 12.1 11.1", 3)
    scene.lay(1, "8.1", "display", 4)
    scene.lay(2, "10.1", "display", 5)
    scene.lay(3, "6.1", "display", 6)
    scene.lay(1, "9.1 9.2", "seat1.catch")
    now_s = scene.script.now_s
    scene.script.hover(2, "display", 1, 20.0, showing="7.4")
    scene.script.now_s = now_s + 2
    scene.lay(3, "12.1 12.2", "seat3.catch")
    scene.watch(8)
    assert scene.logged("foul") == []


def test_an_opponents_quanto_may_not_be_scooped_up_with_any_card():
    scene = with_a_quanto_of_nine()
    scene.script.wait(8)
    scoop(scene, 2, "5.1 4.1", "9.4", over="seat1.quanto")
    scene.script.carry(2, {"tile.9": Put("tile.9", "tiles", 4)})
    assert (scene.watch(6)["bank-opponent"].seat, scene.scores) == (2, (0, 0))


@pytest.fixture
def ended(tmp_path, monkeypatch):
    """Seat 1 has taken two 7s with a card that nobody saw, and seat 2 has discarded the last card.

    Here that alone puts its score in doubt, whatever weight was fitted.
    """
    monkeypatch.setitem(FITTED["wrong_score"], "unchecked_points", 5.0)
    scene = with_sevens(tmp_path, hand=1, plain=4)
    scoop(scene, 1, "7.1 7.2", "")
    scene.script.wait(2)
    scene.lay(2, "7.4", "display")
    return scene


def test_the_last_count_waits_in_case_there_is_one_more_move(ended):
    assert (ended.watch(2), ended.match.ledger.winners) == ({}, (1,))
    assert ended.watch(7).keys() == {"check-scores", "spread-out"}


@pytest.mark.parametrize(("cards", "scores"), [("7.1 7.2 7.3", (3, 0)), ("7.1 7.2", (2, 0))])
def test_a_pile_that_is_spread_out_is_counted(ended, cards, scores):
    ended.watch(9)
    ended.script.carry(1, {"7.1": None, "7.2": None})
    ended.script.wait(4)
    ended.lay(1, cards, "seat1.catch")
    assert (ended.watch(6), ended.scores) == ({}, scores)


def test_tidying_up_is_no_count(ended):
    ended.watch(9)
    ended.lay(1, "7.4", "seat1.score")
    assert "spread-out" in ended.watch(30)
    assert ended.scores == (3, 0)


@pytest.mark.parametrize(
    ("zone", "rest_s", "counted"), [("display", 0.5, True), ("reveal", 0.5, True), ("display", 6.5, False)]
)
def test_a_scoop_straight_after_the_last_card_has_the_scores_counted(zone, rest_s, counted, tmp_path):
    """It does not add up, so it is either a last foul or tidying up."""
    numbers = ", ".join(f"{{ number = {number}, plain = 2 }}" for number in (7, 8, 12))
    (tmp_path / "deck.toml").write_text(f"hand = 1\ndisplay = 3\njokers = 0\ncards = [{numbers}]")
    scene = Scene("7.1 8.1 12.1", deck_file=tmp_path / "deck.toml")
    scene.script.laid_out["pile"] = Put(BACK, "seat1.score")
    scene.lay(1, "7.1 7.2", "seat1.catch")
    scene.lay(1, "12.2", "display", 0)
    scene.lay(2, "8.2", zone, 2 + (zone == "display"), then_s=rest_s)
    scoop(scene, 1, "12.1 8.2", "")
    scene.watch(30)
    scene.match.finish()
    assert (bool(doubts_about_the_score(scene.match)), scene.logged("foul")) == (counted, [])


def test_the_last_capture_stands_though_tidying_up_brings_its_cards_back_to_the_display(tmp_path):
    numbers = ", ".join(f"{{ number = {number}, plain = 2 }}" for number in (5, 7, 12))
    (tmp_path / "deck.toml").write_text(f"hand = 1\ndisplay = 3\njokers = 0\ncards = [{numbers}]")
    scene = Scene("5.1 7.1 12.1", deck_file=tmp_path / "deck.toml")
    scene.lay(1, "12.1 12.2", "seat1.catch")
    scene.lay(1, "5.2", "display", 2)
    scoop(scene, 2, "5.1 7.1", "")
    scene.script.wait(10)
    scene.script.carry(1, {"5.2": None})
    scene.lay(1, "5.1 7.1 7.2", "display", 3)
    scene.watch(30)
    assert scene.scores == (2, 3)


def test_nothing_goes_to_a_pile_whose_top_card_stays_the_same():
    """Seat 1 takes 12, 11 and 1 under the arm of seat 2, who refills. It is not a 12 for each."""
    scene = Scene("10.1 12.1 11.1 1.1")
    scene.lay(1, "6.1", "display", 4)
    scene.lay(2, "10.1 10.2", "seat2.score")
    scene.lay(1, "6.1 6.2", "seat1.score")
    scene.lay(1, "7.1", "display")
    scene.lay(2, "8.1", "display", 4, then_s=3)
    start_s, refills = scene.script.now_s, {"5.1": Put("5.1", "display", 1), "9.1": Put("9.1", "display", 2)}
    scene.script.carry(2, {"1.1": None} | refills)
    scene.script.now_s = start_s
    scene.lay(1, "12.2", "seat1.score")
    scene.watch(12)
    assert scene.scores == (6, 2)
    stories, rules = scene.match.referee.search.stories, scene.match.ledger.rules
    assert {rules.scores(story.state)[1] for story in stories} == {2}


def with_sevens(folder, hand, plain):
    (folder / "deck.toml").write_text(
        f"hand = {hand}\ndisplay = 2\njokers = 0\ncards = [{{ number = 7, plain = {plain} }}]"
    )
    return Scene("7.1 7.2", deck_file=folder / "deck.toml")


def test_a_plain_capture_with_an_unseen_card_leaves_the_score_sure(tmp_path):
    scene = with_sevens(tmp_path, hand=1, plain=4)
    scoop(scene, 1, "7.1 7.2", "")
    scene.script.wait(2)
    scene.lay(2, "7.4", "display")
    scene.watch(12)
    scene.match.finish()
    assert (scene.scores, doubts_about_the_score(scene.match)) == ((3, 0), [])


def test_a_card_from_a_hand_after_the_last_one_puts_the_scores_in_doubt(tmp_path):
    (tmp_path / "deck.toml").write_text(
        "hand = 1\ndisplay = 2\njokers = 0\ncards = [{ number = 7, plain = 3 }, { number = 9, plain = 1 }]"
    )
    scene = Scene("7.1 7.2", deck_file=tmp_path / "deck.toml")
    scoop(scene, 1, "7.1 7.2", "")
    scene.script.wait(3)
    scene.lay(2, "9.1", "display", then_s=3)
    scene.lay(1, "7.3", "display", 2)
    scene.watch(12)
    scene.match.finish()
    assert scene.match.outlook().doubted_seats == (1, 2)


def test_a_break_with_cards_in_hand_is_a_question_only_when_the_recording_ends_there(tmp_path):
    scene = with_sevens(tmp_path, hand=3, plain=8)
    scene.lay(1, "7.1 7.2 7.3", "seat1.catch")
    assert (scene.watch(40)["finished"].kind, scene.logged("question")) == ("step", [])
    scene.match.finish()
    assert scene.logged("question") == ["finished"]
