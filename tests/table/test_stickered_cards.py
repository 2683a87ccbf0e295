"""Labels lie where people stuck them, on cards of any size."""

from dataclasses import replace
from random import Random

import pytest

from companion.games.shelf import find_game, set_up
from companion.kit.catalogue import tag_names, tag_texts
from companion.simulation.script import Put, Script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, through_pixels
from companion.table.evidence import SECOND, Sighting
from companion.table.pieces import BACK
from companion.table.table import Table
from companion.table.twins import centre_px
from tests.table.watching import faces
from vision.reading import Tag


@pytest.mark.parametrize(("wider_mm", "has_moved"), [(0, False), (7, False), (25, True)])
def test_a_wide_card_lies_still_when_its_other_label_is_the_one_that_is_read(wider_mm, has_moved):
    game, laid_out = find_game("quanto"), {"7.1": Put("7.1", "display", 1)}
    script = Script(set_up("quanto", 2).with_stickers(), Random(1), laid_out=laid_out)
    stage = Stage(script, arms=False)
    reading = by_geometry(stage, flawless=True)(stage.at(0), 0)
    first_text, second_text = tag_texts("quanto")["7.1"]
    (first,) = (tag for tag in reading.tags if tag.text == first_text)
    mats = tuple(tag for tag in reading.tags if tag.text not in (first_text, second_text))
    shape, corners = script.layout.shapes["card"], [complex(*corner) for corner in first.corners]
    outwards = (corners[0] - corners[1]) * wider_mm / shape.code_mm
    opposite = (2 * complex(*centre_px(first, shape)) - corner + outwards for corner in corners)
    second = Tag(second_text, tuple((point.real, point.imag) for point in opposite), first.white)
    table = Table(script.layout, game.every_piece, tag_names("quanto", 2), 2)
    for frame in range(20):
        tags = (*mats, first if frame < 10 else second)
        zone = table.see(Sighting(frame * SECOND // 4, replace(reading, tags=tags))).zones["display"]
    assert [placed.face.id for placed in zone.pieces] == ["7.1"]
    assert (zone.changed_ns > SECOND) == has_moved


def test_stickered_cards_and_their_bare_deck_are_followed_through_pixels():
    fan = {f"mean.{n + 1}": Put(f"mean.{n + 1}", "seat1.field1", n) for n in range(3)}
    laid_out = {**fan, "sour.1": Put("sour.1", "offer", 0), "sour.2": Put(BACK, "deck", 0)}
    script = Script(set_up("bohnanza", 2).with_stickers(), Random(1), now_s=1.0, laid_out=laid_out)
    script.carry(1, {"sour.1": Put("sour.1", "seat1.field1", 3)})
    stage = Stage(script)
    camera = through_pixels(stage, 3)
    table = Table(script.layout, find_game("bohnanza").every_piece, tag_names("bohnanza", 2), 2)
    for frame in range(int(4 * script.now_s) + 8):
        evidence = table.see(Sighting(frame * SECOND // 4, camera(stage.at(frame / 4), frame / 4)))
    zones = ("seat1.field1", "offer", "deck", "discard")
    assert [faces(evidence, zone) for zone in zones] == [[*fan, "sour.1"], [], [BACK], []]


def test_a_bare_pile_shifts_when_a_card_is_added_and_not_when_a_hand_passes():
    script = Script(set_up("quanto", 2).with_stickers(), Random(1), now_s=3.0)
    script.laid_out["7.1"] = Put(BACK, "seat1.score")
    script.hover(1, "seat1.score", 0, 0.5)
    script.wait(2)
    passed_s = script.now_s
    script.carry(1, {"7.2": Put(BACK, "seat1.score", 0, (3.0, 2.0))})
    stage = Stage(script)
    camera = by_geometry(stage, flawless=True)
    table = Table(script.layout, find_game("quanto").every_piece, tag_names("quanto", 2), 2)
    shifts_s = set()
    for frame in range(int(8 * script.now_s) + 12):
        evidence = table.see(Sighting(frame * SECOND // 8, camera(stage.at(frame / 8), frame / 8)))
        shifts_s |= {top.nudged_ns / SECOND for top in evidence.zones["seat1.score"].pieces if top.shifted}
    assert len(shifts_s) == 1
    assert min(shifts_s) > passed_s
