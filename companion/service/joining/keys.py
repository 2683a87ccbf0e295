"""The join code and the secret behind phones' cookies.

They have a file of their own: `companion join` reads and renews them beside a running table, and a database
that is restored from its backup must not bring an old code back.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import msgspec

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.store.files import put_in_place
from companion.wording import say
from web.access import new_keys
from web.records import Keys

_FORMAT = 2


class _Stored(msgspec.Struct):
    format: int
    keys: Keys
    checksum: int | None = None
    """From format 2 on."""


class KeyFile:
    """Reads and renews the keys. A spare copy stands in for a damaged file, so that phones stay joined."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "keys.json"
        self._spare = folder / "keys.spare.json"

    def read(self) -> Keys | None:
        """The stored keys; None if there are none, or both files are damaged."""
        return self._read(self._path) or (self._read(self._spare) if self._path.exists() else None)

    def read_or_make(self) -> Keys:
        keys = self.read()
        if keys is None:
            return self.renew()
        with suppress(CompanionError):
            if self._read(self._path) != self._read(self._spare):
                self._write(keys, self._spare, self._path)
        return keys

    def renew(self) -> Keys:
        keys = new_keys()
        with suppress(OSError):
            self._spare.unlink()
        self._write(keys, self._path)
        with suppress(CompanionError):
            self._write(keys, self._spare)
        return keys

    def _read(self, path: Path) -> Keys | None:
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=_Stored)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return None
        except OSError as error:
            raise self._refusal(error) from error
        keys = stored.keys
        return (
            keys
            if keys.code and keys.secret and (stored.format == 1 or stored.checksum == _checksum(keys))
            else None
        )

    def _write(self, keys: Keys, *paths: Path) -> None:
        draft = self._path.with_suffix(f".{os.getpid()}.draft")
        try:
            for path in paths:
                draft.touch(mode=0o600)
                draft.write_bytes(msgspec.json.encode(_Stored(_FORMAT, keys, _checksum(keys))))
                if sys.platform != "win32" and os.geteuid() == 0:
                    # Under sudo, the file must still belong to the service's user.
                    owner = self._path.parent.stat()
                    os.chown(draft, owner.st_uid, owner.st_gid)
                put_in_place(draft, path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise self._refusal(error) from error

    def _refusal(self, error: OSError) -> CompanionError:
        key = "service.keys-forbidden" if isinstance(error, PermissionError) else "service.store-failed"
        return CompanionError(say(key, path=str(self._path), reason=reason_for(error)))


def _checksum(keys: Keys) -> int:
    return crc32(f"{keys.code} {keys.secret}".encode())
