"""The clues that the turn referee works from, in short scenes with arms."""

from companion.simulation import trial
from companion.simulation.script import Put
from companion.simulation.stage import Stage
from companion.table.history import History
from companion.table.pieces import BACK
from tests.builtin.quanto.scenes import Scene


def history_of(scene, *kinds, one_way=(), longest_absence_s=30):
    scene.script.wait(2)
    stage, history = Stage(scene.script), History(lambda kind, _zone: kind in kinds)
    history.one_way, history.longest_absence_ns = one_way, longest_absence_s * 1e9
    for sighting in trial.events(stage, trial.by_geometry(stage, flawless=True), 8.0):
        history.follow(scene.match.table.see(sighting))
    return history


def clues_of(scene, *kinds):
    """Those after the set-up."""
    return [clue for clue in history_of(scene, *kinds).clues if clue.latest_ns > 1e9]


def test_a_card_that_is_carried_leaves_one_zone_and_comes_to_another():
    scene = Scene("3.1 4.1")
    scene.lay(2, "4.1", "seat2.catch")
    clues = clues_of(scene, "came", "left")
    assert [(c.kind, c.piece, c.zone) for c in clues] == [
        ("left", "4.1", "display"),
        ("came", "4.1", "seat2.catch"),
    ]


def test_a_card_that_is_put_back_leaves_no_clue():
    scene = Scene("3.1 4.1")
    scene.lay(2, "4.1", "seat2.catch", then_s=3)
    scene.lay(2, "4.1", "display", 1)
    assert clues_of(scene, "came", "left") == []


def test_a_card_that_comes_round_to_a_one_way_zone_is_laid_anew():
    scene = Scene("3.1 4.1")
    scene.lay(2, "4.1", "seat2.catch", then_s=3)
    scene.lay(2, "4.1", "display", 1)
    last = history_of(scene, "came", "left", one_way=("display",)).clues[-1]
    assert (last.kind, last.piece, last.zone, last.earliest_ns > 3e9) == ("came", "4.1", "display", True)


def test_a_card_that_comes_back_after_play_went_on_there_is_laid_anew():
    scene = Scene("3.1 4.1")
    scene.script.carry(2, {"4.1": None})
    scene.script.wait(10)
    scene.lay(1, "5.1", "display", 2)
    scene.lay(2, "4.1", "display", 1)
    clues = [(clue.kind, clue.piece) for clue in clues_of(scene, "came", "left")]
    assert clues == [("left", "4.1"), ("came", "5.1"), ("came", "4.1")]


def test_cards_that_went_together_are_put_back_though_one_of_them_was_lost_on_the_way():
    scene = Scene("3.1 4.1")
    scene.lay(2, "3.1 4.1", "seat2.catch")
    scene.script.carry(2, {"3.1": None})
    scene.script.wait(10)
    scene.lay(2, "3.1", "display", 0)
    scene.lay(2, "4.1", "display", 1)
    clues = history_of(scene, "came", "left").clues
    assert {clue.piece for clue in clues if clue.latest_ns > 1e9} == {"3.1"}


def test_an_arm_tells_whose_hand_shows_a_card():
    scene = Scene("3.1 4.1")
    scene.script.hover(2, "display", 3, 1.5, showing="5.1")
    assert [(clue.piece, clue.seats) for clue in clues_of(scene, "shown")[:1]] == [("5.1", {2})]


def test_an_arm_tells_whose_card_it_lays():
    scene = Scene("3.1 4.1")
    scene.lay(1, "5.1", "display", 2)
    scene.lay(2, "6.1", "display", 3)
    assert [(clue.piece, clue.seats) for clue in clues_of(scene, "came")] == [("5.1", {1}), ("6.1", {2})]


def test_a_face_down_pile_is_nudged_when_a_card_is_added():
    scene = Scene("3.1 4.1")
    for card in ("3.1", "4.1"):
        scene.script.carry(1, {card: Put(BACK, "seat1.score", off_mm=(0, 3.0 * (card == "4.1")))})
        scene.script.wait(2)
    assert [clue.zone for clue in clues_of(scene, "nudged")] == ["seat1.score"] * 2


def test_an_arm_is_its_owners_on_the_way_home_too():
    scene = Scene("3.1 4.1", players=4)
    for seat, card in ((1, "3.1"), (3, "4.1")):
        scene.lay(seat, card, f"seat{seat}.catch", then_s=2)
    assert [(clue.piece, clue.seats) for clue in clues_of(scene, "came")] == [("3.1", {1}), ("4.1", {3})]


def test_it_tells_whether_a_hand_came_from_the_deck():
    scene = Scene("3.1")
    for turn, card in enumerate(("4.1", "5.1", "6.1")):
        deck = Put(BACK, "deck", off_mm=(3.0 * (turn % 2), 0))
        scene.script.carry(1, {"deck": deck})
        scene.lay(1, card, "display", turn + 1, then_s=4)
    scene.lay(2, "7.1", "display", 4)
    history = history_of(scene, "came", "nudged")
    laid = [clue for clue in history.clues if clue.kind == "came"][-2:]
    assert [(clue.piece, history.came_by("deck", clue)) for clue in laid] == [("6.1", True), ("7.1", False)]
    assert history.came_by("seat1.score", laid[0]) is None


def test_a_long_pause_does_not_keep_a_card_from_being_put_back():
    scene = Scene("3.1 4.1")
    scene.lay(2, "4.1", "seat2.catch", then_s=20)
    scene.lay(2, "4.1", "display", 1)
    history = history_of(scene, "came", "left", longest_absence_s=10)
    assert [clue for clue in history.clues if clue.latest_ns > 1e9] == []


def test_a_card_that_is_taken_back_and_played_after_another_comes_at_the_later_time():
    scene = Scene("3.1")
    scene.lay(1, "4.1", "display", 1)
    scene.script.carry(2, {"4.1": None})
    scene.lay(1, "5.1", "display", 2, then_s=2)
    scene.lay(1, "4.1", "display", 3)
    assert [clue.piece for clue in clues_of(scene, "came", "left")] == ["5.1", "4.1"]


def test_a_covered_card_has_not_outlasted_what_happened_before_it_was_found_gone():
    scene = Scene("3.1 4.1")
    scene.lay(1, "5.1", "display", 0, then_s=2)
    scene.lay(1, "6.1", "display", 3, then_s=2)
    scene.lay(2, "3.1 4.1", "seat2.catch")
    history = history_of(scene, "came", "left")
    (meanwhile,) = history.clues.about("6.1", "came")
    assert [history.outlasts(card, "display", meanwhile) for card in ("3.1", "4.1")] == [False, True]


def test_a_card_that_is_taken_and_put_back_stays_before_the_one_laid_after_it():
    scene = Scene("3.1")
    scene.lay(1, "4.1", "display", 1)
    scene.lay(1, "5.1", "display", 2)
    scene.script.carry(1, {"4.1": None})
    scene.lay(1, "4.1", "display", 3)
    first, second = clues_of(scene, "came", "left")
    assert (first.piece, first.precedes(second)) == ("4.1", True)
