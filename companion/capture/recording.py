"""A recording whose images are loaded as `scan` loads photos."""

from collections.abc import Iterator
from pathlib import Path

from companion.device_words import explained
from companion.photos import open_photo
from hardware import cameras


def open_recording(path: Path, fps: float | None = None) -> Iterator[cameras.Frame]:
    """Every frame of a video, or of a folder of images in natural name order, timed from 0."""
    with explained():
        return _explaining(cameras.open_recording(path, open_photo, fps))


def _explaining(frames: Iterator[cameras.Frame]) -> Iterator[cameras.Frame]:
    with explained():
        yield from frames
