"""The capture process. It pulls the newest frame whenever the reader is free, so none goes stale."""

import os
import signal
import threading
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection

import cv2

from companion.capture.focus import FocusTimer
from companion.capture.messages import (
    CameraFactory,
    Pace,
    Picture,
    Pictures,
    PictureWanted,
    RecordingWanted,
    _CanFocus,
    _FocusWanted,
)
from companion.capture.phone import WAITING, PhoneCamera, PhoneFrame
from companion.capture.ring import Ring, picture_of
from companion.capture.stills import StillMaker
from companion.capture.table_area import TableArea
from companion.errors import CompanionError
from companion.table.evidence import Sighting
from hardware.cameras.camera import SECOND_NS, Camera, Focusing
from hardware.status import DeviceError, Status
from vision.live import LiveReader

RECORDING_LIMIT_BYTES = 100_000_000
RECORDING_POLL_S = 0.01
# About ten frames a second, which is more than twice what the referees need.
_RECORDING_GAP_NS = 85_000_000


def work(pipe: Connection, open_camera: CameraFactory, texts: Sequence[str]) -> None:
    """Never returns: closing a camera can hang, so the process is killed, or leaves when its parent has."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on.
    # Half the cores at most, so that presses and phones always find one free.
    cv2.setNumThreads(max(1, (os.cpu_count() or 1) // 2))
    worker = _Worker(pipe)
    threading.Thread(target=worker.answer, name="requests", daemon=True).start()
    try:
        worker.film(open_camera, texts)
        worker.send(Status("camera-ended"))
    except DeviceError as error:
        worker.send(error.status)
    except CompanionError as error:
        worker.send(Status("recording-bad-image", {"reason": str(error)}))
    except Exception as error:
        worker.send(Status("camera-failed", {"reason": f"{type(error).__name__}: {error}"}))
    threading.Event().wait()


class _Worker:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._sending = threading.Lock()
        self._ring = Ring()
        self._table = TableArea()
        self._stills = StillMaker(self.send)
        self._period_s = 0.0
        self._recordings: set[int] = set()
        self._pace_changed = threading.Event()
        self._camera: Camera | None = None
        self._focus_wanted = False

    def send(self, message: Sighting | Status | Picture | Pictures | _CanFocus) -> None:
        try:
            with self._sending:
                self._pipe.send(message)
        except OSError:
            os._exit(0)

    def film(self, open_camera: CameraFactory, texts: Sequence[str]) -> None:
        camera = self._camera = open_camera()
        reader, focus_timer = LiveReader(texts), FocusTimer()
        shape = None
        while True:
            self._pace_changed.clear()
            began_s = time.monotonic()
            try:
                frame = camera.read()
            except DeviceError as error:
                if error.status.code != WAITING:
                    raise
                shape = None
                self.send(error.status)
                continue
            if frame is None:
                return
            self._ring.add(frame)
            lens = camera if isinstance(camera, Focusing) and camera.can_focus else None
            if frame.grey.shape != shape:
                height, width = shape = frame.grey.shape
                if lens:
                    self.send(_CanFocus())
                self.send(Status("camera-ok", {"name": camera.name, "width": width, "height": height}))
            sighting = Sighting(frame.at_ns, reader.read(frame.grey))
            self._table.see(sighting)
            self.send(sighting)
            self._stills.offer(frame, moves=bool(sighting.reading.motion))
            if lens and (focus_timer.is_due(sighting) or self._focus_wanted):
                self._focus_wanted = False
                lens.focus()
            if not self._recordings:
                self._pace_changed.wait(began_s + self._period_s - time.monotonic())

    def answer(self) -> None:
        try:
            while True:
                self._act_on(self._pipe.recv())
        finally:
            os._exit(0)  # The parent is gone, and an orphan would keep the camera from its successor.

    def _act_on(self, request: Pace | PictureWanted | RecordingWanted | PhoneFrame | _FocusWanted) -> None:
        if isinstance(request, PhoneFrame):
            if isinstance(self._camera, PhoneCamera):
                self._camera.arrived.put(request)
            return
        if isinstance(request, PictureWanted):
            frame = self._ring.nearest(request.at_ns)
            frame = self._ring.at_full_size(frame) if frame else None
            pictures = [picture_of(frame, self._table.corners(), request.width_px)] if frame else []
            self.send(Pictures(request.ticket, pictures))
            return
        if isinstance(request, Pace):
            self._period_s, self._stills.wanted = request
        elif isinstance(request, _FocusWanted):
            self._focus_wanted = True
        else:
            self._recordings.add(request.ticket)
            threading.Thread(target=self._record, args=request, name="recording", daemon=True).start()
        self._pace_changed.set()

    def _record(self, ticket: int, seconds: float) -> None:
        until_ns = time.monotonic_ns() + round(seconds * SECOND_NS)
        pictures: list[Picture] = []
        size_bytes = 0
        while time.monotonic_ns() < until_ns and size_bytes < RECORDING_LIMIT_BYTES:
            frame = (
                self._ring.after(pictures[-1].at_ns + _RECORDING_GAP_NS)
                if pictures
                else self._ring.nearest(None)
            )
            if frame is None:
                time.sleep(RECORDING_POLL_S)
                continue
            pictures.append(picture_of(frame, self._table.corners()))
            size_bytes += len(pictures[-1].jpeg)
        self._recordings.discard(ticket)
        self.send(Pictures(ticket, pictures))
