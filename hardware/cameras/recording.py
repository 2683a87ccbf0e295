"""Video files and folders of images: read whole, or played as if a camera were filming."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from hardware.cameras.camera import SECOND_NS, Frame, Grey
from hardware.cameras.opencv import open_quietly
from hardware.status import DeviceError

ImageLoader = Callable[[Path], Grey]

FOLDER_FPS = 10.0
FPS_RANGE = (0.01, 1000.0)
# HEIC and AVIF are listed so that the loader names them, where skipping would hide part of a game.
IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".pgm", ".ppm", ".gif", ".heic", ".avif"}
)
TEXT_SUFFIXES = (".txt", ".asc", ".nfo")


class _Shot(NamedTuple):
    """A frame that is decoded only if it is wanted, which must be before the next one is taken."""

    at_ns: int
    until_ns: int | None
    """When the next is due; None for the last."""
    load: Callable[[], Grey]


def open_recording(path: Path, load_image: ImageLoader, fps: float | None = None) -> Iterator[Frame]:
    """Every frame, timed from 0. `fps` overrides a video's own times. A bad path is refused at once."""
    return (Frame(shot.at_ns, shot.load()) for shot in _shots(path, load_image, fps))


class Playback:
    """A recording as a camera: it runs on the monotonic clock, and a slow reader misses frames."""

    def __init__(
        self, path: Path, load_image: ImageLoader, fps: float | None = None, started_ns: int | None = None
    ) -> None:
        """`started_ns` is when its first frame was shown, to carry on after a restart."""
        self.name = path.name
        self._shots = _shots(path, load_image, fps)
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
        return None

    def close(self) -> None:
        self._shots = iter(())


def _shots(path: Path, load_image: ImageLoader, fps: float | None) -> Iterator[_Shot]:
    if fps is not None and not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise DeviceError("recording-bad-fps", fps=f"{fps:g}", most=round(FPS_RANGE[1]))
    try:
        if path.is_dir():
            return _image_shots(_images_in(path), load_image, fps or FOLDER_FPS)
        if not path.is_file():
            raise DeviceError("recording-missing", path=str(path))
        path.open("rb").close()
    except OSError as error:
        raise DeviceError("recording-unreadable", path=str(path), reason=error.strerror or "") from error
    if path.suffix.lower() in IMAGE_SUFFIXES - {".gif"}:
        return _image_shots([path], load_image, FOLDER_FPS)
    return _video_shots(_open_video(path), path, fps)


def _images_in(folder: Path) -> list[Path]:
    """Hidden files are left out: macOS puts a "._" twin beside each image on a stick."""
    images = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".") and path.is_file()
    ]
    if not images:
        raise DeviceError("recording-empty", path=str(folder))
    return sorted(images, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _image_shots(images: list[Path], load_image: ImageLoader, fps: float) -> Iterator[_Shot]:
    for index, image in enumerate(images):
        until_ns = round((index + 1) * SECOND_NS / fps) if index + 1 < len(images) else None
        yield _Shot(round(index * SECOND_NS / fps), until_ns, partial(load_image, image))


def _open_video(path: Path) -> cv2.VideoCapture:
    """Returns it with the first frame grabbed."""
    # An absolute path, because FFmpeg takes a name such as "tcp:1.mp4" for an address.
    name = str(path.resolve())
    if any("\ud800" <= letter <= "\udfff" for letter in name):  # OpenCV crashes on a name that is not UTF-8.
        raise DeviceError("recording-bad-name", path=name.encode(errors="replace").decode())
    video = open_quietly(name, cv2.CAP_FFMPEG)
    video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    # FFmpeg would show a text file as a film of a terminal.
    if path.suffix.lower() in TEXT_SUFFIXES or not video.grab():
        raise DeviceError("recording-not-video", path=str(path))
    return video


def _video_shots(video: cv2.VideoCapture, path: Path, fps: float | None) -> Iterator[_Shot]:
    def load() -> Grey:
        decoded, colour = video.retrieve()
        if not decoded:
            raise DeviceError("recording-not-video", path=str(path))
        return cast(Grey, cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY))

    stated_fps = video.get(cv2.CAP_PROP_FPS)
    period_ns = round(SECOND_NS / (fps or (stated_fps if FPS_RANGE[0] <= stated_fps else FOLDER_FPS)))
    first_ms, at_ns = video.get(cv2.CAP_PROP_POS_MSEC), 0
    try:
        while True:
            yield _Shot(at_ns, at_ns + period_ns, load)
            if not video.grab():
                return
            # Phones film at a varying rate, so a frame's own stamp comes first. Some files have none.
            stamp_ns = round((video.get(cv2.CAP_PROP_POS_MSEC) - first_ms) * 1e6)
            at_ns = stamp_ns if fps is None and stamp_ns > at_ns else at_ns + period_ns
    finally:
        video.release()
