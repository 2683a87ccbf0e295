"""The starter kits, measured on the rendered PDF."""

from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.printing import make_kit
from tests.kit.raster import crop, page_pixels, page_text, texts

KITS = [(game, *way) for game in GAME_IDS for way in ((2, "letter", "en"), (3, "a4", "de"))]
# A printer's 300 dots an inch, and anything that is not quite white.
PRINTER_SCALE, INKED_BELOW = 300 / 72, 250
PX_PER_MM = 8


@cache
def starter(game, players=2, paper="a4", language="en"):
    return make_kit(set_up(game, players, {"starter": True}), paper, language)


def faces_of(manifest):
    return [face for piece in manifest["pieces"] for face in piece["faces"]]


def tags_of(face):
    return [tag["tag"] for tag in face["tags"]]


@pytest.mark.parametrize(("game", "players", "paper", "language"), KITS)
def test_it_is_a_few_one_sided_sheets_with_little_ink(game, players, paper, language):
    kit = starter(game, players, paper, language)
    inked = []
    for page in pypdfium2.PdfDocument(kit.pdf):
        pixels = page.render(PRINTER_SCALE).to_numpy()[..., :3]
        inked.append(1 - np.mean(cv2.inRange(pixels, (INKED_BELOW,) * 3, (255,) * 3)) / 255)
    assert len(inked) == kit.manifest["sheets"] <= 6
    assert np.mean(inked) <= 0.15


@pytest.mark.parametrize(("game", "players", "paper", "language"), KITS)
def test_straight_cuts_part_every_piece_and_the_first_page_counts_them(game, players, paper, language):
    kit, pages = starter(game, players, paper, language), {}
    for piece in kit.manifest["pieces"]:
        boxes = np.array([face["box_mm"] for face in piece["faces"]])
        outline = *boxes[:, :2].min(axis=0), *(boxes[:, :2] + boxes[:, 2:]).max(axis=0)
        pages.setdefault(piece["faces"][0]["page"], []).append(np.round(outline, 1))
    sizes = [np.array(page.get_size()) * 25.4 / 72 for page in pypdfium2.PdfDocument(kit.pdf)]
    cuts = sum(cuts_for(boxes, (0, 0, *sizes[page - 1])) for page, boxes in pages.items())
    assert cuts == kit.manifest["cuts"] <= 60
    assert f" {cuts} " in page_text(kit.pdf, 1)


def cuts_for(boxes, paper):
    """Cuts from edge to edge, each through one layer of paper, until every box is a piece of its own."""
    if not boxes or (len(boxes) == 1 and tuple(boxes[0]) == paper):
        return 0
    rim = [min(box[side] for box in boxes) for side in (0, 1)], [max(b[s] for b in boxes) for s in (2, 3)]
    lines = [(axis, corner[axis]) for corner in rim for axis in (0, 1)]
    for axis, at in (*lines, *((axis, box[axis]) for axis in (1, 0) for box in boxes)):
        if paper[axis] < at < paper[axis + 2] and not any(box[axis] < at < box[axis + 2] for box in boxes):
            first, second = list(paper), list(paper)
            first[axis + 2] = second[axis] = at
            before, after = [b for b in boxes if b[axis] < at], [b for b in boxes if b[axis] >= at]
            return 1 + cuts_for(before, tuple(first)) + cuts_for(after, tuple(second))
    raise AssertionError(f"No straight cut parts {boxes}.")


@pytest.mark.parametrize("game", GAME_IDS)
def test_in_grey_it_shows_the_full_kits_tags(game):
    kit, full = starter(game, 3), make_kit(set_up(game, 3)).manifest
    full_tags = {face["id"]: tags_of(face) for face in faces_of(full)}
    pages = [page_pixels(kit.pdf, page, PX_PER_MM) for page in range(1, kit.manifest["pages"] + 1)]
    for face in faces_of(kit.manifest):
        boxes = (tag["qr_box_mm"] for tag in face["tags"])
        read = [text for box in boxes for text in texts(crop(pages[face["page"] - 1], box, 0.6, PX_PER_MM))]
        assert read == tags_of(face) == full_tags[face["id"]]


@pytest.mark.parametrize("game", GAME_IDS)
def test_pieces_that_differ_in_play_differ_in_black_and_white(game):
    """With no grey levels at all, so neither colour nor shade can be what tells them apart."""
    kit, looks = starter(game), {}
    pages = [page_pixels(kit.pdf, page) for page in (1, 2)]
    for piece in kit.manifest["pieces"]:
        for side, face in enumerate(piece["faces"]):
            page = pages[face["page"] - 1]
            for tag in face["tags"]:
                crop(page, tag["qr_box_mm"], 2.0)[:] = 255
            ink = np.rot90(crop(page, face["box_mm"], -1.0), 2 * side) < 230
            shows = piece["kind"], tuple(face["shows"].items())
            looks[shows] = cv2.resize(ink.astype(np.float32), (22, 30), interpolation=cv2.INTER_AREA)
    for one, look in looks.items():
        alike = [other for other, seen in looks.items() if (abs(look - seen) > 0.4).sum() < 10]
        assert alike == [one]


@pytest.mark.parametrize("game", GAME_IDS)
def test_the_manifest_lists_just_the_pieces_of_the_game_that_it_names(game):
    manifest = starter(game).manifest
    setup = set_up(game, 2, manifest["options"])
    assert setup.is_starter
    assert [piece["id"] for piece in manifest["pieces"]] == [p.id for p in find_game(game).pieces(setup)]
    assert manifest["back"] is None


def test_the_game_that_is_quickest_to_make_comes_first():
    minutes = [starter(game).manifest["minutes"] for game in GAME_IDS]
    assert minutes == sorted(minutes)


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_fourth_player_is_refused(game):
    with pytest.raises(CompanionError, match="at most 3 players"):
        set_up(game, 4, {"starter": True})
