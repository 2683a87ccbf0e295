"""The files that guard the database: its backups, and the count of its writes."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from companion.store import copies, rows
from companion.store.files import put_in_place
from companion.store.schema import stand_in_for_checksums

BACKUP_NAME = "backup.sqlite3"
_OLDER_NAMES = ("backup-2.sqlite3", "backup-3.sqlite3")
_BUSY_TIMEOUT_S = 2.0
# What a backup leaves free, for the moves that are stored meanwhile.
_SPARE_BYTES = 1024 * 1024


class Backups:
    def __init__(self, folder: Path) -> None:
        self.paths = tuple(folder / name for name in (BACKUP_NAME, *_OLDER_NAMES))
        """The newest first."""

    @contextmanager
    def opened(self, database: Path) -> Iterator[list[sqlite3.Connection]]:
        """Those that SQLite can open at all, after the database itself. They may be damaged."""
        with ExitStack() as stack:
            opened = []
            for path in filter(Path.exists, (database, *self.paths)):
                with suppress(*copies.READ_ERRORS):
                    copy = stack.enter_context(closing(read_only(path, with_log=path == database)))
                    # This makes SQLite read what is left of a file that was cut short.
                    copy.execute("PRAGMA writable_schema = ON")
                    stand_in_for_checksums(copy)
                    opened.append(copy)
            yield opened

    def add(self, source: sqlite3.Connection, least_writes: int) -> None:
        """Raises BadRow for a copy that is damaged, or has had fewer writes."""
        draft = self.paths[0].with_suffix(".draft")
        try:
            draft.unlink(missing_ok=True)
            with closing(connect(draft)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                copies.check(copy)
                if rows.writes_in(copy) < least_writes:
                    raise rows.BadRow
                rows.remove_value(copy, "preferences", rows.UNERASED)
            for older, newer in pairwise(reversed(self.paths)):
                with suppress(FileNotFoundError):
                    newer.replace(older)
            put_in_place(draft, self.paths[0])
        finally:
            draft.unlink(missing_ok=True)

    def require_room(self, size_bytes: int) -> None:
        """The older backups give way to a new one, but the newest never does."""

        def fits() -> bool:
            return shutil.disk_usage(self.paths[0].parent).free >= size_bytes + _SPARE_BYTES

        if not fits():
            self.drop_older()
        if not fits():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def drop_older(self) -> None:
        for path in [path for path in self.paths if path.exists()][1:]:
            with suppress(OSError):
                path.unlink()

    def put_aside(self, beside: Path) -> None:
        for path in filter(Path.exists, self.paths):
            path.rename(beside.with_suffix(f".{path.name}"))


class WriteCounter:
    """How many transactions the database has had, kept outside it.

    SQLite takes a damaged or missing write-ahead log for an empty one, and goes back in time without a word.
    This file is on the disk after each commit and before anybody is shown what was committed.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "write-count"

    def read(self) -> int:
        with suppress(OSError, ValueError):
            line = self._path.read_bytes()
            if line == _line(writes := int(line.split(b" ")[0])):
                return writes
        return 0

    def write(self, writes: int) -> None:
        # Overwritten in place, which works on a full disk too.
        with suppress(OSError), self._path.open("r+b" if self._path.exists() else "wb") as file:
            file.write(_line(writes))
            file.truncate()
            os.fsync(file.fileno())


def connect(path: Path | str) -> sqlite3.Connection:
    """A string is a URI."""
    connection = _connect(path)
    try:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")
    except BaseException:
        connection.close()
        raise
    return connection


def read_only(path: Path, *, with_log: bool = False) -> sqlite3.Connection:
    """Open a database for reading. Without its write-ahead log, that needs no room on the disk."""
    return _connect(f"{path.absolute().as_uri()}?{'mode=ro' if with_log else 'immutable=1'}")


def _connect(path: Path | str) -> sqlite3.Connection:
    uri = isinstance(path, str)
    return sqlite3.connect(
        path, timeout=_BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False, uri=uri
    )


def _line(writes: int) -> bytes:
    return b"%012d %08x\n" % (writes, crc32(b"%d" % writes))
