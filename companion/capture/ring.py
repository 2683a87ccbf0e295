"""The last few seconds of frames, within a fixed amount of memory."""

from typing import cast

import cv2

from companion.capture.messages import Picture
from companion.capture.table_area import table_only
from hardware.cameras.camera import SECOND_NS, Frame, Grey
from vision.reading import Point

SPAN_NS = 3 * SECOND_NS
# A press's picture is fetched at once. Older frames are seldom wanted, and are kept at half their width.
SHARP_NS = 300_000_000
# Sixteen frames of a Camera Module 3, before any is halved.
BUDGET_BYTES = 48_000_000
# Tags of 1.5 pixels a module still read from a JPEG of this quality.
JPEG_QUALITY = 85


class Ring:
    """One thread adds, and any may look: the list is replaced, never changed."""

    def __init__(self) -> None:
        self._frames: list[Frame] = []

    def add(self, frame: Frame) -> None:
        same_size = self._frames if self._frames and self._frames[-1].grey.shape == frame.grey.shape else []
        frames = [kept for kept in same_size if 0 < frame.at_ns - kept.at_ns <= SPAN_NS] + [frame]

        def loss(index: int) -> float:
            """The gap that dropping a frame leaves matters less, the older it is."""
            gap_ns = frames[index + 1].at_ns - frames[index - 1].at_ns
            return gap_ns / (frame.at_ns - frames[index].at_ns)

        while len(frames) > 2 and len(frames) * frame.grey.nbytes > BUDGET_BYTES:
            del frames[min(range(1, len(frames) - 1), key=loss)]
        height, width = frame.grey.shape
        self._frames = [
            _sized(kept, height // 2, width // 2) if frame.at_ns - kept.at_ns > SHARP_NS else kept
            for kept in frames
        ]

    def nearest(self, at_ns: int | None) -> Frame | None:
        """The frame at that time, or the latest for None. One from another moment is false evidence."""
        frames = self._frames
        if not frames or at_ns is None:
            return frames[-1] if frames else None
        frame = min(frames, key=lambda kept: abs(kept.at_ns - at_ns))
        return frame if abs(frame.at_ns - at_ns) <= SECOND_NS else None

    def at_full_size(self, frame: Frame) -> Frame:
        return _sized(frame, *self._frames[-1].grey.shape)

    def after(self, at_ns: int) -> Frame | None:
        """The first that has its whole size."""
        frames = self._frames
        return next(
            (frame for frame in frames if frame.at_ns > max(at_ns, frames[-1].at_ns - SHARP_NS)), None
        )


def _sized(frame: Frame, height: int, width: int) -> Frame:
    if frame.grey.shape == (height, width):
        return frame
    return Frame(frame.at_ns, cast(Grey, cv2.resize(frame.grey, (width, height))))


def picture_of(frame: Frame, table: tuple[Point, ...], width_px: int | None = None) -> Picture:
    """`table` is a TableArea's corners."""
    height, width = frame.grey.shape
    grey = table_only(frame.grey, table)
    if width_px is not None and width_px < width:
        size = (max(1, width_px), max(1, round(height * width_px / width)))
        grey = cast(Grey, cv2.resize(grey, size, interpolation=cv2.INTER_AREA))
    jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return Picture(frame.at_ns, jpeg.tobytes(), (grey.shape[1], grey.shape[0]), (width, height))
