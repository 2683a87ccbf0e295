"""What the match thread needs of the devices. None of these calls may block, unless it says so."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from companion.capture import Capture, Picture
from hardware.status import Status

__all__ = ["Buzzers", "Camera", "Devices", "PreparingSpeaker", "Speaker"]


class Camera(Protocol):
    @property
    def status(self) -> Status: ...

    @property
    def fps(self) -> float: ...

    def set_idle(self, idle: bool, /) -> None: ...

    def picture(self, at_ns: int | None = None, width_px: int = ...) -> Picture | None:
        """Blocks."""

    def record(self, seconds: float, /) -> Sequence[Picture]:
        """Blocks."""


@runtime_checkable
class KeepsStills(Protocol):
    """A camera whose last seconds can be made into clips. Those of any other are drawn."""

    @property
    def stills(self) -> Sequence[Picture]: ...

    def keep_stills(self, wanted: bool, /) -> None: ...


class Buzzers(Protocol):
    @property
    def status(self) -> Status: ...

    def light(self, buzzer_pins: Collection[int], /) -> None: ...


class Speaker(Protocol):
    volume: int

    @property
    def status(self) -> Status: ...

    def say(self, text: str, language: str, /) -> None: ...

    def play(self, sound: str, /) -> None: ...

    def cancel(self) -> None: ...


@runtime_checkable
class PreparingSpeaker(Protocol):
    def prepare(self, text: str, language: str, /) -> None:
        """Begin to make the speech for what may be said soon."""


@dataclass(frozen=True)
class Devices:
    camera: Camera
    buzzers: Buzzers
    speaker: Speaker
    clock: Callable[[], int] = time.monotonic_ns
    """The clock of the frames' and presses' stamps. The wall clock, which jumps, only labels a match."""
    power_off: Callable[[], object] | None = None
    capture: Capture | None = None
    """`camera` again, where phones may change or focus it."""
