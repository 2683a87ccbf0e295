"""Two things that happen one after the other, and together look like somebody's foul."""

import pytest

from companion.simulation.script import Put
from companion.table.pieces import BACK
from tests.builtin.quanto.scenes import Scene, scoop, with_a_quanto_of_nine


def accused(scene):
    return [(entry.code, entry.seat) for entry in scene.match.ledger.entries if entry.kind == "foul"]


@pytest.mark.parametrize("face_down", [True, False], ids=["face down", "face up"])
def test_a_quanto_that_the_next_seat_takes_is_not_held_against_the_seat_that_just_captured(face_down):
    """Nobody refills in between."""
    scene = with_a_quanto_of_nine(4)
    scene.script.laid_out |= {f"pile{seat}": Put(BACK, f"seat{seat}.score") for seat in (2, 3)}
    scene.script.wait(8)
    if face_down:
        scoop(scene, 2, "6.1", "6.2")
    else:
        scene.lay(2, "6.1 6.2", "seat2.catch", then_s=0)
    scene.script.wait(1.5)
    scoop(scene, 3, "5.1 4.1", "9.4", over="seat1.quanto")
    scene.script.carry(3, {"tile.9": Put("tile.9", "tiles", 4)})
    scene.watch(8)
    assert [seat for _, seat in accused(scene) if seat != 3] == []


def test_a_card_that_is_moved_along_the_display_after_a_capture_does_not_spoil_its_sum():
    scene = Scene("12.1 10.1 7.1 9.1")
    scene.script.hover(1, "display", 1, 0.6, showing="10.2")
    scene.lay(1, "10.1", "seat1.score", then_s=0.3)
    scene.script.carry(1, {"12.1": None})
    scene.script.wait(1)
    scene.lay(1, "5.1", "display", 1)
    scene.watch(8)
    assert accused(scene) == []


def test_a_two_that_only_showed_is_taken_by_its_players_second_card():
    scene = Scene("9.1 11.1 7.1 12.1")
    scene.script.hover(1, "display", 3, 0.1, showing="2.1")
    scoop(scene, 1, "9.1 11.1", "11.2")
    scene.watch(9)
    assert (scene.scores, accused(scene)) == ((4, 0), [])
