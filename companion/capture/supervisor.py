"""Keeps a capture process running, whatever the camera does."""

import contextlib
import itertools
import multiprocessing
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

import msgspec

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
from companion.capture.phone import WAITING, FrameGate, PhoneCamera, PhoneFrame
from companion.capture.recording import open_recording
from companion.capture.stills import with_still
from companion.capture.worker import work
from companion.table.evidence import SECOND, Sighting
from companion.user_files.photos import open_photo
from companion.user_files.settings import CameraSettings
from hardware.cameras import CameraOptions, Playback, is_recording, open_camera
from hardware.priority import lower_priority
from hardware.status import Status
from web.cameras import FrameKind

# The kernel keeps only 16 edges a pin, so the threads that fetch them must win against image work.
NICENESS = 5
# Loading OpenCV from an SD card and focusing, or rasterising a kit for a simulated camera.
START_TIMEOUT_S = 90.0
# Drivers report a silent camera sooner. This is for a process that hangs where it cannot.
SILENCE_TIMEOUT_S = 10.0
# Each try costs a second of a Pi's time, so a camera that stays away is sought less often.
RETRY_DELAYS_S = (0.2, 1.0, 2.0, 5.0, 10.0)
ANSWER_TIMEOUT_S = 3.0
RECORDING_LIMIT_S = 30.0
POLL_S = 0.1
# More would cost a phone its battery and the Wi-Fi its room, and change no verdict.
_PHONE_FPS = 15
_AWAKE = object()


class Capture:
    """Runs the camera and the reader in a process of their own, and starts it again if it fails.

    The callbacks run on a thread of its own, and should only enqueue. Any thread may call the methods.
    """

    def __init__(
        self,
        source: str | CameraFactory,
        texts: Sequence[str],
        on_sighting: Callable[[Sighting], None],
        on_status: Callable[[Status], None],
        settings: CameraSettings | None = None,
    ) -> None:
        """`source` is one of docs/settings.md, or a factory. `texts` are the known tags."""
        if isinstance(source, str) and is_recording(source):
            # The wrong file is refused now, not shown as a lost camera.
            next(open_recording(Path(source)))
        self.status = Status("camera-off" if source == "none" else "camera-starting")
        self.first_frame_ns: int | None = None
        """For a video or a folder, the moment that its time counts from."""
        self._source, self._texts, self._settings = source, tuple(texts), settings or CameraSettings()
        self._on_sighting, self._on_status = on_sighting, on_status
        self.can_focus = False
        self._gate = FrameGate(self._send)
        self._interrupted = threading.Event()
        self._recordings = 0
        self._idle = self._keeps_stills = False
        self.stills: Sequence[Picture] = ()
        """Small pictures of the last moments in which something moved, if asked for. They are not blurred."""
        self._failures = 0
        self._stamps_ns: deque[int] = deque(maxlen=16)
        self._pipe: Connection | None = None
        self._sending = threading.Lock()
        self._tickets = itertools.count()
        self._answers: dict[int, queue.SimpleQueue[list[Picture]]] = {}
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="capture", daemon=True)

    def start(self) -> None:
        self._on_status(self.status)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._interrupted.set()
        self._gate.close()
        if self._thread.is_alive():
            self._thread.join()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def fps(self) -> float:
        """How many frames a second were read lately."""
        stamps_ns = list(self._stamps_ns)
        span_ns = stamps_ns[-1] - stamps_ns[0] if stamps_ns else 0
        return (len(stamps_ns) - 1) * SECOND / span_ns if span_ns > 0 else 0.0

    @property
    def source(self) -> str:
        """Empty for a factory."""
        return self._source if isinstance(self._source, str) else ""

    def use(self, source: str) -> None:
        """Change to another camera."""
        if source != self._source:
            self._source, self.first_frame_ns = source, None
            self._interrupted.set()

    def focus(self) -> bool:
        """Have the camera focus again. False if it cannot."""
        return self.can_focus and self._send(_FocusWanted())

    def take_frame(self, number: int, at_ns: int, jpeg: bytes, kind: FrameKind = "jpeg") -> bool:
        """For the source `phone`. Blocks until the frame is read. False if its stamp cannot be right.

        With a `kind` of "key" or "delta", the bytes are one frame of H.264.
        """
        return self._gate.pass_on(number, at_ns, jpeg, kind)

    @property
    def wants_key_frame(self) -> bool:
        """Whether a phone's H.264 has a gap, so that it cannot be decoded until the next key frame."""
        return self._gate.wants_key

    @property
    def phone_period_s(self) -> float:
        """How long a phone should leave between frames."""
        wanted = self._settings
        return 1 / min(_PHONE_FPS, wanted.idle_fps if self._idle and not self._recordings else wanted.fps)

    def set_idle(self, idle: bool) -> None:
        """Read only a few frames a second while no game is on, which keeps a Pi cool."""
        if idle != self._idle:
            self._idle = idle
            self._stamps_ns.clear()
            self._send_pace()

    def keep_stills(self, wanted: bool) -> None:
        if wanted != self._keeps_stills:
            self._keeps_stills, self.stills = wanted, ()
            self._send_pace()

    def picture(self, at_ns: int | None = None, width_px: int = 1280) -> Picture | None:
        """The frame nearest a moment of the last three seconds, or the latest. None if there is none."""
        pictures = self._ask(PictureWanted(next(self._tickets), at_ns, width_px), ANSWER_TIMEOUT_S)
        return pictures[0] if pictures else None

    def record(self, seconds: float) -> list[Picture]:
        """The frames of the next seconds, at full size. Empty if the camera is lost meanwhile."""
        seconds = min(seconds, RECORDING_LIMIT_S)
        self._recordings += 1
        try:
            return self._ask(RecordingWanted(next(self._tickets), seconds), seconds + SILENCE_TIMEOUT_S)
        finally:
            self._recordings -= 1

    def _ask(self, request: PictureWanted | RecordingWanted, timeout_s: float) -> list[Picture]:
        answer = self._answers[request.ticket] = queue.SimpleQueue()
        try:
            return answer.get(timeout=timeout_s) if self._has_frames() and self._send(request) else []
        except queue.Empty:
            return []
        finally:
            del self._answers[request.ticket]

    def _has_frames(self) -> bool:
        return self.status.code in ("camera-ok", "camera-ended")

    def _send(self, request: Pace | PictureWanted | RecordingWanted | PhoneFrame | _FocusWanted) -> bool:
        with self._sending, contextlib.suppress(OSError):
            if self._pipe is not None:
                self._pipe.send(request)
                return True
        return False

    def _send_pace(self) -> None:
        """A phone keeps the pace itself."""
        period_s = 1 / self._settings.idle_fps if self._idle and self._source != "phone" else 0.0
        self._send(Pace(period_s, self._keeps_stills))

    def _supervise(self) -> None:
        while not self._closing.is_set():
            self._interrupted.clear()
            if self._source == "none":
                self._report(Status("camera-off"))
                self._wait(None)
            elif trouble := self._try_process():
                self._report(trouble)
                self._failures += 1
                self._wait(RETRY_DELAYS_S[min(self._failures, len(RETRY_DELAYS_S)) - 1])
            if self._interrupted.is_set() and not self._closing.is_set():
                self._failures = 0
                self._report(Status("camera-starting"))

    def _try_process(self) -> Status | None:
        try:
            return self._run_process()
        except OSError as error:  # No memory or no file handle left for a process.
            return Status("camera-failed", {"reason": str(error)})

    def _wait(self, timeout_s: float | None) -> None:
        if not self._closing.is_set():
            self._interrupted.wait(timeout_s)

    def _run_process(self) -> Status | None:
        """Run one process until it fails, and say how; None when closing or changing the camera."""
        # Never forked, since libcamera and lgpio run threads. A killed process may leave half a message
        # behind, so each has a pipe of its own.
        context = multiprocessing.get_context("spawn")
        ends: Any = context.Pipe()  # Of another class on Windows, with the same methods.
        pipe, far_end = ends
        process = context.Process(target=work, args=(far_end, self._factory(), self._texts), daemon=True)
        # The reader's matrices are small: more threads would only spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        process.start()
        far_end.close()
        messages: queue.SimpleQueue[object] = queue.SimpleQueue()
        receiver = threading.Thread(target=_receive, args=(pipe, messages), name="sightings", daemon=True)
        receiver.start()
        try:
            # Before it has started any thread, since Linux keeps a priority for each.
            lower_priority(process.pid, NICENESS)
            self._pipe = pipe
            self._send_pace()
            return self._listen(messages)
        finally:
            process.kill()
            process.join(ANSWER_TIMEOUT_S)
            receiver.join(ANSWER_TIMEOUT_S)
            with self._sending:
                self._pipe = None
                pipe.close()
            self.can_focus = False
            self._stamps_ns.clear()
            for answer in list(self._answers.values()):
                answer.put([])

    def _listen(self, messages: queue.SimpleQueue[object]) -> Status | None:
        deadline_s = time.monotonic() + START_TIMEOUT_S
        while not (self._closing.is_set() or self._interrupted.is_set()):
            try:
                message = messages.get(timeout=POLL_S)
            except queue.Empty:
                if time.monotonic() > deadline_s and self.status.code != "camera-ended":
                    return Status("camera-stalled")
                continue
            if message is _AWAKE or isinstance(message, Sighting | Status):
                deadline_s = time.monotonic() + SILENCE_TIMEOUT_S
            if isinstance(message, Sighting):
                self._sighted(message)
            elif isinstance(message, Status):
                if message.code not in ("camera-ok", "camera-ended", WAITING):
                    return message
                self._report(message)
            elif isinstance(message, _CanFocus):
                self.can_focus = True
            elif isinstance(message, Picture) and self._keeps_stills:
                self.stills = with_still(self.stills, message)
            elif isinstance(message, Pictures) and (answer := self._answers.get(message.ticket)):
                answer.put(message.pictures)
        return None

    def _sighted(self, sighting: Sighting) -> None:
        if self.first_frame_ns is None:
            self.first_frame_ns = sighting.at_ns
        self._stamps_ns.append(sighting.at_ns)
        if len(self._stamps_ns) == self._stamps_ns.maxlen:
            self._failures = 0
        self._on_sighting(sighting)
        self._gate.was_read(sighting.at_ns)

    def _report(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self._on_status(status)

    def _factory(self) -> CameraFactory:
        if not isinstance(self._source, str):
            return self._source
        if self._source == "phone":
            return PhoneCamera
        if is_recording(self._source):
            return partial(Playback, Path(self._source), open_photo, started_ns=self.first_frame_ns)
        wanted = self._settings
        delay_ms = 0 if wanted.delay_ms is msgspec.UNSET else wanted.delay_ms
        options = CameraOptions(
            wanted.size, wanted.fps, wanted.mains_hz, wanted.focus_cm, wanted.exposure_ms, delay_ms
        )
        return partial(open_camera, self._source, options)


def _receive(pipe: Connection, messages: queue.SimpleQueue[object]) -> None:
    """On a thread of its own, since a process that freezes in mid-message holds its listener until killed."""
    try:
        pipe.poll(None)
        messages.put(_AWAKE)
        while True:
            messages.put(pipe.recv())
    except (EOFError, OSError):
        messages.put(Status("camera-crashed"))
