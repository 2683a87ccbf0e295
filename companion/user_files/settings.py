"""The settings file: one TOML document in which every key is optional. See docs/settings.md."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from platformdirs import user_data_path

from companion.errors import CompanionError
from companion.user_files.textfile import parse_toml, read_text
from companion.wording import LANGUAGES, say

__all__ = [
    "BuzzerSettings",
    "CameraSettings",
    "Line",
    "Pin",
    "Pins",
    "ServerSettings",
    "Settings",
    "SpeakerSettings",
    "load_settings",
    "parse_settings",
]

FORMAT = 1
PATH_VARIABLE = "COMPANION_SETTINGS"
SYSTEM_FILE = Path("/etc/table-companion/settings.toml")
USER_FILE = Path("~/.config/table-companion/settings.toml")

# GPIO 0 and 1 belong to a HAT's memory.
Pin = Annotated[int, Meta(ge=2, le=27)]
Pins = Annotated[tuple[Pin, ...], Meta(max_length=6)]
Line = Annotated[str, Meta(max_length=1000, pattern=r"\A[^\x00-\x1f]*\Z")]
_HOST_NAME = re.compile(r"[A-Za-z0-9._:-]{1,253}")


class _Section(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """A misspelt key is an error, since ignoring it would leave someone puzzled."""


class ServerSettings(_Section, frozen=True):
    host: Line = "0.0.0.0"
    port: Annotated[int, Meta(ge=1, le=65535)] = 8080
    names: Annotated[tuple[Line, ...], Meta(max_length=20)] = ()
    """More host names that the pages answer to."""


class CameraSettings(_Section, frozen=True):
    source: Line = "auto"
    size: tuple[Annotated[int, Meta(ge=320, le=8192)], Annotated[int, Meta(ge=240, le=8192)]] | None = None
    fps: Annotated[float, Meta(ge=1, le=120)] = 30.0
    idle_fps: Annotated[float, Meta(ge=0.5, le=120)] = 2.0
    mains_hz: Literal[0, 50, 60] = 50
    focus_cm: Annotated[float, Meta(ge=10, le=500)] | None = None
    exposure_ms: Annotated[float, Meta(ge=0.1, le=250)] | None = None
    delay_ms: Annotated[float, Meta(ge=0, le=1000)] | msgspec.UnsetType = msgspec.UNSET
    """How long a network camera's frames take to arrive."""


class BuzzerSettings(_Section, frozen=True):
    pins: Pins = (17, 27, 22, 23)
    lamps: Pins = ()
    """The nth lamp belongs to the nth buzzer."""
    tie_ms: Annotated[float, Meta(ge=0, le=100)] = 0.2
    loose_tie_ms: Annotated[float, Meta(ge=0, le=500)] = 50.0
    """For keys and phones, whose presses cross a network."""

    @property
    def tie_ns(self) -> int:
        return round(self.tie_ms * 1e6)

    @property
    def loose_tie_ns(self) -> int:
        return round(self.loose_tie_ms * 1e6)


class SpeakerSettings(_Section, frozen=True):
    volume: Annotated[int, Meta(ge=0, le=100)] = 80
    device: Line = "auto"


class Settings(_Section, frozen=True):
    format: int = FORMAT
    language: Line = LANGUAGES[0]
    data_dir: Line = ""
    server: ServerSettings = ServerSettings()
    camera: CameraSettings = CameraSettings()
    buzzers: BuzzerSettings = BuzzerSettings()
    speaker: SpeakerSettings = SpeakerSettings()

    @property
    def data_folder(self) -> Path:
        if self.data_dir:
            return _at_home(Path(self.data_dir))
        # The first release kept matches in Linux's place on every system.
        linux = _at_home(Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "table-companion")
        return linux if os.access(linux, os.F_OK) else user_data_path("table-companion", appauthor=False)

    @property
    def voices_folder(self) -> Path:
        """Where Piper's voices are looked for."""
        return self.data_folder / "voices"


class _Version(msgspec.Struct):
    format: int = FORMAT


def load_settings(path: Path | None = None) -> Settings:
    """Read the first of `path`, $COMPANION_SETTINGS, the user's file and the system's, or give defaults."""
    if path is None and os.environ.get(PATH_VARIABLE):
        path = Path(os.environ[PATH_VARIABLE])
    if path is None:
        # Notepad and TextEdit add an ending, and hide it.
        own = [Path(f"{_at_home(USER_FILE)}{ending}") for ending in ("", ".txt", ".toml")]
        path = next((file for file in (*own, SYSTEM_FILE) if os.access(file, os.F_OK)), None)
    if path is None:
        return Settings()
    settings = parse_settings(read_text(path), str(path))
    if not settings.data_dir:
        return settings
    # A relative folder lies beside the file, so that every command finds the same one.
    return msgspec.structs.replace(settings, data_dir=str(path.absolute().parent / settings.data_folder))


def parse_settings(text: str, source: str) -> Settings:
    found = parse_toml(text, _Version, source).format
    if found != FORMAT:
        raise CompanionError(say("device.settings-format", path=source, found=found, known=FORMAT))
    settings = parse_toml(text, Settings, source)
    buzzers, language = settings.buzzers, settings.language.lower()
    if language not in LANGUAGES:
        raise CompanionError(say("device.settings-language", path=source, value=language, known=LANGUAGES))
    for pin, uses in Counter(buzzers.pins + buzzers.lamps).items():
        if uses > 1:
            raise CompanionError(say("device.settings-pin-twice", path=source, pin=pin))
    if len(buzzers.lamps) > len(buzzers.pins):
        raise CompanionError(say("device.settings-spare-lamps", path=source))
    for name in (settings.server.host, *settings.server.names):
        if not _HOST_NAME.fullmatch(name):
            raise CompanionError(say("device.settings-host-name", path=source, value=name))
    camera = msgspec.structs.replace(settings.camera, source=settings.camera.source.strip())
    return msgspec.structs.replace(settings, language=language, camera=camera)


def _at_home(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:  # "~nobody-known", or an account without a home.
        return path
