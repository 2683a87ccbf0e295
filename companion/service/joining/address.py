"""Where phones find the table."""

from contextlib import suppress
from pathlib import Path

import msgspec
from segno.helpers import make_wifi_data

from companion.user_files.settings import ServerSettings
from hardware.network import EVERY_INTERFACE, lan_address

_NOTE = "listening.json"
_HOTSPOT = "hotspot.json"


class Hotspot(msgspec.Struct, frozen=True):
    """The table's own Wi-Fi, as the installer has noted it in the data folder."""

    name: str
    password: str
    host: str

    @property
    def qr_text(self) -> str:
        return str(make_wifi_data(self.name, self.password, "WPA"))


def installed_hotspot(folder: Path) -> Hotspot | None:
    try:
        return msgspec.json.decode((folder / _HOTSPOT).read_bytes(), type=Hotspot)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def table_address(host: str, port: int) -> str:
    """Numeric where it can be, since many phones cannot look up `.local` names."""
    if host in EVERY_INTERFACE:
        host = lan_address() or "127.0.0.1"
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}" if port == 80 else f"http://{name}:{port}"


def own_host(host: str) -> str:
    """For this computer to reach the table: loopback where it can be, which needs no network."""
    return "127.0.0.1" if host in EVERY_INTERFACE else host


def note_listening(folder: Path, where: ServerSettings | None) -> None:
    """Write down where the table listens, so that `companion join` finds it. None removes the note."""
    with suppress(OSError):
        if where is None:
            (folder / _NOTE).unlink()
        else:
            (folder / _NOTE).write_bytes(msgspec.json.encode(where))


def listening(folder: Path) -> ServerSettings | None:
    try:
        return msgspec.json.decode((folder / _NOTE).read_bytes(), type=ServerSettings)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None
