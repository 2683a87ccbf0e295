"""A file of fixed size for what the database cannot take. Overwriting it needs no room on the disk."""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from companion.log.entries import Entry, Header
from companion.store.files import put_in_place

# About a hundred matches.
_HALF_BYTES = 512 * 1024


class Unsaved(msgspec.Struct):
    logs: list[tuple[Header, tuple[Entry, ...]]] = []
    preferences: dict[str, Any] = {}
    format: int = 1


class Overflow:
    """Both halves hold the same, compressed, so that a power cut while writing leaves one of them whole."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "overflow"

    def allocate(self) -> None:
        if not self._path.exists():
            draft = self._path.with_suffix(".draft")
            with suppress(OSError):
                try:
                    draft.write_bytes(2 * _packed(Unsaved()))
                    put_in_place(draft, self._path)
                finally:
                    draft.unlink(missing_ok=True)

    def write(self, unsaved: Unsaved) -> bool:
        """Returns whether it is on the disk."""
        half = _packed(unsaved)
        if len(half) > _HALF_BYTES:
            return False
        with suppress(OSError), self._path.open("r+b") as file:
            for _ in range(2):
                file.write(half)
                file.flush()
                os.fsync(file.fileno())
            return True
        return False

    def read(self) -> Unsaved | None:
        """None if it is damaged."""
        if not self._path.exists():
            return Unsaved()
        for start in (0, _HALF_BYTES):
            with suppress(OSError, zlib.error, msgspec.DecodeError):
                return msgspec.json.decode(zlib.decompress(self._path.read_bytes()[start:]), type=Unsaved)
        return None


def _packed(unsaved: Unsaved) -> bytes:
    return zlib.compress(msgspec.json.encode(unsaved)).ljust(_HALF_BYTES, b"\0")
