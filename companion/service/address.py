"""Where phones find the table."""

from contextlib import suppress
from pathlib import Path

import msgspec

from companion.doctor.network import lan_address
from companion.settings import ServerSettings

_EVERY_INTERFACE = ("0.0.0.0", "::", "")
_NOTE = "listening.json"


def table_address(host: str, port: int) -> str:
    """Numeric where it can be, since many phones cannot look up `.local` names."""
    if host in _EVERY_INTERFACE:
        host = lan_address() or "127.0.0.1"
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}" if port == 80 else f"http://{name}:{port}"


def note_listening(folder: Path, where: ServerSettings | None) -> None:
    """For `companion join`, which cannot know the flags that a running table was given. None ends that."""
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
