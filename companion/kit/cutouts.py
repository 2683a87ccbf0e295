"""Pictures of pieces and mats, cut from the rasterised PDF by its manifest, for the simulated camera."""

import threading
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import cv2
import msgspec
import numpy as np
import pypdfium2
from numpy.typing import NDArray

from companion.games.game import Setup
from companion.kit.printing import Kit, make_kit

_POINTS_PER_MM = 72 / 25.4
# PDFium may be used by one thread at a time, even for different documents.
_PDFIUM = threading.Lock()


def cut_out(setup: Setup, px_per_mm: float, colour: bool = False) -> Mapping[str, NDArray[np.uint8]]:
    """By face id, BACK or mat id: upright, grey or RGB, and filling the array exactly from edge to edge."""
    return Cutouts(_kit(msgspec.json.encode(setup)), px_per_mm, colour)


@lru_cache(maxsize=4)
def _kit(setup: bytes) -> Kit:
    return make_kit(msgspec.json.decode(setup, type=Setup))


class Cutouts(Mapping[str, NDArray[np.uint8]]):
    """Each is rasterised when it is first asked for."""

    def __init__(self, kit: Kit, px_per_mm: float, colour: bool = False) -> None:
        manifest = kit.manifest
        faces = [face for piece in manifest["pieces"] for face in piece["faces"]]
        self._places = {
            place["id"]: place for place in (*faces, manifest["back"], *manifest["mats"]) if place
        }
        self._pdf = kit.pdf
        self._px_per_mm = px_per_mm
        self._colour = colour
        self._cut: dict[str, NDArray[np.uint8]] = {}

    def __getitem__(self, name: str) -> NDArray[np.uint8]:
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
        with _PDFIUM:
            document = pypdfium2.PdfDocument(self._pdf)
            try:
                page = document[number - 1]
                for name, place in self._places.items():
                    if place["page"] == number:
                        self._cut[name] = self._rasterised(page, place)
            finally:
                document.close()

    def _rasterised(self, page: Any, place: Mapping[str, Any]) -> NDArray[np.uint8]:
        """Through a matrix, because a crop would move the piece to the nearest whole pixel."""
        x, y, width_mm, height_mm = place["box_mm"]
        width, height = round(width_mm * self._px_per_mm), round(height_mm * self._px_per_mm)
        across, down = width / width_mm, height / height_mm
        raw = pypdfium2.raw
        matrix = raw.FS_MATRIX(across / _POINTS_PER_MM, 0, 0, down / _POINTS_PER_MM, -x * across, -y * down)
        bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR)
        pixels = bitmap.to_numpy()
        pixels[:] = 255
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, raw.FS_RECTF(0, 0, width, height), 0)
        picture = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB if self._colour else cv2.COLOR_BGR2GRAY)
        bitmap.close()
        return np.ascontiguousarray(np.rot90(picture, place.get("turned", 0) // 90), np.uint8)
