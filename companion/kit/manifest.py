"""Says where every face and mat is in a kit's PDF. docs/printing.md describes the format."""

from collections.abc import Iterable, Sequence
from typing import Any

from companion.games.game import Setup
from companion.kit.catalogue import tag_texts
from companion.kit.effort import effort_of
from companion.kit.sheets import Sheet
from companion.table.layout import Mat, Rect
from companion.table.pieces import BACK, Piece

FORMAT = 1


def manifest_of(
    setup: Setup, pieces: Sequence[Piece], mats: Sequence[Mat], sheets: Sequence[Sheet], edition: int
) -> dict[str, Any]:
    tags = tag_texts(setup.game, edition)
    # Backwards, so that the first of the many backs is the one that stays.
    places = {
        printed.name: (page, printed)
        for page, sheet in reversed(list(enumerate(sheets, 1)))
        for printed in reversed(sheet.printed)
    }

    def face(name: str, shows: object) -> dict[str, Any]:
        page, printed = places[name]
        boxes = (_mm(box) for box in (printed.code, printed.second_code) if box)
        return {
            "id": name,
            "tag": tags[name][0],
            "shows": shows,
            "page": page,
            "box_mm": _mm(printed.box),
            "qr_box_mm": _mm(printed.code or ()),
            "turned": printed.turned_deg,
            "tags": [{"tag": text, "qr_box_mm": box} for text, box in zip(tags[name], boxes, strict=True)],
        }

    effort = effort_of(sheets)
    return {
        "format": FORMAT,
        "game": setup.game,
        "edition": edition,
        "pages": len(sheets),
        "sheets": sum(effort.paper.values()),
        **effort._asdict(),
        "stickers": setup.has_stickers,
        "options": dict(setup.options),
        "pieces": [
            {"id": piece.id, "kind": piece.kind, "faces": [face(f.id, dict(f.shows)) for f in piece.faces]}
            for piece in pieces
        ],
        "back": face(BACK, {"back": True}) if BACK in places else None,
        "mats": [_mat(mat, places[mat.id][0], places[mat.id][1].box) for mat in mats],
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
