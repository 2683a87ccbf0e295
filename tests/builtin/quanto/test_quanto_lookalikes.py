"""Things on the table that look like another move than the one that was made."""

import pytest

from companion.simulation import trial
from companion.simulation.script import Gesture, Put
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Sighting
from companion.table.pieces import BACK
from tests.builtin.quanto.scenes import Scene, with_a_quanto_of_nine


@pytest.mark.parametrize(
    ("card", "taken", "within_s"), [("2.1", "11.1 12.1", 5), ("2.1", "4.1 5.1", 14), ("3.1", "4.1 5.1", 4)]
)
def test_a_wrong_capture_whose_card_lay_in_the_display_first(card, taken, within_s):
    scene = Scene("4.1 5.1 11.1 12.1")
    scene.lay(1, card, "display", 4)
    scene.lay(1, f"{taken} {card}", "seat1.catch", then_s=0)
    assert scene.watch(within_s)["wrong-sum"].seat == 1


@pytest.mark.parametrize(("first", "rest"), [("4.1 5.1 2.1", "11.2"), ("11.1 2.1", "9.1 11.2")])
def test_a_discarded_two_that_is_taken_slowly_is_no_foul(first, rest):
    scene = Scene("4.1 5.1 9.1 11.1" if "11.1" in first else "4.1 5.1 10.1 12.1")
    scene.lay(1, "2.1", "display", 4)
    scene.lay(1, first, "seat1.catch", then_s=8)
    scene.lay(1, rest, "seat1.catch", len(first.split()))
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((len(f"{first} {rest}".split()), 0), [])


def test_a_card_shown_over_the_catch_is_not_under_the_cards_laid_there_next():
    scene = Scene("4.1 5.1 11.1 12.1")
    scene.script.hover(1, "seat1.catch", 1, 3.0, showing="8.r1")
    scene.lay(1, "11.1 5.1 3.2", "seat1.catch")
    assert scene.watch(4)["wrong-sum"].seat == 1
    assert "8.r1" not in repr(scene.match.ledger.entries)


def test_a_card_that_passes_over_the_quanto_does_not_extend_it():
    scene = with_a_quanto_of_nine()
    scene.lay(2, "7.1", "display", 4)
    scene.lay(1, "2.1 7.1", "seat1.catch")
    scene.script.hover(1, "seat1.quanto", 4, 2.0, showing="9.2")
    scene.lay(1, "9.2", "seat1.catch", 2)
    scene.watch(4)
    assert (scene.scores, scene.logged("foul")) == ((3, 0), [])


def test_a_face_down_payment_shows_that_a_one_was_no_refill():
    scene = Scene("3.1 7.1 11.1 12.1")
    scene.lay(1, "7.1 7.2", "seat1.catch", then_s=6)
    scene.lay(2, "1.1", "display", 1)
    scene.script.carry(1, {"7.2": Put(BACK, "seat2.score")})
    scene.lay(1, "9.1", "display", 4)
    scene.watch(4)
    assert scene.scores == (1, 1)


@pytest.mark.parametrize(
    ("dealt", "refill", "quanto", "display"),
    [
        ("8.1 8.2", "7.1", "tile.8 8.1 8.2 7.1 1.1", ""),
        ("7.1 7.2", "6.1", "tile.7 1.r1 6.1 7.1 7.2", "7.r1"),
    ],
)
def test_a_discard_that_is_guessed_to_bridge_missed_turns_is_marked(dealt, refill, quanto, display):
    scene = Scene(f"9.1 {dealt} 10.1")
    later = {"seat1.quanto": "tile.12 1.2 10.1 2.1 11.1", "seat2.quanto": quanto, "display": display}
    later["seat1.score"] = "9.1 9.2"
    script = scene.script
    for photo in ({"seat1.catch": "9.1 9.2"}, {"display": refill}, later):
        script.wait(10)
        puts = {card: Put(card, zone, i) for zone in photo for i, card in enumerate(photo[zone].split())}
        script.gestures.append(Gesture(1, script.now_s - 0.02, script.now_s - 0.01, puts))
    script.wait(20)
    stage = Stage(script, arms=False)
    camera = trial.by_geometry(stage, flawless=True)
    for at_s in (0, 1, 10, 20, 30, 40, 50):
        scene.match.see(Sighting(at_s * SECOND, camera(stage.at(at_s), at_s)))
    scene.match.finish()
    moves = [done.entry for done in scene.match.ledger.standing]
    assert all(entry.unchecked for entry in moves if entry.code == "discard")
    assert any(entry.unchecked for entry in moves)
    assert [entry.unchecked for entry in moves if entry.code == "capture"] == [False]


def test_a_played_card_that_lies_through_a_long_pause_still_captures():
    scene = Scene("4.1 5.1 11.1 12.1")
    scene.lay(1, "9.1", "display", 4, then_s=25)
    scene.script.hover(2, "seat2.catch", 1, 0.6, showing="10.1")
    scene.script.carry(1, dict.fromkeys(("4.1", "5.1", "9.1"), Put(BACK, "seat1.score")))
    scene.lay(1, "6.1 7.1", "display")
    scene.watch(3)
    assert scene.scores == (3, 0)


@pytest.mark.parametrize(("scooped", "scores"), [("7.1 7.2", (0, 2)), ("7.1 8.1 9.1 7.2", (0, 0))])
def test_the_last_capture_is_told_from_tidying_up(scooped, scores, tmp_path):
    """The neighbour's hand does it, which speaks for tidying up."""
    numbers = "{ number = 7, plain = 2 }, { number = 8, plain = 1 }, { number = 9, plain = 1 }"
    (tmp_path / "deck.toml").write_text(f"hand = 1\ndisplay = 2\njokers = 0\ncards = [{numbers}]")
    scene = Scene("7.1 8.1", deck_file=tmp_path / "deck.toml")
    scene.lay(1, "9.1", "display", 2)
    scene.lay(2, "7.2", "display", 3)
    scene.script.carry(1, {card: Put(card, "seat2.score") for card in reversed(scooped.split())})
    scene.watch(9)
    assert (scene.scores, scene.logged("foul")) == (scores, [])
