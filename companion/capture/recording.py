"""A recording whose images are loaded as `scan` loads photos."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from companion.errors.devices import explain, explained
from companion.user_files.photos import open_photo
from companion.wording import Words
from hardware import cameras
from hardware.status import Status


def _log_doubt(status: Status) -> None:
    logging.getLogger(__name__).warning("%s", Words()(explain(status)))


def open_recording(
    path: Path,
    fps: float | None = None,
    on_doubt: Callable[[Status], object] = _log_doubt,
    may_skip: Callable[[int], bool] | None = None,
) -> Iterator[cameras.Frame]:
    """Every frame of a video or of a folder of images, timed from 0.

    `on_doubt` is told what makes their timing, order or number uncertain, some of it only at the end.
    At the times at which it `may_skip`, a quicker recording is thinned to about ten frames a second.
    """
    with explained():
        return _explaining(cameras.open_recording(path, open_photo, fps, on_doubt, may_skip))


def _explaining(frames: Iterator[cameras.Frame]) -> Iterator[cameras.Frame]:
    with explained():
        yield from frames
