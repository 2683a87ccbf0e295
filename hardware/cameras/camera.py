"""What every camera offers."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
SECOND_NS = 1_000_000_000

# Even the slowest exposure gives several frames in this time, so silence means a loose cable.
FRAME_TIMEOUT_S = 3.0


class Frame(NamedTuple):
    at_ns: int
    """When it was taken: on the monotonic clock from a camera, and from 0 in a recording."""
    grey: Grey


class Camera(Protocol):
    @property
    def name(self) -> str: ...

    def read(self) -> Frame | None:
        """The newest frame, waiting for one if need be; None at a recording's end. Raises DeviceError."""

    def close(self) -> None: ...


@runtime_checkable
class Focusing(Protocol):
    """A camera that holds its focus, since a lens that hunts whenever a hand passes would blur the table."""

    @property
    def can_focus(self) -> bool: ...

    def focus(self) -> None:
        """Focus once more. Call it between reads."""


@dataclass(frozen=True)
class CameraOptions:
    size: tuple[int, int] | None = None
    """None takes what suits the camera."""
    fps: float = 30.0
    mains_hz: int = 50
    """0 turns flicker avoidance off."""
    focus_cm: float | None = None
    """None focuses at the start, and whenever `focus` is called."""
    exposure_ms: float | None = None
    delay_ms: float = 0.0
    """How long a network camera's frames take to arrive."""
