"""The Yes, No, Undo and Help cards, measured on the rendered PDF."""

from companion.games.shelf import set_up
from companion.kit.catalogue import ANSWERS, tags_by_name
from companion.kit.printing import answer_cards, make_kit
from tests.kit.raster import crop, page_pixels, texts

PX_PER_MM = 5


def test_in_grey_their_tags_read_from_their_own_sheet_and_from_a_kit_with_room():
    for kit in (answer_cards("letter", "de"), make_kit(set_up("bubble-bomb", 2))):
        cards = kit.manifest["answer_cards"]
        page = page_pixels(kit.pdf, cards[0]["page"], PX_PER_MM)
        read = {card["id"]: texts(crop(page, card["qr_box_mm"], 0.9, PX_PER_MM)) for card in cards}
        assert read == {name: [text] for name, text in tags_by_name(ANSWERS).items()}
    assert kit.manifest["sheets"] == 10


def test_a_starter_kit_has_no_room_for_them():
    manifest = make_kit(set_up("bohnanza", 2, {"starter": True})).manifest
    assert (manifest["answer_cards"], manifest["sheets"], manifest["cuts"]) == ([], 5, 42)
