"""Keeps a capture process running, whatever the camera does."""

import contextlib
import itertools
import multiprocessing
import os
import queue
import socket
import struct
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self

from companion.capture.messages import CameraFactory, Pace, Picture, Pictures, PictureWanted, RecordingWanted
from companion.capture.recording import open_recording
from companion.capture.worker import work
from companion.photos import open_photo
from companion.settings import CameraSettings
from companion.table.evidence import SECOND, Sighting
from hardware.cameras import CameraOptions, Playback, is_recording, open_camera
from hardware.status import Status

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


class Capture:
    """The callbacks run on a thread of its own, and should only enqueue. Any thread may call the methods."""

    def __init__(
        self,
        source: str | CameraFactory,
        texts: Sequence[str],
        on_sighting: Callable[[Sighting], None],
        on_status: Callable[[Status], None],
        settings: CameraSettings | None = None,
    ) -> None:
        """`source` is auto, pi, usb:N, none, a video, a folder or a factory. `texts` are the known tags."""
        if isinstance(source, str) and is_recording(source):
            # The wrong file is refused now, not shown as a lost camera.
            next(open_recording(Path(source)))
        self.status = Status("camera-off" if source == "none" else "camera-starting")
        self.first_frame_ns: int | None = None
        """For a video or a folder, the moment that its time counts from."""
        self._source, self._texts, self._settings = source, tuple(texts), settings or CameraSettings()
        self._on_sighting, self._on_status = on_sighting, on_status
        self._idle = False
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
        if self._source != "none":
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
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

    def set_idle(self, idle: bool) -> None:
        """Read only a few frames a second while no game is on, which keeps a Pi cool."""
        if idle != self._idle:
            self._idle = idle
            self._stamps_ns.clear()
            self._send_pace()

    def picture(self, at_ns: int | None = None, width_px: int = 1280) -> Picture | None:
        """The frame nearest a moment of the last three seconds, or the latest. None if there is none."""
        pictures = self._ask(PictureWanted(next(self._tickets), at_ns, width_px), ANSWER_TIMEOUT_S)
        return pictures[0] if pictures else None

    def record(self, seconds: float) -> list[Picture]:
        """The frames of the next seconds, at full size. Empty if the camera is lost meanwhile."""
        seconds = min(seconds, RECORDING_LIMIT_S)
        return self._ask(RecordingWanted(next(self._tickets), seconds), seconds + SILENCE_TIMEOUT_S)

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

    def _send(self, request: Pace | PictureWanted | RecordingWanted) -> bool:
        with self._sending, contextlib.suppress(OSError):
            if self._pipe is not None:
                self._pipe.send(request)
                return True
        return False

    def _send_pace(self) -> None:
        self._send(Pace(1 / self._settings.idle_fps if self._idle else 0.0))

    def _supervise(self) -> None:
        while not self._closing.is_set():
            try:
                trouble = self._run_process()
            except OSError as error:  # No memory or no file handle left for a process.
                trouble = Status("camera-failed", {"reason": str(error)})
            if trouble is not None:
                self._report(trouble)
                self._closing.wait(RETRY_DELAYS_S[min(self._failures, len(RETRY_DELAYS_S) - 1)])
                self._failures += 1

    def _run_process(self) -> Status | None:
        """Run one process until it fails, and say how; None when closing."""
        # Never forked, since libcamera and lgpio run threads. A killed process may leave half a message
        # behind, so each has a pipe of its own.
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe()
        process = context.Process(target=work, args=(far_end, self._factory(), self._texts), daemon=True)
        # The reader's matrices are small: more threads would only spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        process.start()
        try:
            far_end.close()
            _lower_priority(process)
            _limit_waiting(pipe)
            self._pipe = pipe
            self._send_pace()
            return self._listen(pipe)
        finally:
            process.kill()
            process.join(ANSWER_TIMEOUT_S)
            with self._sending:
                self._pipe = None
                pipe.close()
            self._stamps_ns.clear()
            for answer in list(self._answers.values()):
                answer.put([])

    def _listen(self, pipe: Connection) -> Status | None:
        deadline_s = time.monotonic() + START_TIMEOUT_S
        while not self._closing.is_set():
            try:
                message = pipe.recv() if pipe.poll(POLL_S) else None
            except BlockingIOError:
                return Status("camera-stalled")
            except (EOFError, OSError):
                return Status("camera-crashed")
            if isinstance(message, Sighting):
                deadline_s = time.monotonic() + SILENCE_TIMEOUT_S
                self._sighted(message)
            elif isinstance(message, Status):
                if message.code not in ("camera-ok", "camera-ended"):
                    return message
                self._report(message)
            elif isinstance(message, Pictures) and (answer := self._answers.get(message.ticket)):
                answer.put(message.pictures)
            if time.monotonic() > deadline_s and self.status.code != "camera-ended":
                return Status("camera-stalled")
        return None

    def _sighted(self, sighting: Sighting) -> None:
        if self.first_frame_ns is None:
            self.first_frame_ns = sighting.at_ns
        self._stamps_ns.append(sighting.at_ns)
        if len(self._stamps_ns) == self._stamps_ns.maxlen:
            self._failures = 0
        self._on_sighting(sighting)

    def _report(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self._on_status(status)

    def _factory(self) -> CameraFactory:
        if not isinstance(self._source, str):
            return self._source
        if is_recording(self._source):
            return partial(Playback, Path(self._source), open_photo, started_ns=self.first_frame_ns)
        wanted = self._settings
        options = CameraOptions(wanted.size, wanted.fps, wanted.mains_hz, wanted.focus_cm, wanted.exposure_ms)
        return partial(open_camera, self._source, options)


def _limit_waiting(pipe: Connection) -> None:
    """A process that freezes in the middle of a message would otherwise hold its supervisor for ever."""
    with socket.socket(fileno=os.dup(pipe.fileno())) as end:
        end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", round(SILENCE_TIMEOUT_S), 0))


def _lower_priority(process: BaseProcess) -> None:
    """Done from here before it has started any thread, since Linux keeps a priority for each."""
    if process.pid is not None:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
