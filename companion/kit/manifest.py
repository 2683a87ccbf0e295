"""Says where every face and mat is in a kit's PDF. docs/printing.md describes the format."""

from collections.abc import Iterable, Sequence
from typing import Any

from companion.games.game import Setup
from companion.kit.catalogue import ANSWERS, tag_texts
from companion.kit.effort import effort_of
from companion.kit.sheets import Printed, Sheet
from companion.table.answer_cards import ANSWER_CARDS
from companion.table.layout import Mat, Rect
from companion.table.pieces import BACK, Piece

FORMAT = 1


def manifest_of(
    setup: Setup, pieces: Sequence[Piece], mats: Sequence[Mat], sheets: Sequence[Sheet], edition: int
) -> dict[str, Any]:
    tags, places = tag_texts(setup.game, edition), _places(sheets)

    def face(name: str, shows: object) -> dict[str, Any]:
        return _face(*places[name], tags[name], shows)

    return {
        **answer_cards_manifest(sheets),
        "game": setup.game,
        "edition": edition,
        "stickers": setup.has_stickers,
        "options": dict(setup.options),
        "pieces": [
            {"id": piece.id, "kind": piece.kind, "faces": [face(f.id, dict(f.shows)) for f in piece.faces]}
            for piece in pieces
        ],
        "back": face(BACK, {"back": True}) if BACK in places else None,
        "mats": [_mat(mat, places[mat.id][0], places[mat.id][1].box) for mat in mats],
    }


def answer_cards_manifest(sheets: Sequence[Sheet]) -> dict[str, Any]:
    """That of sheets which hold nothing of any game."""
    places, effort = _places(sheets), effort_of(sheets)
    return {
        "format": FORMAT,
        "game": ANSWERS,
        "pages": len(sheets),
        "sheets": sum(effort.paper.values()),
        **effort._asdict(),
        "pieces": [],
        "back": None,
        "mats": [],
        "answer_cards": [
            _face(*places[card], tag_texts(ANSWERS)[card], {"answer": card.partition(".")[2]})
            for card in ANSWER_CARDS
            if card in places
        ],
    }


def _places(sheets: Sequence[Sheet]) -> dict[str, tuple[int, Printed]]:
    # Backwards, so that the first of the many backs is the one that stays.
    return {
        printed.name: (page, printed)
        for page, sheet in reversed(list(enumerate(sheets, 1)))
        for printed in reversed(sheet.printed)
    }


def _face(page: int, printed: Printed, texts: Sequence[str], shows: object) -> dict[str, Any]:
    boxes = (_mm(box) for box in (printed.code, printed.second_code) if box)
    return {
        "id": printed.name,
        "tag": texts[0],
        "shows": shows,
        "page": page,
        "box_mm": _mm(printed.box),
        "qr_box_mm": _mm(printed.code or ()),
        "turned": printed.turned_deg,
        "tags": [{"tag": text, "qr_box_mm": box} for text, box in zip(texts, boxes, strict=True)],
    }


def _mat(mat: Mat, page: int, place: Rect) -> dict[str, Any]:
    zones = {
        zone.name: {
            "box_mm": _mm(zone.box._replace(x=place.x + zone.box.x, y=place.y + zone.box.y)),
            "slots_mm": [_mm((place.x + x, place.y + y)) for x, y in zone.slots],
        }
        for zone in mat.zones
    }
    return {"id": mat.id, "page": page, "box_mm": _mm(place), "zones": zones}


def _mm(lengths: Iterable[float]) -> list[float]:
    return [round(length, 2) for length in lengths]
