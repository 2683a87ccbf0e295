"""The drawings themselves, on paper and on phones."""

import gzip
import re
from importlib.resources import files
from itertools import combinations
from xml.etree import ElementTree

import cv2
import msgspec
import numpy as np
import pytest
from reportlab.pdfbase import pdfmetrics

from companion.builtin.bubble_bomb.rules.pieces import CHIPS, SYMBOLS
from companion.errors import CompanionError
from companion.games.drawing.art import art_of, shape_of
from companion.games.drawing.marks import Group
from companion.games.mats import TAG_MM, outline
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.cutouts import cut_out
from companion.kit.pdf import write_pdf
from companion.kit.pictures import face_svg
from companion.table.pieces import BACK_FACE
from companion.wording import LANGUAGES, Words
from tests.kit.raster import PX_PER_MM, crop, page_pixels, square


def different_faces(game_id):
    game = find_game(game_id)
    faces = {(face.kind, *face.shows.items()): face for piece in game.every_piece for face in piece.faces}
    return [*faces.values(), *([BACK_FACE] if game.layouts[0].back else [])]


def drawn(drawing, size_mm, origin, language="de"):
    return page_pixels(write_pdf([(size_mm, (Group(drawing, *origin),))], "", Words(language)), 1)


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_faces_art_stays_on_the_piece_and_clear_of_its_tag(game):
    setup = set_up(game)
    for face in different_faces(game):
        shape = shape_of(setup, face, 1)
        pixels = drawn(art_of(game, 1).face(setup, face), (80, 80), (40, 40))
        assert crop(pixels, square(40 + shape.code_x_mm, 40 + shape.code_y_mm, TAG_MM), -0.2).min() > 250, (
            face
        )
        assert (pixels < 250).sum() == (crop(pixels, outline(shape, (40, 40))) < 250).sum() > 2000, face


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAME_IDS)
def test_no_word_or_picture_on_a_mat_runs_into_a_tag(game, language):
    for mat in (mat for mat in find_game(game).layouts[0].mats if mat.seat in (None, 1)):
        pixels = drawn(art_of(game, 1).mat(mat), mat.size_mm, (0, 0), language)
        for tag in mat.tags:
            assert crop(pixels, square(*tag.centre, TAG_MM), -0.2).min() > 0.92 * 255, tag.id


def chips_showing(**shown):
    pictures = cut_out(set_up("bubble-bomb", 2), PX_PER_MM, colour=True, edition=1)
    fronts = [chip.faces[0] for chip in CHIPS[:49]]
    return [pictures[face.id][: 28 * PX_PER_MM] for face in fronts if shown.items() <= face.shows.items()]


def test_every_symbol_is_18_mm_or_more():
    chips = chips_showing(colour="black")
    assert len(chips) == len(SYMBOLS)
    for chip in chips:
        *_, stats, _ = cv2.connectedComponentsWithStats((chip.max(axis=2) < 100).astype(np.uint8))
        solid = [row for row in stats[1:] if row[cv2.CC_STAT_WIDTH] < 25 * PX_PER_MM]
        _, _, width, height, _ = max(solid, key=lambda row: row[cv2.CC_STAT_AREA])
        assert min(width, height) >= 18 * PX_PER_MM


def test_colours_differ_in_pattern_without_their_hue():
    margins = [
        cv2.cvtColor(chip, cv2.COLOR_RGB2GRAY)[40:110, 15:36].ravel()
        for chip in chips_showing(symbol="circle")
    ]
    assert len(margins) == 7
    for one, other in combinations(margins, 2):
        assert abs(np.corrcoef(one, other)[0, 1]) < 0.5


@pytest.mark.parametrize("game", GAME_IDS)
def test_faces_for_phones_are_small_self_contained_and_all_different(game):
    setup = set_up(game)
    pictures = [face_svg(setup, face.id) for face in different_faces(game)]
    assert len(set(pictures)) == len(pictures)
    for svg in pictures:
        assert len(gzip.compress(svg.encode())) < 2500
        elements = list(ElementTree.fromstring(svg).iter())
        kinds = {element.tag.partition("}")[2] for element in elements}
        assert kinds <= {"svg", "defs", "g", "use", "path", "clipPath"}
        assert set(re.findall(r"#(k\w+)", svg)) <= {element.get("id") for element in elements}
        # A shared part that used itself once made digits vanish.
        for part in (element for element in elements if element.get("id")):
            assert f"#{part.get('id')}" not in {inner.get("href") for inner in part.iter()}


def test_an_unknown_face_is_refused():
    with pytest.raises(CompanionError, match="chip1a"):
        face_svg(set_up("quanto"), "chip1a")


@pytest.mark.parametrize(("pays", "beans", "coins"), [([5], 5, 1), ([3], 3, 1), ([2, 6], 8, 3)])
def test_a_beanometer_shows_as_many_beans_and_talers_as_the_deck_list_says(pays, beans, coins):
    setup = set_up("bohnanza")
    single = {**setup.data["single"], "mean": {"copies": 20, "pays": pays}}
    setup = msgspec.structs.replace(setup, data={**setup.data, "single": single})
    strip = crop(cut_out(setup, 10, colour=True, edition=1)["mean.1"], (32, 21, 9.6, 38.6), px_per_mm=10)
    for colour, count in (((0x9A, 0x62, 0xD6), beans), ((0xFF, 0xD2, 0x3F), coins)):
        *_, stats, _ = cv2.connectedComponentsWithStats((strip == colour).all(axis=2).astype(np.uint8))
        assert (stats[1:, cv2.CC_STAT_AREA] > 100).sum() == count


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_font_has_every_letter_of_the_kits_sentences(language):
    text = (files("companion.wording") / language / "kit.po").read_text(encoding="utf-8")
    assert {ord(letter) for letter in text} - {10} <= set(pdfmetrics.getFont("Vera").face.charToGlyph)
