"""What crosses the pipe to the capture process and back, besides sightings and statuses."""

from collections.abc import Callable
from typing import NamedTuple

from hardware.cameras import Camera

CameraFactory = Callable[[], Camera]
"""It is pickled, and called in the capture process each time that starts."""


class Picture(NamedTuple):
    at_ns: int
    jpeg: bytes
    size: tuple[int, int]
    frame_size: tuple[int, int]
    """The size of the frame that it was made from, which is what tags' corners refer to."""


class Pace(NamedTuple):
    """Leave at least this long between frames."""

    period_s: float
    stills: bool = False
    """Send small pictures for the clips, each as a `Picture`."""


class _FocusWanted(NamedTuple):
    """To the process: focus once more."""


class _CanFocus(NamedTuple):
    """From the process: its camera holds its focus, and can be asked to focus again."""


class PictureWanted(NamedTuple):
    ticket: int
    at_ns: int | None
    width_px: int


class RecordingWanted(NamedTuple):
    ticket: int
    seconds: float


class Pictures(NamedTuple):
    """The answer to `PictureWanted` or `RecordingWanted`."""

    ticket: int
    pictures: list[Picture]
