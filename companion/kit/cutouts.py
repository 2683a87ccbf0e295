"""Pictures of pieces and mats, cut from the rasterised PDF by its manifest, for the simulated camera."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import cv2
import msgspec
import numpy as np
import pypdfium2
from numpy.typing import NDArray

from companion.games.game import Setup
from companion.kit.printing import Kit, answer_cards, make_kit
from companion.kit.stand_ins import stand_in_kit
from companion.table.answer_cards import ANSWER_CARDS
from companion.table.pieces import BACK

_POINTS_PER_MM = 72 / 25.4
# Office paper of 80 g is about 92% opaque.
_SHOWS_THROUGH = 0.08
# PDFium may be used by one thread at a time, even for different documents.
_PDFIUM = threading.Lock()


def cut_out(
    setup: Setup, px_per_mm: float, colour: bool = False, edition: int | None = None
) -> Mapping[str, NDArray[np.uint8]]:
    """By the id of a face, mat or answer card, or BACK: upright, grey or RGB, and filling the array."""
    return Cutouts(_kit(msgspec.json.encode(setup), edition), px_per_mm, colour)


@lru_cache(maxsize=4)
def _kit(setup: bytes, edition: int | None) -> Kit:
    decoded = msgspec.json.decode(setup, type=Setup)
    return stand_in_kit(decoded) if decoded.has_stickers else make_kit(decoded, edition=edition)


class Cutouts(Mapping[str, NDArray[np.uint8]]):
    """Pictures of a kit's pieces and mats, cut from its PDF. Each is rasterised on first use."""

    def __init__(self, kit: Kit, px_per_mm: float, colour: bool = False) -> None:
        manifest = kit.manifest
        faces = [face for piece in manifest["pieces"] for face in piece["faces"]]
        self._places = {
            place["id"]: place for place in (*faces, manifest["back"], *manifest["mats"]) if place
        }
        cards = [piece["faces"][0] for piece in manifest["pieces"] if piece["kind"] == "card"]
        self._bare_backs = bool(cards) and BACK not in self._places
        if self._bare_backs:
            self._places[BACK] = cards[0]
        self._pdf = kit.pdf
        self._px_per_mm = px_per_mm
        self._colour = colour
        self._cut: dict[str, NDArray[np.uint8]] = {}

    def __getitem__(self, name: str) -> NDArray[np.uint8]:
        if name in ANSWER_CARDS and name not in self._cut:
            self._cut[name] = _answer_card(name, self._px_per_mm, colour=self._colour)
        if name not in self._cut:
            self._cut_page(self._places[name]["page"])
        return self._cut[name]

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def _cut_page(self, number: int) -> None:
        """All of a page at once, since reading it takes longer than drawing from it."""
        places = {name: place for name, place in self._places.items() if place["page"] == number}
        boxes = [place["box_mm"] for place in places.values()]
        pictures = rasterise(self._pdf, number, boxes, self._px_per_mm, colour=self._colour)
        for (name, place), picture in zip(places.items(), pictures, strict=True):
            self._cut[name] = np.ascontiguousarray(np.rot90(picture, place.get("turned", 0) // 90))
        if self._bare_backs and BACK in places:
            self._cut[BACK] = _from_behind(self._cut[BACK])


def _answer_card(name: str, px_per_mm: float, *, colour: bool) -> NDArray[np.uint8]:
    """From their own sheet, since not every kit holds them."""
    kit = answer_cards()
    box_mm = next(card["box_mm"] for card in kit.manifest["answer_cards"] if card["id"] == name)
    return rasterise(kit.pdf, 1, [box_mm], px_per_mm, colour=colour)[0]


def _from_behind(face: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The blank side of plain paper, through which its print shows faintly."""
    return np.asarray(255 - (255 - np.fliplr(face)) * _SHOWS_THROUGH, np.uint8)


def rasterise(
    pdf: bytes, page_number: int, boxes_mm: Iterable[Sequence[float]], px_per_mm: float, *, colour: bool
) -> list[NDArray[np.uint8]]:
    """Parts of one page, grey or RGB."""
    with _PDFIUM:
        document = pypdfium2.PdfDocument(pdf)
        try:
            page = document[page_number - 1]
            pictures = [_part(page, box_mm, px_per_mm) for box_mm in boxes_mm]
        finally:
            document.close()
    conversion = cv2.COLOR_BGR2RGB if colour else cv2.COLOR_BGR2GRAY
    return [np.asarray(cv2.cvtColor(picture, conversion), np.uint8) for picture in pictures]


def _part(page: Any, box_mm: Sequence[float], px_per_mm: float) -> NDArray[np.uint8]:
    """Through a matrix, because a crop would move the piece to the nearest whole pixel."""
    x, y, width_mm, height_mm = box_mm
    width, height = round(width_mm * px_per_mm), round(height_mm * px_per_mm)
    across, down = width / width_mm, height / height_mm
    raw = pypdfium2.raw
    matrix = raw.FS_MATRIX(across / _POINTS_PER_MM, 0, 0, down / _POINTS_PER_MM, -x * across, -y * down)
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR)
    pixels = bitmap.to_numpy()
    pixels[:] = 255
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), 0)
    picture = np.array(pixels, np.uint8)
    bitmap.close()
    return picture
