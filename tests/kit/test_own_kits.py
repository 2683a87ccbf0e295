"""What people who add a game can put into a kit, and what is refused."""

import io
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PIL import Image, UnidentifiedImageError

from companion.errors import CompanionError
from companion.games import shelf
from companion.games.drawing.art import art_of
from companion.games.drawing.marks import Path, Png
from companion.games.drawing.outlines import box
from companion.games.mats import LANDSCAPE, corners, empty_tag, mat
from companion.games.shelf import find_game, set_up
from companion.kit import editions, pictures
from companion.kit.pdf import write_pdf
from companion.kit.printing import make_kit
from companion.table.layout import Rect, Zone
from companion.wording import Words
from tests.kit.raster import page_pixels


def png(mode="LA", file_format="PNG"):
    """Black at the top left, and transparent elsewhere."""
    picture, file = Image.new("LA", (40, 40)), io.BytesIO()
    picture.paste((0, 255), (0, 0, 20, 20))
    (picture if mode == "LA" else picture.convert("RGBA").convert(mode)).save(file, file_format)
    return file.getvalue()


def test_one_mat_with_the_zones_of_two_seats_has_tags_for_each():
    zones = [Zone(f"seat{n}.path", Rect(0, 90 * n, 99, 70), ((50, 90 * n),), ("card",)) for n in (1, 2)]
    shared = mat("pond.middle", LANDSCAPE, corners(LANDSCAPE), zones, map(empty_tag, zones))
    assert [tag.id for tag in shared.tags if tag.empty] == [
        f"pond.middle.seat{n}.path.empty0" for n in (1, 2)
    ]


@pytest.mark.parametrize("use", [make_kit, lambda setup: editions.tagged_layouts(setup.game)])
def test_a_game_with_a_tag_twice_is_neither_printed_nor_watched(monkeypatch, use):
    game = find_game("quanto")
    first, second, *others = game.layout.mats
    mats = (first, replace(second, tags=(*second.tags, first.tags[0])), *others)
    monkeypatch.setattr(
        editions, "find_game", lambda _: replace(game, layout=replace(game.layout, mats=mats))
    )
    editions.check_tags.cache_clear()
    with pytest.raises(CompanionError, match=f"{first.tags[0].id} twice"):
        use(set_up("quanto"))


@pytest.mark.parametrize("mode", ["LA", "RGBA", "P"])
def test_a_png_is_printed_upright_and_transparent(mode):
    drawing = Path(box(0, 0, 40, 40), "#808080"), Png(png(mode), 10, 10, 20, 20)
    pixels = page_pixels(write_pdf([((40, 40), drawing)], "", Words()), 1, px_per_mm=2)
    assert [pixels[y, x] // 10 for y in (30, 50) for x in (30, 50)] == [0, 12, 12, 12]


def test_a_png_reaches_the_phones(monkeypatch):
    art = replace(art_of("quanto"), picture=lambda _setup, _face: (Png(png(), -20, -20, 40, 40),))
    monkeypatch.setattr(pictures, "art_of", lambda _: art)
    (image,) = ElementTree.fromstring(pictures.face_svg(set_up("quanto"), "1.1")).findall(".//{*}image")
    assert b64decode(image.attrib["href"].partition(",")[2]) == png()


def test_a_file_that_is_no_png_is_refused():
    with pytest.raises(UnidentifiedImageError):
        Png(png("RGB", "JPEG"), 0, 0, 1, 1)


def test_a_game_for_one_number_of_players_names_no_range(monkeypatch):
    game = replace(find_game("quanto"), players=range(3, 4))
    monkeypatch.setattr(shelf, "find_game", lambda _: game)
    with pytest.raises(CompanionError, match="is for 3 players, not 2"):
        set_up("quanto", 2)
