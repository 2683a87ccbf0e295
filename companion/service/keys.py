"""The join code and the secret behind phones' cookies.

They have a file of their own: `companion join` reads and renews them beside a running table, and a database
that is restored from its backup must not bring an old code back.
"""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from companion.errors import CompanionError
from companion.store.files import put_in_place
from companion.wording import say
from web.access import new_keys
from web.records import Keys


class _Stored(msgspec.Struct):
    format: int
    keys: Keys


class KeyFile:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "keys.json"

    def read(self) -> Keys | None:
        """None if there are none, or they are damaged."""
        try:
            keys = msgspec.json.decode(self._path.read_bytes(), type=_Stored).keys
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return None
        except OSError as error:
            raise self._refusal(error) from error
        return keys if keys.code and keys.secret else None

    def read_or_make(self) -> Keys:
        return self.read() or self.renew()

    def renew(self) -> Keys:
        keys = new_keys()
        draft = self._path.with_suffix(f".{os.getpid()}.draft")
        try:
            draft.touch(mode=0o600)
            draft.write_bytes(msgspec.json.encode(_Stored(1, keys)))
            if os.geteuid() == 0:
                # Under sudo, the file must still belong to the service's user.
                owner = self._path.parent.stat()
                os.chown(draft, owner.st_uid, owner.st_gid)
            put_in_place(draft, self._path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise self._refusal(error) from error
        return keys

    def _refusal(self, error: OSError) -> CompanionError:
        key = "service.keys-forbidden" if isinstance(error, PermissionError) else "service.store-failed"
        return CompanionError(say(key, path=str(self._path), reason=error.strerror or str(error)))
