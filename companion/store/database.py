"""The SQLite file: checked when it is opened, backed up, and replaced by its backup when it is damaged."""

import errno
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from companion.errors import CompanionError
from companion.store.files import put_in_place
from companion.store.schema import MIGRATIONS, migrate, version_of
from companion.wording import Phrase, say

NAME = "table.sqlite3"
BACKUP_NAME = "backup.sqlite3"
_BUSY_TIMEOUT_S = 2.0


class StoreFault(CompanionError):
    """The database could not be read or written. A write that raises this changed nothing."""


class DiskFull(StoreFault):
    pass


class Damaged(StoreFault):
    pass


class Database:
    """Any thread may use it. Reading has a connection of its own, so history never holds up a move."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.backup_path = folder / BACKUP_NAME
        self.recovered: Phrase | None = None
        """What to tell people, if a damaged file had to be put aside."""
        self._write_lock = threading.RLock()
        self._read_lock = threading.RLock()
        self._backup_lock = threading.Lock()
        self._writer: sqlite3.Connection | None = None
        """None while the disk is too full to open a write-ahead log. Each write then tries again."""
        try:
            self._open()
        except DiskFull:
            self._reader = self._open_for_reading()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._write_lock, self._faults():
            writer = self._writer or self._open()
            writer.execute("BEGIN IMMEDIATE")
            try:
                yield writer
                writer.execute("COMMIT")
            finally:
                if writer.in_transaction:
                    writer.execute("ROLLBACK")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._read_lock, self._faults():
            self._reader.execute("BEGIN")
            try:
                yield self._reader
            finally:
                if self._reader.in_transaction:
                    self._reader.execute("ROLLBACK")

    def back_up(self) -> None:
        """The old backup stays until the new one has passed the check."""
        draft = self.backup_path.with_suffix(".draft")
        with self._backup_lock, self._faults():
            try:
                draft.unlink(missing_ok=True)
                with closing(_connection(self.path)) as source, closing(_connection(draft)) as copy:
                    source.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")
                if not self._is_sound(draft):
                    raise Damaged(say("service.store-damaged", reason="quick_check"))
                put_in_place(draft, self.backup_path)
            finally:
                draft.unlink(missing_ok=True)

    def recover(self) -> None:
        """For damage that shows while running. A file that passes the check stays."""
        with self._backup_lock, self._write_lock, self._read_lock:
            self.close()
            self._open()

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._reader.close()
            if self._writer is not None:
                self._writer.close()
            self._writer = None

    def _open(self) -> sqlite3.Connection:
        with self._read_lock, self._faults(), ExitStack() as stack:
            if not self._is_sound(self.path) and (self._holds_data() or self.backup_path.exists()):
                self._fall_back()
            writer = stack.enter_context(closing(_connection(self.path)))
            writer.execute("PRAGMA journal_mode = WAL")
            migrate(writer)
            self._reader, self._writer = _connection(self.path), writer
            stack.pop_all()
        return writer

    def _open_for_reading(self) -> sqlite3.Connection:
        """This takes no room on the disk, but would miss what a write-ahead log holds."""
        log = Path(f"{self.path}-wal")
        if log.exists() and log.stat().st_size:
            raise DiskFull(say("service.disk-full", path=str(self.path.parent)))
        with self._faults():
            if self.path.exists() and self.path.stat().st_size:
                reader = _connection(f"{self.path.absolute().as_uri()}?immutable=1")
                if version_of(reader):
                    return reader
            reader = _connection(":memory:")
            migrate(reader)
            return reader

    def _holds_data(self) -> bool:
        """A first start that was cut short leaves a file with no tables, which is no damage."""
        try:
            with closing(_connection(self.path)) as connection:
                return bool(connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0])
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if _is_damage(error):
                return True
            raise

    def _is_sound(self, path: Path) -> bool:
        if not path.exists():
            return False
        try:
            with closing(_connection(path)) as connection:
                version = version_of(connection)
                if version > len(MIGRATIONS):
                    raise CompanionError(say("service.store-too-new", path=str(path)))
                return version > 0 and connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if _is_damage(error):
                return False
            raise

    def _fall_back(self) -> None:
        names = (self.path.with_name(f"damaged-{number}.sqlite3") for number in count(1))
        aside = next(path for path in names if not path.exists())
        restorable = self._is_sound(self.backup_path)
        draft = self.path.with_suffix(".draft")
        if restorable:
            shutil.copyfile(self.backup_path, draft)
        # The write-ahead log goes first: left behind, it would be played into the restored file.
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").rename(f"{aside}{ending}")
        if restorable:
            put_in_place(draft, self.path)
            self.recovered = say("service.store-restored", name=aside.name)
        else:
            with suppress(FileNotFoundError):
                self.backup_path.rename(aside.with_suffix(".backup.sqlite3"))
            self.recovered = say("service.store-begun-anew", name=aside.name)

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if _is_damage(error):
                raise Damaged(say("service.store-damaged", reason=str(error))) from error
            full = _code(error) == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC
            if full or self._no_room():
                raise DiskFull(say("service.disk-full", path=str(self.path.parent))) from error
            reason = getattr(error, "strerror", None) or str(error)
            raise StoreFault(say("service.store-failed", path=str(self.path), reason=reason)) from error

    def _no_room(self) -> bool:
        """SQLite reports some failures on a full disk as plain I/O errors."""
        try:
            return shutil.disk_usage(self.path.parent).free < 64 * 1024
        except OSError:
            return False


def _connection(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path,
        timeout=_BUSY_TIMEOUT_S,
        isolation_level=None,
        check_same_thread=False,
        uri=isinstance(path, str),
    )
    try:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")
    except BaseException:
        connection.close()
        raise
    return connection


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", None) or 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    # Garbled table definitions garble SQLite's own message, and a garbled header gets the general error code.
    garbled = isinstance(error, UnicodeDecodeError) or "file format" in str(error)
    return garbled or _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
