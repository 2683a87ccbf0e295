"""Video files and folders of images: read whole, or played as if a camera were filming."""

import os
import re
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from hardware.cameras.camera import SECOND_NS, Frame, Grey
from hardware.cameras.folder import folder_shots, is_picture
from hardware.cameras.shots import FPS_RANGE, OnDoubt, Shot
from hardware.status import DeviceError, Status

ImageLoader = Callable[[Path], Grey]

# These begin like a single picture.
_FILM_SUFFIXES = (".gif", ".mjpg", ".mjpeg")
# Played as a camera, a photo is shown over and over for this long: enough for any zone to settle.
_PHOTO_SHOWN_NS = 3 * SECOND_NS
_PHOTO_REPEAT_NS = SECOND_NS // 5
# After any drive letter. A mistyped address may hold a password anywhere, so no part of it is repeated.
_LIKE_AN_ADDRESS = re.compile(r"..:|[@;=?]|\d+\.\d+\.\d+\.\d+|^\W*(rt\w?p|ht+p)", re.IGNORECASE)
_THINNED_GAP_NS = 75_000_000
# In a row. So photos that were made into a film still show that they are too fast for one.
_MOST_SKIPPED = 2
_SPOILS_THE_END = ("recording-cut-off", "recording-damaged")


def open_recording(
    path: Path,
    load_image: ImageLoader,
    fps: float | None = None,
    on_doubt: OnDoubt = lambda _status: None,
    may_skip: Callable[[int], bool] | None = None,
) -> Iterator[Frame]:
    """Every frame, timed from 0. `fps` overrides a recording's own times. A bad path is refused at once.

    At the times at which it `may_skip`, a quicker recording is thinned to about ten frames a second.
    """
    shots = _shots(path, load_image, fps, on_doubt)
    return (Frame(shot.at_ns, shot.load()) for shot in (_thinned(shots, may_skip) if may_skip else shots))


def _thinned(shots: Iterator[Shot], may_skip: Callable[[int], bool]) -> Iterator[Shot]:
    """The first and the last always stay."""
    kept_ns = -_THINNED_GAP_NS
    skipped: list[Shot] = []
    for shot in shots:
        if shot.at_ns - kept_ns < _THINNED_GAP_NS and len(skipped) < _MOST_SKIPPED and may_skip(shot.at_ns):
            skipped.append(shot)
        else:
            kept_ns, skipped = shot.at_ns, []
            yield shot
    yield from skipped[-1:]


class Playback:
    """A recording as a camera: it runs on the monotonic clock, and a slow reader misses frames.

    A video that proves to be cut off or damaged raises DeviceError where it would otherwise just end.
    """

    def __init__(
        self, path: Path, load_image: ImageLoader, fps: float | None = None, started_ns: int | None = None
    ) -> None:
        """`started_ns` is when its first frame was shown, to carry on after a restart."""
        self.name = path.name
        self._doubts: list[Status] = []
        shots = _shots(path, load_image, fps, self._doubts.append)
        self._shots = _prolonged(shots) if path.is_dir() else shots
        self._started_ns = started_ns

    def read(self) -> Frame | None:
        # Taken once: a decoder that is slower than the video would never catch up with a running clock.
        now_ns = time.monotonic_ns()
        if self._started_ns is None:
            self._started_ns = now_ns
        for shot in self._shots:
            if shot.until_ns is None or self._started_ns + shot.until_ns > now_ns:
                grey, at_ns = shot.load(), self._started_ns + shot.at_ns
                time.sleep(max(0, at_ns - time.monotonic_ns()) / SECOND_NS)
                return Frame(at_ns, grey)
        for doubt in reversed(self._doubts):
            if doubt.code in _SPOILS_THE_END:
                raise DeviceError(doubt.code, **doubt.values)
        return None

    def close(self) -> None:
        self._shots = iter(())


def _prolonged(shots: Iterator[Shot]) -> Iterator[Shot]:
    """Photos that lie seconds apart become a film, since a camera that falls silent counts as lost."""
    start_ns, length_ns = 0, 0
    for shot in shots:
        length_ns = length_ns if shot.until_ns is None else shot.until_ns - shot.at_ns
        if length_ns < SECOND_NS:
            yield Shot(start_ns, shot.until_ns and start_ns + length_ns, shot.load)
            start_ns += length_ns
            continue
        load = cache(shot.load)
        for _ in range(_PHOTO_SHOWN_NS // _PHOTO_REPEAT_NS):
            yield Shot(start_ns, start_ns + _PHOTO_REPEAT_NS, load)
            start_ns += _PHOTO_REPEAT_NS


def _shots(path: Path, load_image: ImageLoader, fps: float | None, on_doubt: OnDoubt) -> Iterator[Shot]:
    if fps is not None and not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise DeviceError("recording-bad-fps", fps=f"{fps:g}", most=round(FPS_RANGE[1]))
    if _LIKE_AN_ADDRESS.search(str(path)) and not os.access(path, os.F_OK):
        raise DeviceError("recording-odd-address")
    try:
        if path.is_dir():
            return folder_shots(path, load_image, fps, on_doubt)
        if not path.is_file():
            raise DeviceError("recording-missing", path=str(path))
        if is_picture(path) and path.suffix.lower() not in _FILM_SUFFIXES:
            return iter([Shot(0, None, partial(load_image, path))])
        # FFmpeg's libraries take 30 MB, which a table with a real camera never needs.
        from hardware.cameras.video import video_shots

        return video_shots(path, fps, on_doubt)
    except OSError as error:
        name = str(error.filename or path)
        raise DeviceError("recording-unreadable", path=name, reason=error.strerror or "") from error
