"""The second edition's kits, checked in the rasterised PDF."""

import io
import json
from functools import cache
from itertools import combinations
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from companion.builtin.bohnanza.rules.variant import variant_of
from companion.cli import companion
from companion.errors import CompanionError
from companion.games.mats import LANDSCAPE, SMALL_TAG_MM
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.catalogue import CAMERA_TEST, tag_names, tags_by_name
from companion.kit.cutouts import Cutouts, rasterise
from companion.kit.phone_stand import cheek
from companion.kit.printing import camera_test, make_kit, phone_stand, reprint
from companion.kit.rules_sheet import rules_sheets
from companion.kit.sheets import PAPERS
from companion.service.api.printing import print_order
from companion.table.layout import TABLE_MM, Rect
from companion.table.pieces import BACK
from companion.wording import Words
from tests.kit.raster import crop, page_pixels, page_text, square, texts
from tests.kit.test_layouts import PLAYERS, overlap, within
from tests.vision.scenes import read
from web.records import KitOrder

FINE_PX_PER_MM = 8
KITS = {
    "bubble-bomb": ("bubble-bomb", 2, {}, "letter", "de"),
    "bohnanza": ("bohnanza", 3, {"level": 1}, "a4", "en"),
    "quanto": ("quanto", 2, {}, "a4", "de"),
}


@cache
def kit_of(name):
    game, players, options, paper, language = KITS[name]
    return make_kit(set_up(game, players, options), paper, language, edition=2)


def all_text(kit, pages):
    return " ".join(word for page in pages for word in page_text(kit.pdf, page).split())


@pytest.mark.parametrize("name", KITS)
def test_every_tag_is_where_the_manifest_says_and_nothing_is_in_the_margins(name):
    kit, margin = kit_of(name), 6 * FINE_PX_PER_MM
    faces = [face for piece in kit.manifest["pieces"] for face in piece["faces"]]
    assert len({tag["tag"] for face in faces for tag in face["tags"]}) == sum(len(f["tags"]) for f in faces)
    for piece in kit.manifest["pieces"]:
        assert {len(face["tags"]) for face in piece["faces"]} == {2 if piece["kind"] == "card" else 1}
    for page in range(1, kit.pages + 1):
        pixels = page_pixels(kit.pdf, page, FINE_PX_PER_MM)
        for tag in (tag for face in faces if face["page"] == page for tag in face["tags"]):
            assert tag["qr_box_mm"][2:] == [12.6, 12.6]
            assert texts(crop(pixels, tag["qr_box_mm"], 1.1, FINE_PX_PER_MM)) == [tag["tag"]]
        pixels[margin:-margin, margin:-margin] = 255
        assert pixels.min() == 255, page


@pytest.mark.parametrize(("name", "face"), [("bohnanza", "mean.1"), ("quanto", "7.r1"), ("quanto", BACK)])
def test_a_card_is_the_same_either_way_up_but_for_its_codes_and_id(name, face):
    card = Cutouts(kit_of(name), 4)[face]
    assert card.shape == (63 * 4, 44 * 4)
    differs = cv2.absdiff(card, cv2.rotate(card, cv2.ROTATE_180)) > 80
    assert differs.mean() < 0.06


@pytest.mark.parametrize(
    "shown", [np.s_[:, :60], np.s_[:, -60:], np.s_[:60], np.s_[-60:]], ids=["left", "right", "top", "foot"]
)
@pytest.mark.parametrize(("name", "face"), [("bohnanza", "mean.1"), ("quanto", "7.r1")])
def test_20_mm_of_any_edge_of_a_card_are_enough(name, face, shown):
    card = Cutouts(kit_of(name), 3)[face]
    covered = np.full_like(card, 60)
    covered[shown] = card[shown]
    (tag,) = read(np.pad(covered, 40, constant_values=100)).tags
    assert tag.text in {each["tag"] for each in faces_by_id(name)[face]["tags"]}


def faces_by_id(name):
    return {face["id"]: face for piece in kit_of(name).manifest["pieces"] for face in piece["faces"]}


@pytest.mark.parametrize("axis", [0, 1], ids=["long edge", "short edge"])
def test_every_card_has_a_back_behind_it_on_whichever_edge_the_sheet_is_flipped(axis):
    kit = reprint(set_up("quanto"), [f"{number}.1" for number in range(1, 8)], edition=2)
    reverse = np.flip(page_pixels(kit.pdf, 2, FINE_PX_PER_MM), axis)
    for piece in kit.manifest["pieces"]:
        safe = np.flip(crop(reverse, piece["faces"][0]["box_mm"], -3, FINE_PX_PER_MM), axis)
        assert sorted(texts(safe)) == sorted(tag["tag"] for tag in kit.manifest["back"]["tags"])


@pytest.mark.parametrize(
    ("paper", "first_mm", "pitch_mm", "grid"),
    [("a4", (28.5, 46.5), (51, 51), (4, 5)), ("letter", (41.275, 40.64), (66.675, 66.04), (3, 4))],
)
def test_discs_lie_on_the_label_sheets_centres(paper, first_mm, pitch_mm, grid):
    kit = reprint(set_up("bubble-bomb"), [f"chip{n}" for n in range(1, 11)], paper, round_labels=True)
    boxes = np.array([f["box_mm"] for p in kit.manifest["pieces"] for f in p["faces"] if f["page"] == 1])
    labels = [(column, row) for row in range(grid[1]) for column in range(grid[0])]
    assert boxes[:, :2] + 25 == pytest.approx(np.array(labels) * pitch_mm + first_mm, abs=0.02)


@pytest.mark.parametrize("name", KITS)
def test_a_seat_has_one_mat_with_its_tags_whole(name):
    kit, (game, players, options, *_) = kit_of(name), KITS[name]
    mats = {mat.id: mat for mat in find_game(game).layout_for(set_up(game, players, options), 2).mats}
    assert sorted(filter(None, (mats[mat["id"]].seat for mat in kit.manifest["mats"]))) == [
        *range(1, players + 1)
    ]
    for printed in kit.manifest["mats"]:
        (pixels,) = rasterise(kit.pdf, printed["page"], [printed["box_mm"]], FINE_PX_PER_MM, colour=False)
        for tag in mats[printed["id"]].tags:
            footprint = crop(pixels, square(*tag.centre, SMALL_TAG_MM), px_per_mm=FINE_PX_PER_MM)
            assert texts(footprint) == [tags_by_name(game, 2)[tag.id]]


@pytest.mark.parametrize(("game", "players"), [(game, n) for game in GAME_IDS for n in PLAYERS[game]])
def test_whole_sheets_of_either_paper_fit_the_table(game, players):
    for layout in (layout for layout in find_game(game).layouts if layout.edition == 2):
        # Five seats of two sheets each fit only when they are trimmed, as their first page says.
        trimmed = layout.mats[0].boxed and (game, players) == ("bohnanza", 5)
        sheets, size_mm = [], LANDSCAPE if trimmed else (297, 215.9)
        for x, y, turned_deg in layout.arrangement(players).values():
            width, height = size_mm[::-1] if turned_deg % 180 else size_mm
            sheets.append(Rect(x - width / 2, y - height / 2, width, height))
        assert all(within(sheet, Rect(0, 0, *TABLE_MM)) for sheet in sheets)
        assert not any(overlap(a, b) for a, b in combinations(sheets, 2))


def test_the_first_page_says_sheets_paper_and_minutes():
    kit = kit_of("bohnanza")
    assert (kit.manifest["sheets"], kit.manifest["paper"]) == (12, {"plain": 6, "card": 6})
    text = all_text(kit, [1])
    assert "6 sheets of plain paper and 6 sheets of card, all A4" in text
    assert f"With 122 straight cuts, it takes about {kit.manifest['minutes']} minutes" in text


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("every_level", [False, True])
def test_a_kit_for_two_has_the_talers_for_its_longest_game(level, every_level):
    kit = make_kit(set_up("bohnanza", 2, {"level": level}), whole=every_level)
    longest = set_up("bohnanza", 2, {"level": level, "passes": 3})
    beans = variant_of(longest).beans.values()
    earned = 3 * sum(max(b.copies // n * t for t, n in enumerate(b.pays, 1) if n) for b in beans)
    printed = sum(
        texts(page_pixels(kit.pdf, page, FINE_PX_PER_MM)).count(kit.manifest["back"]["tag"])
        for page in range(kit.manifest["back"]["page"] - 1, kit.manifest["mats"][0]["page"])
    )
    played_with = len(find_game("bohnanza").pieces(longest))
    idle = sum(piece["kind"] == "card" for piece in kit.manifest["pieces"]) - played_with
    # A Taler card has the back on both sides.
    assert (printed - played_with - idle) // 2 + idle >= earned > 18


@pytest.mark.parametrize("low_ink", [False, True])
def test_a_square_chip_has_its_other_side_behind_it_when_flipped_on_the_long_edge(low_ink):
    kit = reprint(set_up("bubble-bomb"), [f"chip{number}" for number in range(1, 8)], low_ink=low_ink)
    reverse = np.fliplr(page_pixels(kit.pdf, 2, FINE_PX_PER_MM))
    for front, back in (piece["faces"] for piece in kit.manifest["pieces"]):
        assert texts(np.fliplr(crop(reverse, front["box_mm"], -2, FINE_PX_PER_MM))) == [back["tag"]]


@pytest.mark.parametrize("game", ["bubble-bomb", "bohnanza", "quanto"])
def test_low_ink_keeps_the_tags_and_saves_a_third_of_the_ink(game):
    setup = set_up(game, 2)
    lost = [piece.id for piece in find_game(game).pieces(setup)[::8]]
    full, lean = reprint(setup, lost), reprint(setup, lost, low_ink=True)
    assert lean.manifest["pieces"] == full.manifest["pieces"]
    read, ink = [], []
    for kit in (full, lean):
        pages = [page_pixels(kit.pdf, page, FINE_PX_PER_MM) for page in range(1, kit.pages + 1)]
        read.append([sorted(texts(page)) for page in pages])
        ink.append(sum((255 - page).mean() for page in pages))
    assert read[0] == read[1]
    assert ink[1] < ink[0] * 2 / 3


def test_the_stand_tilts_the_phone_as_the_side_view_needs():
    top, notch, lip, _ = (complex(*spot) for spot in cheek())
    assert np.angle(top - notch, deg=True) == pytest.approx(180 - 50)
    assert np.angle((top - notch) / (lip - notch), deg=True) == pytest.approx(90)
    assert "cereal box" in page_text(phone_stand(), 1).replace("\r\n", " ")


def test_the_rules_have_four_chapters_and_the_end_for_fewer_players():
    text = all_text(make_kit(set_up("bubble-bomb", 4), edition=2), [2])
    assert all(chapter in text for chapter in ("Setting up", "How to play", "For example", "The end"))
    assert "The end, with 2–3 players The first to 9 points wins." in text
    assert "Das Ende mit" not in all_text(kit_of("bubble-bomb"), [2])


def test_the_rules_pass_over_numbers_of_players_that_a_game_does_not_allow():
    setup = set_up("bohnanza", 3, {"deck": "classic"})
    assert rules_sheets(setup, setup, PAPERS["a4"], Words())


def test_the_camera_test_has_both_sizes_of_tag():
    both = sorted([*tag_names(CAMERA_TEST, 1), *tag_names(CAMERA_TEST, 2)])
    assert len(both) == 10
    for pdf in (camera_test(edition=2), kit_of("quanto").pdf):
        assert sorted(texts(page_pixels(pdf, 1, FINE_PX_PER_MM))) == both


@pytest.mark.parametrize("edition", [1, 2])
def test_talers_and_mats_can_be_reprinted_with_a_scale_bar(edition):
    mat = {1: "garden2", 2: "seat2"}[edition]
    kit = reprint(set_up("bohnanza"), [BACK, mat], edition=edition)
    (printed,) = kit.manifest["mats"]
    assert printed["id"] == {1: "bohnanza.garden2", 2: "bohnanza.short2"}[edition]
    assert all("100 mm" in all_text(kit, [page]) for page in (kit.manifest["back"]["page"], printed["page"]))


def test_a_starter_kit_reprints_only_its_own_pieces():
    with pytest.raises(CompanionError, match="not in the starter kit"):
        reprint(set_up("bohnanza", 2, {"starter": True}), [find_game("bohnanza").every_piece[-1].id])


def test_all_levels_include_the_classic_deck():
    kit = make_kit(set_up("bohnanza", 3), edition=2, every_step=True)
    decks = {piece["faces"][0]["shows"].get("deck") for piece in kit.manifest["pieces"]}
    assert decks == {"single", "double", "classic", None}


def test_pictures_for_a_print_service_have_3_mm_of_bleed(tmp_path):
    order = ["print", "quanto", "--edition", "2", "--only", "7.r1,tile.9", "--images", str(tmp_path / "new")]
    assert CliRunner().invoke(companion, order).exit_code == 0
    sizes_mm = {path.name: Image.open(path).size for path in (tmp_path / "new").iterdir()}
    assert {name: [round(side * 25.4 / 300) for side in size] for name, size in sizes_mm.items()} == {
        "7.r1.png": [50, 69],
        "back.png": [50, 69],
        "tile.9.png": [56, 56],
    }
    packed = print_order(KitOrder("quanto", faces=("7.r1",), edition=2, images=True), set_up("quanto"), "en")
    assert ZipFile(io.BytesIO(packed.data)).read("7.r1.png") == (tmp_path / "new" / "7.r1.png").read_bytes()


def test_a_scan_recognises_the_edition_and_lists_a_card_once_under_its_first_tag(tmp_path):
    pictures = Cutouts(kit_of("quanto"), 2)
    photo = np.pad(pictures["quanto.seat1"], 50, constant_values=90)
    photo[51:177, 54:142] = np.rot90(pictures["7.r1"], 2)
    cv2.imwrite(str(tmp_path / "table.png"), photo)
    found = json.loads(CliRunner().invoke(companion, ["scan", str(tmp_path / "table.png"), "--json"]).stdout)
    assert [(piece["tag"], piece["edition"], piece["zone"]) for piece in found["pieces"]] == [
        (faces_by_id("quanto")["7.r1"]["tag"], 2, "seat1.catch")
    ]
