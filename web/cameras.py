"""What the pages need of the application to choose a camera, or to be one."""

from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from web.records import Aim

FrameKind = Literal["jpeg", "key", "delta"]
"""The last two are H.264's: a frame that stands alone, and one that builds on those before it."""


class CameraChoice(Struct, frozen=True):
    id: str
    name: str


class CameraList(Struct, frozen=True):
    choices: tuple[CameraChoice, ...]
    """Empty where the camera cannot be changed, as in the demo."""
    chosen: str
    status: str
    can_focus: bool = False


class FrameReceipt(Struct, frozen=True):
    period_ms: int
    """Leave at least this long between frames."""
    clock_wrong: bool
    """The frame was dropped for its stamp: measure the clock's offset again."""
    key_wanted: bool = False
    """H.264 frames are of no use until the next key frame."""


class CameraService(Protocol):
    """What the camera routes need of the application. Whatever takes a language may raise Refused."""

    @property
    def certificate_file(self) -> Path: ...

    @property
    def awaits_phone(self) -> bool:
        """Whether a phone is the chosen camera."""

    def cameras(self, language: str) -> CameraList: ...

    def choose(self, camera: str, sender: str, language: str) -> None:
        """`camera` is a choice's id. For `phone`, `sender` is the name that the phone has made up."""

    def focus(self, language: str) -> None: ...

    def aim(self, language: str) -> Aim:
        """With no picture and no pieces, so that it tells nothing of a hidden hand."""

    def clock_ms(self) -> float:
        """The clock that frames are stamped on."""

    def take_frame(
        self, sender: str, number: int, at_ms: float, picture: bytes, kind: FrameKind, language: str
    ) -> FrameReceipt:
        """Returns once the reader is done with it."""
