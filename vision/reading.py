"""What the reader reports about one frame. Pixel (0, 0) is the centre of the top left pixel."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

__all__ = ["Box", "Flaw", "Point", "Reading", "Shades", "Tag"]

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom, in pixels."""


class Tag(NamedTuple):
    text: str
    corners: tuple[Point, Point, Point, Point]
    """The 21x21 code's own top left, top right, bottom right and bottom left, also in a mirror image."""
    white: float
    """The grey level that blank paper has at this place."""

    @property
    def centre(self) -> Point:
        a, b, c, d = self.corners
        return (a[0] + b[0] + c[0] + d[0]) / 4, (a[1] + b[1] + c[1] + d[1]) / 4


class Shades(Protocol):
    """A coarse picture of the frame, enough to tell a bare mat from whatever lies on it."""

    def span(self, x: float, y: float, radius_px: float) -> tuple[float, float]:
        """The darkest and the lightest local mean in the square around a point; (0, 0) off the frame."""

    def warped(self, to_px: NDArray[np.float64], size: tuple[int, int]) -> NDArray[np.uint8]:
        """A grey picture of this width and height. The 3x3 matrix takes its pixels to the frame's."""


@dataclass(frozen=True)
class Flaw:
    """Why the picture is too poor, by a stable code and the figures that the advice needs."""

    code: str
    figures: dict[str, float] = field(default_factory=dict)
    box: Box | None = None


@dataclass(frozen=True)
class Reading:
    """What the reader found in one frame.

    Each tag here was confirmed in this frame's own pixels. One that lay still equals its last report.
    """

    size: tuple[int, int]
    tags: tuple[Tag, ...]
    shades: Shades
    motion: tuple[Box, ...] = ()
    """Where something moved since the frame before; noise, flicker and exposure steps are not motion."""
    flaws: tuple[Flaw, ...] = ()
    foreign: tuple[str, ...] = ()
    """The texts of QR codes that lie in a frame like ours but are none of our tags."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Every frame's reading goes to another process, and plain tuples pickle three times as fast."""
        return _unpickled, ({**vars(self), "tags": [*map(tuple, self.tags)]},)


def _unpickled(fields: dict[str, Any]) -> Reading:
    fields["tags"] = tuple(map(Tag._make, fields["tags"]))
    return Reading(**fields)
