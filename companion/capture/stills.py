"""Small JPEGs of the last moments in which something moved, for the clips."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import cv2

from companion.capture.messages import Picture
from hardware.cameras.camera import SECOND_NS, Frame

# Five a second show what a hand does. A table at rest needs one only in case a slow change was missed.
MOVING_GAP_NS, RESTING_GAP_NS = SECOND_NS // 5 - 10_000_000, 3 * SECOND_NS
# A chip's symbol can still be made out, and a frame takes some 50 to 100 KB.
MOST_WIDTH_PX, JPEG_QUALITY = 1280, 70
BUDGET_BYTES, MOST_STILLS = 8_000_000, 120


class StillMaker:
    """In the capture process. It encodes on a thread of its own, and skips a frame sooner than wait."""

    def __init__(self, send: Callable[[Picture], None]) -> None:
        self.wanted = False
        self._send = send
        self._worker = ThreadPoolExecutor(1, "stills")
        self._making: Future[None] | None = None
        self._last_ns, self._moved = 0, True

    def offer(self, frame: Frame, *, moves: bool) -> None:
        self._moved |= moves
        is_due = not 0 <= frame.at_ns - self._last_ns < (MOVING_GAP_NS if self._moved else RESTING_GAP_NS)
        if self.wanted and is_due and (self._making is None or self._making.done()):
            self._last_ns, self._moved = frame.at_ns, False
            self._making = self._worker.submit(lambda: self._send(still_of(frame)))


def still_of(frame: Frame) -> Picture:
    """Nothing is blurred in it yet, so it is not for any phone as it is."""
    height, width = frame.grey.shape
    step = -(-width // MOST_WIDTH_PX)
    grey = cv2.resize(frame.grey, (width // step, max(1, height // step)), interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
    return Picture(frame.at_ns, jpeg.tobytes(), (grey.shape[1], grey.shape[0]), (width, height))


def with_still(stills: Sequence[Picture], new: Picture) -> tuple[Picture, ...]:
    """The oldest make room."""
    kept = [*stills[1 - MOST_STILLS :], new]
    size_bytes = sum(len(still.jpeg) for still in kept)
    while size_bytes > BUDGET_BYTES:
        size_bytes -= len(kept.pop(0).jpeg)
    return tuple(kept)
