"""A video file as a recording: its frames in grey, upright, at their own times."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

import av
import av.container
import cv2
import numpy as np

from hardware.cameras.camera import SECOND_NS, Grey
from hardware.cameras.shots import FOLDER_FPS, FPS_RANGE, OnDoubt, Shot
from hardware.status import DeviceError, Status

# A playlist could name other files or an address on the network.
_ONLY_THIS_FILE = {"protocol_whitelist": "none"}
# These hold nothing but frames, and FFmpeg makes up 25 a second.
_UNTIMED_FORMATS = ("h264", "hevc", "mjpeg", "mjpeg_2000", "jpeg_pipe", "png_pipe", "mpjpeg")
_FULL_RANGE = 2
# A sound track or a last long frame may end this much later than the frames that were read.
_SHORTFALL_S = 0.5
# A move fits into this.
_GAP_S = 2.0
_RATE_TOLERANCE = 0.1


def video_shots(path: Path, fps: float | None, on_doubt: OnDoubt) -> Iterator[Shot]:
    """Raises DeviceError at once unless the file has a first frame."""
    shots = _Video(path, fps, on_doubt).shots()
    first = next(shots, None)
    if first is None:
        raise DeviceError("recording-not-video", path=str(path))
    return chain([first], shots)


def holds_video(path: Path) -> bool:
    with _opened(path) as container:
        return container is not None and bool(container.streams.video)


def h264_decoder(most_pixels: int) -> Callable[[bytes], Grey | None]:
    """For a live stream, one whole frame at a time. It gives None for one that is damaged or too large."""
    codec = av.CodecContext.create("h264", "r")
    codec.options = {"flags": "low_delay", "err_detect": "explode", "max_pixels": str(most_pixels)}
    codec.thread_count = 1

    def decode(encoded: bytes) -> Grey | None:
        try:
            frames = codec.decode(av.Packet(encoded))
        except av.FFmpegError:
            return None
        return _grey(frames[-1], 1) if frames and not frames[-1].is_corrupt else None

    return decode


@contextmanager
def _opened(path: Path) -> Iterator[av.container.InputContainer | None]:
    # By its handle, so that only the content tells the format, and any name will do.
    with os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb") as file:
        try:
            container = av.open(file, "r", options=_ONLY_THIS_FILE, metadata_errors="ignore")
        except (av.FFmpegError, OSError):
            container = None
        with container or nullcontext():
            yield container


class _Video:
    def __init__(self, path: Path, fps: float | None, on_doubt: OnDoubt) -> None:
        self._path = path
        self._fps = fps
        self._on_doubt = on_doubt
        self._at_ns: int | None = None
        """The latest frame's time."""
        self._reached_s = 0.0
        """The end of the latest packet of any track, in the file's own time."""
        self._told: set[str] = set()

    def shots(self) -> Iterator[Shot]:
        with _opened(self._path) as container:
            if container is None:
                return
            stream = cast(av.VideoStream | None, container.streams.best("video"))
            if stream is not None and stream.codec_context is not None:
                stream.thread_type = "AUTO"
                yield from self._timed(container, stream)
                self._check_length(container, stream)

    def _timed(self, container: av.container.InputContainer, stream: av.VideoStream) -> Iterator[Shot]:
        stated = float(stream.average_rate or stream.guessed_rate or 0)
        untimed = container.format.name in _UNTIMED_FORMATS
        rate = self._fps or (stated if FPS_RANGE[0] <= stated <= FPS_RANGE[1] else FOLDER_FPS)
        period_ns, last_s = round(SECOND_NS / rate), None
        for frame in self._frames(container, stream):
            if self._at_ns is None:
                self._at_ns = 0
                if untimed and not self._fps:
                    self._doubt("recording-untimed", fps=f"{rate:.3g}")
                elif self._fps and stated and not untimed and abs(self._fps / stated - 1) > _RATE_TOLERANCE:
                    self._doubt("recording-other-fps", fps=f"{self._fps:g}", own=f"{stated:.3g}")
            elif self._fps or frame.time is None or last_s is None or frame.time <= last_s:
                self._at_ns += period_ns
            else:
                # Phones film at a varying rate, so a frame's own stamp comes first.
                if frame.time - last_s > max(_GAP_S, 3 / rate):
                    self._doubt("recording-gap", seconds=self._seconds(), length=round(frame.time - last_s))
                self._at_ns += round((frame.time - last_s) * SECOND_NS)
            last_s = frame.time
            yield Shot(
                self._at_ns,
                self._at_ns + period_ns,
                partial(_grey, frame, float(stream.sample_aspect_ratio or 1)),
            )

    def _frames(
        self, container: av.container.InputContainer, stream: av.VideoStream
    ) -> Iterator[av.VideoFrame]:
        """All that can be decoded."""
        try:
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._reached_s = max(self._reached_s, end_s)
                if packet.stream is stream:
                    yield from self._decoded(packet, stream)
        except (av.FFmpegError, OSError, IndexError):
            self._damaged()

    def _decoded(self, packet: av.Packet, stream: av.VideoStream) -> list[av.VideoFrame]:  # type: ignore[type-arg]
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            self._damaged()
            return []
        if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
            self._damaged()
        return frames

    def _check_length(self, container: av.container.InputContainer, stream: av.VideoStream) -> None:
        stated_s = (container.duration or 0) / av.time_base
        if container.format.name == "avi" and stream.time_base:
            # FFmpeg shortens an AVI's duration to what is left of the file, but not its count of frames.
            stated_s = float(stream.frames * stream.time_base)
        slack_s = max(_SHORTFALL_S, 1 / float(stream.average_rate or FOLDER_FPS))
        if self._at_ns is not None and 0 < self._reached_s < stated_s - slack_s:
            self._doubt("recording-cut-off", seconds=self._seconds(), whole=round(stated_s))

    def _damaged(self) -> None:
        self._doubt("recording-damaged", seconds=self._seconds())

    def _seconds(self) -> int:
        return round((self._at_ns or 0) / SECOND_NS)

    def _doubt(self, code: str, **values: int | str) -> None:
        """Each kind is told once."""
        if code not in self._told:
            self._told.add(code)
            self._on_doubt(Status(code, values))


def _grey(frame: av.VideoFrame, pixel_aspect: float) -> Grey:
    """The brightness as it is stored. Mapping HDR to a screen's colours would cost far more than decoding."""
    luma = frame.format.components[0]
    if frame.format.name.startswith("yuv") and frame.format.is_planar and not frame.format.is_big_endian:
        plane, kind = frame.planes[0], np.dtype(np.uint8 if luma.bits <= 8 else np.uint16)
        stored = np.frombuffer(plane, kind).reshape(-1, plane.line_size // kind.itemsize)  # type: ignore[call-overload, unused-ignore]
        stored = stored[: frame.height, : frame.width]
        full = frame.color_range == _FULL_RANGE or frame.format.name.startswith("yuvj")
        black, white = (0, 255) if full else (16, 235)
        gain = 255 / (white - black)
        grey = cv2.addWeighted(stored, gain / 2 ** (luma.bits - 8), stored, 0, -black * gain, dtype=cv2.CV_8U)
    else:
        grey = frame.to_ndarray(format="gray")
    if abs(pixel_aspect - 1) > 0.01 and 0.25 <= pixel_aspect <= 4:
        grey = cv2.resize(grey, (round(frame.width * pixel_aspect), frame.height))
    return cast(Grey, np.ascontiguousarray(np.rot90(grey, round(frame.rotation / 90))))
