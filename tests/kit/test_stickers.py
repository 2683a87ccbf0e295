"""Labels for the boxed games, and the mats for their cards."""

from itertools import combinations

import pytest

from companion.errors import CompanionError
from companion.games.boxed import LARGEST_CARD
from companion.games.mats import DISC, SMALL_TAG_MM, outline
from companion.games.shelf import find_game, set_up
from companion.kit.catalogue import tag_texts
from companion.kit.printing import make_kit, reprint
from companion.table.layout import Rect
from tests.kit.raster import crop, page_pixels, page_text, texts
from tests.kit.test_layouts import overlap, square

PX_PER_MM = 8
BOXED = {
    mat.id: mat
    for game in ("bohnanza", "quanto")
    for layout in find_game(game).layouts
    for mat in layout.mats
    if mat.boxed and mat.seat in (None, 1)
}
# The first label's corner, a label's size, and the pitch, from the templates of gLabels 3.4.1.
SHEETS = {
    "a4": ((4.75, 10.7), (38.1, 21.2), (40.6, 21.2)),
    "letter": ((12.7, 12.7), (38.1, 25.4), (38.1, 25.4)),
}


@pytest.mark.parametrize(("game", "paper"), [("bohnanza", "a4"), ("quanto", "letter"), ("bubble-bomb", "a4")])
def test_each_tag_of_the_full_kit_lies_whole_on_a_label_that_names_its_piece(game, paper):
    setup = set_up(game, 2)
    kit = make_kit(setup.with_stickers(), paper)
    assert kit.manifest["back"] is None
    assert [piece["id"] for piece in kit.manifest["pieces"]] == [p.id for p in find_game(game).pieces(setup)]
    first, size, pitch = SHEETS[paper]
    faces = [face for piece in kit.manifest["pieces"] for face in piece["faces"]]
    for page in {face["page"] for face in faces}:
        pixels, words = page_pixels(kit.pdf, page, PX_PER_MM), page_text(kit.pdf, page).split()
        for face in (face for face in faces if face["page"] == page):
            assert words.count(face["id"]) >= len(face["tags"])
            for tag, text in zip(face["tags"], tag_texts(game)[face["id"]], strict=True):
                corner = (
                    a + (at - a) // p * p for at, a, p in zip(tag["qr_box_mm"][:2], first, pitch, strict=True)
                )
                assert texts(crop(pixels, (*corner, *size), -0.5, PX_PER_MM)) == [text]


@pytest.mark.parametrize("mat", BOXED.values(), ids=BOXED)
def test_the_largest_cards_fit_their_places_and_leave_three_tags_free(mat):
    lying = [
        (zone, outline(DISC if "card" not in zone.kinds[: 1 + bool(slot)] else LARGEST_CARD, centre))
        for zone in mat.zones
        for slot, centre in enumerate(zone.slots)
    ]
    assert not any(overlap(a, b) for (one, a), (other, b) in combinations(lying, 2) if one is not other)
    anchors = [square(*tag.centre, SMALL_TAG_MM) for tag in mat.tags if not tag.empty]
    assert len(anchors) >= 3
    assert not any(overlap(anchor, Rect(*piece)) for anchor in anchors for _, piece in lying)


def test_a_lost_label_can_be_printed_again():
    kit = reprint(set_up("quanto", 2).with_stickers(), ["7.r1", "seat2"])
    assert sorted(texts(page_pixels(kit.pdf, 1, PX_PER_MM))) == sorted(tag_texts("quanto")["7.r1"])
    assert [mat["id"] for mat in kit.manifest["mats"]] == ["quanto.place2"]


@pytest.mark.parametrize(("options", "edition"), [({"starter": True}, None), ({}, 1)])
def test_stickers_are_only_for_a_whole_game_with_small_tags(options, edition):
    with pytest.raises(CompanionError, match="no such stickers"):
        make_kit(set_up("quanto", 2, options).with_stickers(), edition=edition)
