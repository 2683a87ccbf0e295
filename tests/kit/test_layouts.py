"""The mats' geometry, with a piece in every slot."""

from itertools import combinations

import pytest

from companion.games.mats import LANDSCAPE, PORTRAIT, TAG_MM, outline
from companion.games.shelf import GAME_IDS, find_game
from companion.table.layout import TABLE_MM, Rect

LAYOUTS = {game: find_game(game).layouts[0] for game in GAME_IDS}
PLAYERS = {game: find_game(game).players for game in GAME_IDS}
MATS = [pytest.param(layout, mat, id=mat.id) for layout in LAYOUTS.values() for mat in layout.mats]
SPARE_MM = 1.5


def square(x, y, side):
    return Rect(x - side / 2, y - side / 2, side, side)


def overlap(a, b):
    across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
    down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
    return min(across, down) > 1e-6


def within(inner, outer):
    corners = (inner.x, inner.y), (inner.x + inner.width, inner.y + inner.height)
    return all(outer.distance_to(*corner) < 1e-6 for corner in corners)


def shape_in(layout, zone, slot):
    if zone.name.endswith(".points"):
        return layout.shapes["bomb" if slot == len(zone.slots) - 1 else "chip"]
    if zone.name.endswith(".quanto"):
        return layout.shapes["card" if slot else "tile"]
    if zone.name.rpartition(".")[2] in ("talers", "deck", "bank"):
        return layout.back
    return layout.shapes[zone.kinds[0]]


def filled(layout, mat):
    return [
        (zone, slot, shape_in(layout, zone, slot), centre)
        for zone in mat.zones
        for slot, centre in enumerate(zone.slots)
    ]


@pytest.mark.parametrize(("layout", "mat"), MATS)
def test_every_tag_shows_when_every_slot_is_filled(layout, mat):
    for (zone, _, shape, (x, y)), (other, _, upper, centre) in combinations(filled(layout, mat), 2):
        tag = square(x + shape.code_x_mm, y + shape.code_y_mm, TAG_MM + 2 * SPARE_MM)
        assert not overlap(tag, outline(upper, centre)), (zone.name, other.name)
        if other is not zone:
            assert not overlap(outline(shape, (x, y)), outline(upper, centre)), (zone.name, other.name)


@pytest.mark.parametrize(("layout", "mat"), MATS)
def test_a_mat_tag_is_covered_by_its_own_slot_alone(layout, mat):
    assert sum(tag.empty is None for tag in mat.tags) >= 3
    for tag in mat.tags:
        footprint = square(*tag.centre, TAG_MM)
        covering = {
            (zone.name, slot): outline(shape, centre)
            for zone, slot, shape, centre in filled(layout, mat)
            if overlap(footprint, outline(shape, centre))
        }
        assert list(covering) == ([tag.empty] if tag.empty else []), tag.id
        assert all(within(footprint, piece) for piece in covering.values())


@pytest.mark.parametrize(("layout", "mat"), MATS)
def test_zones_pieces_and_tags_lie_apart_on_the_sheet(layout, mat):
    assert mat.size_mm in (LANDSCAPE, PORTRAIT)
    sheet = Rect(0, 0, *mat.size_mm)
    for boxes in ([zone.box for zone in mat.zones], [square(*tag.centre, TAG_MM) for tag in mat.tags]):
        assert all(within(box, sheet) for box in boxes)
        assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    for zone, _, shape, centre in filled(layout, mat):
        assert zone.box.distance_to(*centre) == 0
        assert within(outline(shape, centre), sheet)


@pytest.mark.parametrize(("game", "players"), [(game, n) for game in GAME_IDS for n in PLAYERS[game]])
def test_the_arrangement_fits_the_table(game, players):
    layout = LAYOUTS[game]
    places = layout.arrangement(players)
    needed = [mat for mat in layout.mats if (mat.seat or 0) <= players]
    assert set(places) == {mat.id for mat in needed}
    boxes = []
    for mat in needed:
        x, y, turned_deg = places[mat.id]
        width, height = mat.size_mm[::-1] if turned_deg % 180 else mat.size_mm
        boxes.append(Rect(x - width / 2, y - height / 2, width, height))
    assert all(within(box, Rect(0, 0, *TABLE_MM)) for box in boxes)
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
