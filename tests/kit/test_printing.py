"""Whole kits and reprints, checked in the rasterised PDF."""

import math
from collections import Counter
from functools import cache

import numpy as np
import pypdfium2
import pytest

from companion.errors import CompanionError
from companion.games.mats import TAG_MM
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.catalogue import CAMERA_TEST, tag_names, tags_by_name
from companion.kit.cutouts import cut_out
from companion.kit.printing import camera_test, make_kit, reprint
from companion.table.pieces import BACK
from tests.kit.raster import PX_PER_MM, codes, crop, page_pixels, page_text, square, texts
from tests.kit.test_layouts import shape_in
from vision.tag import tag_modules

KITS = {
    "bubble-bomb": ("bubble-bomb", {}, "letter", "de"),
    "bohnanza": ("bohnanza", {"level": 3, "third-field": True}, "a4", "de"),
    "classic": ("bohnanza", {"deck": "classic"}, "letter", "en"),
    "quanto": ("quanto", {}, "a4", "en"),
}


@cache
def kit_of(name):
    game, options, paper, language = KITS[name]
    return make_kit(set_up(game, options=options), paper, language, edition=1)


@cache
def pixels_of(name, page):
    return page_pixels(kit_of(name).pdf, page)


@pytest.fixture(scope="module", autouse=True)
def _forget_pages():
    yield
    pixels_of.cache_clear()


def faces_of(manifest):
    faces = [face for piece in manifest["pieces"] for face in piece["faces"]]
    return [*faces, manifest["back"]] if manifest["back"] else faces


@pytest.mark.parametrize("name", KITS)
def test_every_face_has_its_own_code_where_the_manifest_says(name):
    faces = faces_of(kit_of(name).manifest)
    assert len({face["tag"] for face in faces}) == len(faces)
    for face in faces:
        (code,) = codes(crop(pixels_of(name, face["page"]), face["qr_box_mm"], 1.6))
        # The reader guesses the corner without a finder pattern, and its own angle depends on that one.
        left, right = corners = code.position.bottom_left, code.position.top_right
        turned = round(math.degrees(math.atan2(right.y - left.y, right.x - left.x)) + 45) % 360
        assert (code.text, turned) == (face["tag"], face["turned"])
        edges_mm = sorted(at / PX_PER_MM - 1.6 for corner in corners for at in (corner.x, corner.y))
        assert edges_mm == pytest.approx([0, 0, 18.9, 18.9], abs=0.45)


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("bubble-bomb", {"chip": 56, "bomb": 9}),
        ("bohnanza", {"card": 115, "marker": 5}),
        ("classic", {"card": 104, "marker": 5}),
        ("quanto", {"card": 110, "tile": 8}),
    ],
)
def test_a_kit_holds_the_games_pieces(name, kinds):
    manifest = kit_of(name).manifest
    assert Counter(piece["kind"] for piece in manifest["pieces"]) == kinds
    assert (manifest["back"] is None) == ("card" not in kinds)


@pytest.mark.parametrize("name", GAME_IDS)
def test_mats_have_their_tags_and_blank_paper_where_pieces_tags_will_lie(name):
    layout = find_game(name).layouts[0]
    for printed, mat in zip(kit_of(name).manifest["mats"], layout.mats, strict=True):
        pixels = crop(pixels_of(name, printed["page"]), printed["box_mm"]).copy()
        for tag in mat.tags:
            footprint = crop(pixels, square(*tag.centre, TAG_MM))
            assert texts(footprint) == [tags_by_name(name, 1)[tag.id]]
            footprint[:] = 255
        for zone in mat.zones:
            slots = np.array(printed["zones"][zone.name]["slots_mm"]) - printed["box_mm"][:2]
            assert slots == pytest.approx(np.array(zone.slots), abs=0.011)
            for slot, (x, y) in enumerate(zone.slots):
                shape = shape_in(layout, zone, slot)
                paper = crop(pixels, square(x + shape.code_x_mm, y + shape.code_y_mm, 26))
                assert np.percentile(paper, 2) >= 0.92 * 255, (mat.id, zone.name)


@pytest.mark.parametrize("name", KITS)
def test_nothing_is_printed_in_a_home_printers_margins(name):
    margin = 6 * PX_PER_MM
    for page in range(1, kit_of(name).pages + 1):
        pixels = pixels_of(name, page).copy()
        pixels[margin:-margin, margin:-margin] = 255
        assert pixels.min() == 255, page


@pytest.mark.parametrize("name", ["classic", "quanto"])
def test_every_card_has_a_back_behind_it_that_may_drift_3_mm(name):
    manifest = kit_of(name).manifest
    for face in (piece["faces"][0] for piece in manifest["pieces"] if piece["kind"] == "card"):
        assert face["page"] % 2 == 1
        reverse = np.fliplr(pixels_of(name, face["page"] + 1))
        safe = crop(reverse, face["box_mm"], -3)
        assert texts(np.fliplr(safe)) == [manifest["back"]["tag"]]
        assert (safe < 200).sum() == (crop(reverse, face["box_mm"], 3) < 200).sum()


def test_the_two_sides_of_a_piece_meet_at_a_fold():
    for piece in kit_of("bubble-bomb").manifest["pieces"]:
        front, reverse = piece["faces"]
        x, y, width, height = front["box_mm"]
        assert reverse["box_mm"] == pytest.approx([x, y - height, width, height])
        assert (reverse["page"], reverse["turned"]) == (front["page"], 180)


@pytest.mark.parametrize(("paper", "size_mm"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_every_page_is_of_the_chosen_paper(paper, size_mm):
    for page in pypdfium2.PdfDocument(make_kit(set_up("quanto", 2), paper, edition=1).pdf):
        assert sorted(side * 25.4 / 72 for side in page.get_size()) == pytest.approx(size_mm, abs=0.01)


@pytest.mark.parametrize(("name", "word"), [("bohnanza", "inoffiziell"), ("quanto", "unofficial")])
def test_the_first_sheet_has_the_camera_test_and_says_that_the_kit_is_unofficial(name, word):
    assert sorted(texts(pixels_of(name, 1))) == sorted(tag_names(CAMERA_TEST, 1))
    assert word in page_text(kit_of(name).pdf, 1)
    mats = [mat["page"] for mat in kit_of(name).manifest["mats"]]
    assert f"{mats[0]}–{mats[-1]}:" in page_text(kit_of(name).pdf, 1)


def test_the_scale_bar_is_100_mm_long():
    dark = page_pixels(camera_test(edition=1), 1) < 160
    edges = np.flatnonzero(np.diff(dark.ravel()))
    assert (edges[1::2] - edges[::2]).max() / PX_PER_MM == pytest.approx(100, abs=0.5)


def test_the_camera_test_is_one_sheet_of_five_tags():
    pdf = camera_test("letter", "de", edition=1)
    assert len(pypdfium2.PdfDocument(pdf)) == 1
    assert sorted(texts(page_pixels(pdf, 1))) == sorted(tag_names(CAMERA_TEST, 1))


def test_level_1_for_three_has_one_deck_three_sheets_of_talers_and_three_seats():
    kit = make_kit(set_up("bohnanza", 3, {"level": 1}), edition=1)
    assert {piece["faces"][0]["shows"]["deck"] for piece in kit.manifest["pieces"]} == {"single"}
    assert len(kit.manifest["mats"]) == 7
    talers = page_pixels(kit.pdf, kit.manifest["mats"][0]["page"] - 1)
    cells = [(17 + 44 * column, 22.5 + 63 * row, 44, 63) for row in range(4) for column in range(4)]
    assert [texts(crop(talers, cell)) for cell in cells] == [[kit.manifest["back"]["tag"]]] * 16
    assert kit.pages == 2 + 8 + 3 + 7


def test_a_reprint_holds_only_the_lost_pieces_with_their_old_tags():
    kit = reprint(set_up("bubble-bomb"), ["chip7b", " Chip7", "seat2"], edition=1)
    (piece,) = kit.manifest["pieces"]
    old = next(piece for piece in kit_of("bubble-bomb").manifest["pieces"] if piece["id"] == "chip7")
    assert sorted(texts(page_pixels(kit.pdf, 1))) == sorted(face["tag"] for face in old["faces"])
    assert (piece["id"], kit.pages, kit.manifest["mats"][0]["id"]) == ("chip7", 2, "bubble-bomb.seat2")


def test_a_reprinted_card_has_its_back():
    kit = reprint(set_up("quanto"), ["7.r1"], edition=1)
    assert [texts(page_pixels(kit.pdf, page)) for page in (1, 2)] == [
        [tags_by_name("quanto", 1)[name]] for name in ("7.r1", BACK)
    ]


@pytest.mark.parametrize(
    ("names", "message"), [(["chip99"], "chip99"), ([BACK], "back"), ([], "300"), (["chip1"] * 301, "300")]
)
def test_a_bad_reprint_is_refused(names, message):
    with pytest.raises(CompanionError, match=message):
        reprint(set_up("bubble-bomb"), names, edition=1)


def test_an_unknown_paper_is_refused():
    with pytest.raises(CompanionError, match="a3"):
        camera_test("a3", edition=1)


@pytest.mark.parametrize("name", ["chip3a", "chip3b", "bomb9b"])
def test_a_cut_out_is_upright_with_its_tag_where_the_layout_says(name):
    px_per_mm = 10
    shape = find_game("bubble-bomb").layouts[0].shapes[name[:4]]
    picture = cut_out(set_up("bubble-bomb", 2), px_per_mm, edition=1)[name]
    assert picture.shape == (shape.height_mm * px_per_mm, shape.width_mm * px_per_mm)
    centre = shape.width_mm / 2 + shape.code_x_mm, shape.height_mm / 2 + shape.code_y_mm
    tag = crop(picture, square(*centre, TAG_MM), px_per_mm=px_per_mm)
    expected = tag_modules(tags_by_name("bubble-bomb", 1)[name])
    # Two of a module's nine pixels from either corner: it may be out by no more than 0.2 mm.
    for inset in (2, 6):
        assert np.array_equal(tag[inset::9, inset::9] < 128, expected)


def test_cut_outs_in_colour_are_rgb():
    pictures = cut_out(set_up("bubble-bomb", 2), 2, colour=True, edition=1)
    assert tuple(pictures["chip1a"][32, 38]) == (0xFF, 0x6F, 0xB5)
    assert pictures["bubble-bomb.seat2"].shape == (392, 532, 3)
    assert "bubble-bomb.seat3" not in pictures
