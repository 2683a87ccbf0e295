"""A game's events, kept small enough to play again or to store."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from companion.referee.referee import Press
from companion.table.evidence import Sighting
from vision.geometry import Grey
from vision.shades import CellShades

Event = Sighting | Press

_NO_CELLS = np.zeros((0, 0), np.uint8)


class _Patch(NamedTuple):
    """The bits in which a coarse picture differs from the one before. Most are 0, and compress well."""

    shape: tuple[int, ...]
    box: tuple[int, ...]
    pixels: bytes


class Tape:
    """A simulated game's events, kept so that iterating gives the very same ones again."""

    def __init__(self, events: Iterable[Event], *, noisy: bool = False) -> None:
        """`noisy` pictures change all over in each frame, and are worth compressing one by one."""
        self._noisy = noisy
        self._events: list[tuple[Event, _Patch | None]] = []
        before: Grey = _NO_CELLS
        for event in events:
            if isinstance(event, Press) or not isinstance(shades := event.reading.shades, CellShades):
                self._events.append((event, None))
                continue
            bare = replace(event.reading, shades=CellShades(_NO_CELLS, shades.cell_px))
            self._events.append((Sighting(event.at_ns, bare), self._patch(before, shades.cells)))
            before = shades.cells

    def __iter__(self) -> Iterator[Event]:
        cells: Grey = _NO_CELLS
        for event, patch in self._events:
            if patch is None or isinstance(event, Press) or not isinstance(event.reading.shades, CellShades):
                yield event
                continue
            if patch.pixels:
                left, top, width, height = patch.box
                pixels = zlib.decompress(patch.pixels) if self._noisy else patch.pixels
                cells = cells.copy() if cells.shape == patch.shape else np.zeros(patch.shape, np.uint8)
                cells[top : top + height, left : left + width] ^= np.frombuffer(pixels, np.uint8).reshape(
                    -1, width
                )
            shades = CellShades(cells, event.reading.shades.cell_px)
            yield Sighting(event.at_ns, replace(event.reading, shades=shades))

    def _patch(self, before: Grey, cells: Grey) -> _Patch:
        if cells is before:
            return _Patch(cells.shape, (), b"")
        flipped = cells ^ before if before.shape == cells.shape else cells
        box = left, top, width, height = cv2.boundingRect(flipped)
        pixels = flipped[top : top + height, left : left + width].tobytes()
        return _Patch(cells.shape, tuple(box), zlib.compress(pixels, 1) if self._noisy and pixels else pixels)
