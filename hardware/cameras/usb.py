"""A USB webcam, through OpenCV."""

import sys
import threading
import time
from typing import Literal, cast

import cv2

from hardware.cameras.camera import FRAME_TIMEOUT_S, SECOND_NS, CameraOptions, Frame, Grey
from hardware.cameras.opencv import open_quietly
from hardware.status import DeviceError

FULL_HD = (1920, 1080)
# A driver's stamp older than this, or in the future, is on some other clock.
PLAUSIBLE_AGE_NS = SECOND_NS
# Windows' default, Media Foundation, can take a minute to open a webcam.
BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_AVFOUNDATION)
FOCUSING_NS = 3 * SECOND_NS
LENS_SETTLES_NS = SECOND_NS
# Some lenses jump when their autofocus is turned off. With less than this share of the detail left, one has.
DETAIL_KEPT = 0.6


class UsbCamera:
    """A thread drains the driver's queue, which would go stale, and decodes only when a frame is wanted."""

    def __init__(self, number: int, options: CameraOptions) -> None:
        self.name = f"USB {number}"
        self._video = open_quietly(number, BACKEND)
        if not self._video.isOpened():
            # These two ask the user before a program may see a camera.
            asks = sys.platform in ("darwin", "win32")
            raise DeviceError("camera-usb-forbidden" if asks else "camera-usb-missing", number=number)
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
        self._lens = _Lens(self._video)
        threading.Thread(target=self._drain, name="webcam", daemon=True).start()

    def read(self) -> Frame:
        # A webcam takes a few seconds over its first frame.
        timeout_s = FRAME_TIMEOUT_S if self._frame else 2 * FRAME_TIMEOUT_S
        self._answered.clear()
        self._wanted.set()
        if not (self._open and self._answered.wait(timeout_s) and self._open and self._frame):
            raise DeviceError("camera-stalled")
        return self._frame

    @property
    def can_focus(self) -> bool:
        return self._lens.has_motor

    def focus(self) -> None:
        self._lens.step = "start"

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
            self._lens.follow(self._frame)
            self._wanted.clear()
            self._answered.set()


class _Lens:
    """Lets the webcam focus for a moment, and then turns its autofocus off."""

    def __init__(self, video: cv2.VideoCapture) -> None:
        self.step: Literal["start", "focusing", "checking", "done"] = "start"
        self.has_motor = False
        self._video = video
        self._due_ns = 0
        self._detail = 0.0

    def follow(self, frame: Frame) -> None:
        if self.step == "start":
            self.has_motor = bool(self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1))
            self.step, self._due_ns = "focusing" if self.has_motor else "done", frame.at_ns + FOCUSING_NS
        elif self.step == "focusing" and frame.at_ns >= self._due_ns:
            self._video.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            self.step, self._due_ns, self._detail = "checking", frame.at_ns + LENS_SETTLES_NS, _detail(frame)
        elif self.step == "checking" and frame.at_ns >= self._due_ns:
            self.step = "done"
            if _detail(frame) < DETAIL_KEPT * self._detail:
                self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1)


def _detail(frame: Frame) -> float:
    """At half size, where there is less noise."""
    return float(cv2.Laplacian(cv2.pyrDown(frame.grey), cv2.CV_32F).std())
