"""Frames that a phone sends: put in order in the service, and decoded in the capture process."""

import queue
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, cast

import cv2
import numpy as np

from hardware.cameras.camera import SECOND_NS, Frame, Grey
from hardware.status import DeviceError
from web.cameras import FrameKind
from web.limits import FRAME_PIXELS, FRAME_SIDE_PX

WAITING = "camera-phone-waiting"
# While no game is on, a phone sends a frame every two seconds at least.
SILENCE_S = 4.0
# How long a frame waits for an earlier one that it has overtaken.
OVERTAKEN_S = 0.25
# A frame of H.264 waits longer, as it is of no use without the one before.
OVERTAKEN_DELTA_S = 1.0
# An older frame is no use to a referee, or has a stamp from a clock that has since been reset.
OLDEST_NS = 3 * SECOND_NS
AHEAD_NS = SECOND_NS // 4
READ_TIMEOUT_S = 3.0


class PhoneFrame(NamedTuple):
    at_ns: int
    picture: bytes
    kind: FrameKind = "jpeg"


class PhoneCamera:
    """A phone's frames as a camera, in the capture process.

    `read` raises WAITING while no frames come, and may be called again.
    """

    name = "phone"

    def __init__(self) -> None:
        self.arrived: queue.SimpleQueue[PhoneFrame] = queue.SimpleQueue()
        self._patience_s = 0.0
        self._decode_h264: Callable[[bytes], Grey | None] | None = None

    def read(self) -> Frame:
        while True:
            try:
                sent = self.arrived.get(timeout=self._patience_s)
            except queue.Empty:
                raise DeviceError(WAITING) from None
            finally:
                self._patience_s = SILENCE_S
            grey = self._decoded(sent)
            if (
                grey is not None
                and all(side in FRAME_SIDE_PX for side in grey.shape)
                and self.arrived.empty()
            ):
                return Frame(sent.at_ns, grey)

    def _decoded(self, sent: PhoneFrame) -> Grey | None:
        if sent.kind == "jpeg":
            return cast(
                Grey | None, cv2.imdecode(np.frombuffer(sent.picture, np.uint8), cv2.IMREAD_GRAYSCALE)
            )
        if sent.kind == "key":
            from hardware.cameras.video import h264_decoder  # Only a table that needs FFmpeg holds it.

            self._decode_h264 = h264_decoder(FRAME_PIXELS)
        return self._decode_h264(sent.picture) if self._decode_h264 else None

    def close(self) -> None:
        """There is nothing to release."""


class FrameGate:
    """Lets a phone's frames through to the capture process one at a time, in the order they were taken."""

    def __init__(self, send: Callable[[PhoneFrame], bool]) -> None:
        self._send = send
        self._changed = threading.Condition()
        self._number = 0
        self._sent_ns = self._read_ns = 0
        self.wants_key = True
        """A frame of H.264 was lost or could not be decoded. Those that build on it would be garbled."""

    def pass_on(self, number: int, at_ns: int, picture: bytes, kind: FrameKind = "jpeg") -> bool:
        """Returns once it is read or dropped, which holds the phone to the reader's pace.

        False if its stamp cannot be right.
        """
        now_ns = time.monotonic_ns()
        if not now_ns - OLDEST_NS <= at_ns <= now_ns + AHEAD_NS:
            return False
        at_ns = min(at_ns, now_ns)
        with self._changed:
            patience_s = OVERTAKEN_DELTA_S if kind == "delta" and not self.wants_key else OVERTAKEN_S
            self._changed.wait_for(lambda: self._number >= number - 1, patience_s)
            self._changed.wait_for(lambda: self._read_ns >= self._sent_ns, READ_TIMEOUT_S)
            if at_ns <= self._sent_ns:
                return True
            self.wants_key = kind != "key" and (
                self.wants_key or kind == "jpeg" or number != self._number + 1
            )
            self._number = number
            self._changed.notify_all()
            if kind == "delta" and self.wants_key:
                return True
            self._sent_ns = at_ns
        # Not under the lock, since a frozen process holds a sender until it is killed.
        patience_s = READ_TIMEOUT_S if self._send(PhoneFrame(at_ns, picture, kind)) else 0
        with self._changed:
            if not self._changed.wait_for(lambda: self._read_ns >= at_ns, patience_s):
                self.wants_key = True
        self.was_read(at_ns)
        return True

    def was_read(self, at_ns: int) -> None:
        with self._changed:
            self._read_ns = max(self._read_ns, at_ns)
            self._changed.notify_all()

    def close(self) -> None:
        """Nothing will be read any more, so no frame holds the web server up as it stops."""
        self.was_read(2**63)
