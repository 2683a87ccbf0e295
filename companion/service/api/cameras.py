"""Lets phones choose the camera, focus it, or be it: `web.cameras.CameraService`."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from companion.capture import Capture
from companion.errors import CompanionError
from companion.errors.devices import explain
from companion.games.game import Setup
from companion.service.api.aiming import aim_of
from companion.service.play.inbox import Inbox, Unavailable
from companion.service.play.table_state import TableState
from companion.wording import Phrase, Words, say
from hardware.cameras.source import is_recording, is_stream, webcams
from hardware.header import on_a_pi
from web.cameras import CameraChoice, CameraList, FrameKind, FrameReceipt
from web.records import Aim
from web.service import Refused

# By what the table was started with, so that `none` never brings back a camera that was chosen under `auto`.
_CHOICE_KEYS = {"auto": "camera", "none": "camera-in-place-of-none"}
# A phone that has just become the camera is about to be aimed, which needs quick answers.
_AIMED_FOR_S = 90.0
# A screen that aims asks twice a second.
AIMING_LINGERS_S = 3.0
# Stands for a stream's address or a recording's path, which phones neither see nor give.
_CONFIGURED = "configured"


def first_source(configured: str, recall: Callable[[str, str], str]) -> str:
    """A phone's choice outlasts a restart, unless the settings name a camera or that webcam has gone."""
    chosen = recall(_CHOICE_KEYS.get(configured, ""), "")
    return chosen if chosen in _choices(configured) else configured


def _choices(configured: str) -> dict[str, Phrase | str]:
    """A table that was started with `none` does not let phones switch on the computer's own cameras."""
    choices: dict[str, Phrase | str] = {}
    if configured == "none":
        choices["none"] = say("device.choice-none")
    else:
        if is_stream(configured):
            choices[_CONFIGURED] = say("device.choice-stream")
        elif is_recording(configured):
            choices[_CONFIGURED] = say("device.choice-recording")
        choices["auto"] = say("device.choice-auto")
        if on_a_pi():
            choices["pi"] = say("device.choice-pi")
        choices |= {f"usb:{number}": name for number, name in webcams().items()}
    return choices | {"phone": say("device.choice-phone")}


class Cameras:
    def __init__(
        self, table: TableState, inbox: Inbox, refusing: Callable[[str], AbstractContextManager[None]]
    ) -> None:
        self._table, self._inbox, self._refusing = table, inbox, refusing
        self._capture = table.devices.capture
        self._sender = ""
        self._aimed: tuple[Setup | None, float] = None, 0.0

    @property
    def certificate_file(self) -> Path:
        return self._table.store.folder / "camera-certificate.pem"

    @property
    def awaits_phone(self) -> bool:
        return self._capture is not None and self._capture.source == "phone"

    def cameras(self, language: str) -> CameraList:
        words, configured = Words(language), self._table.settings.camera.source
        status = words(explain(self._table.devices.camera.status))
        if self._capture is None:
            return CameraList((), "", status)
        names, source = _choices(configured), self._capture.source
        choices = (
            CameraChoice(id, name if isinstance(name, str) else words(name)) for id, name in names.items()
        )
        return CameraList(
            tuple(choices), source if source in names else _CONFIGURED, status, self._capture.can_focus
        )

    def choose(self, camera: str, sender: str, language: str) -> None:
        configured = self._table.settings.camera.source
        with self._refusing(language):
            capture = self._changeable()
            if camera not in _choices(configured):
                raise CompanionError(say("device.choice-gone"))
            self._sender = sender or self._sender
            capture.use(configured if camera == _CONFIGURED else camera)
            if sender:
                self._wake(_AIMED_FOR_S)
            if key := _CHOICE_KEYS.get(configured):
                self._inbox.call(partial(self._table.store_writer.remember, key, camera))

    def aiming_for(self, setup: Setup | None) -> None:
        """A screen is aiming. Meanwhile the camera runs at full rate, and the camera phone advises alike."""
        self._aimed = setup, time.monotonic() + AIMING_LINGERS_S
        self._wake(AIMING_LINGERS_S)

    def aim(self, language: str) -> Aim:
        sighting, (setup, until_s) = self._table.camera_monitor.latest, self._aimed
        if sighting is None:
            return Aim(b"", (), (Words(language)(say("device.camera-starting")),), code="no-tags")
        aim = aim_of(b"", sighting.reading, setup if time.monotonic() < until_s else None, Words(language))
        return replace(aim, outlines=tuple(each for each in aim.outlines if each.kind != "piece"))

    def _wake(self, seconds: float) -> None:
        self._table.aiming_until_s = max(self._table.aiming_until_s, time.monotonic() + seconds)

    def focus(self, language: str) -> None:
        with self._refusing(language):
            if not self._changeable().focus():
                raise Unavailable(say("device.focus-fixed"))

    def clock_ms(self) -> float:
        return time.monotonic_ns() / 1e6

    def take_frame(
        self, sender: str, number: int, at_ms: float, picture: bytes, kind: FrameKind, language: str
    ) -> FrameReceipt:
        # After a restart of the table, the phone that was sending simply goes on.
        if self._capture is None or not self.awaits_phone or self._sender not in ("", sender):
            raise Refused(Words(language)(say("device.choice-replaced")), "stale")
        self._sender = sender
        on_time = self._capture.take_frame(number, round(at_ms * 1e6), picture, kind)
        period_ms = round(self._capture.phone_period_s * 1000)
        return FrameReceipt(period_ms, clock_wrong=not on_time, key_wanted=self._capture.wants_key_frame)

    def _changeable(self) -> Capture:
        if self._capture is None:
            raise Unavailable(say("device.choice-fixed"))
        return self._capture
