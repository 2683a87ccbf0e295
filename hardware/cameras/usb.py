"""A USB webcam, through OpenCV."""

import sys
import threading
import time
from typing import cast

import cv2

from hardware.cameras.camera import FRAME_TIMEOUT_S, SECOND_NS, CameraOptions, Frame, Grey
from hardware.cameras.opencv import open_quietly
from hardware.status import DeviceError

FULL_HD = (1920, 1080)
# A driver's stamp older than this, or in the future, is on some other clock.
PLAUSIBLE_AGE_NS = SECOND_NS


class UsbCamera:
    """A thread drains the driver's queue, which would go stale, and decodes only when a frame is wanted."""

    def __init__(self, number: int, options: CameraOptions) -> None:
        self.name = f"USB {number}"
        self._video = open_quietly(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if not self._video.isOpened():
            raise DeviceError("camera-usb-missing", number=number)
        width, height = options.size or FULL_HD
        # Uncompressed 1080p fits through USB 2 only five times a second. The format must be set first.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        self._video.set(cv2.CAP_PROP_FPS, options.fps)
        self._wanted = threading.Event()
        self._answered = threading.Event()
        self._frame: Frame | None = None
        self._open = True
        threading.Thread(target=self._drain, name="webcam", daemon=True).start()

    def read(self) -> Frame:
        # A webcam takes a few seconds over its first frame.
        timeout_s = FRAME_TIMEOUT_S if self._frame else 2 * FRAME_TIMEOUT_S
        self._answered.clear()
        self._wanted.set()
        if not (self._open and self._answered.wait(timeout_s) and self._open and self._frame):
            raise DeviceError("camera-stalled")
        return self._frame

    def close(self) -> None:
        self._open = False

    def _drain(self) -> None:
        try:
            while self._open and self._video.grab():
                if self._wanted.is_set():
                    self._decode()
        finally:
            self._open = False
            self._answered.set()
            self._video.release()

    def _decode(self) -> None:
        now_ns = time.monotonic_ns()
        stamp_ns = round(self._video.get(cv2.CAP_PROP_POS_MSEC) * 1e6)
        try:
            decoded, colour = self._video.retrieve()
        except cv2.error:  # Webcams send a torn JPEG now and then.
            return
        if decoded:
            at_ns = stamp_ns if 0 <= now_ns - stamp_ns <= PLAUSIBLE_AGE_NS else now_ns
            self._frame = Frame(at_ns, cast(Grey, cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)))
            self._wanted.clear()
            self._answered.set()
