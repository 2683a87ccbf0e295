"""A recording whose images are loaded as `scan` loads photos."""

from collections.abc import Iterator
from pathlib import Path

from companion.device_words import explained
from hardware import cameras
from hardware.cameras.camera import Grey
from hardware.status import DeviceError


def open_recording(path: Path, fps: float | None = None) -> Iterator[cameras.Frame]:
    """Every frame of a video, or of a folder of images in natural name order, timed from 0."""
    with explained():
        return _explaining(cameras.open_recording(path, load_image, fps))


def load_image(path: Path) -> Grey:
    from vision.photo import PhotoError, load_photo

    try:
        return load_photo(path)
    except PhotoError as error:
        raise DeviceError("recording-bad-image", path=str(path), reason=str(error)) from error


def _explaining(frames: Iterator[cameras.Frame]) -> Iterator[cameras.Frame]:
    with explained():
        yield from frames
