"""The SQLite file: checked when it is opened, backed up, and rebuilt from its copies when it is damaged."""

import errno
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.store import copies, rows
from companion.store.backups import Backups, WriteCounter, connect, read_only
from companion.store.files import put_in_place
from companion.store.schema import MIGRATIONS, migrate, version_of
from companion.wording import Phrase, say

T = TypeVar("T")

NAME = "table.sqlite3"
RECOVERY_NOTICE = "recovery-notice"
"""The preference that holds `Database.recovered`, so that a restart does not hush it up."""
# A file with no tables yet is one page.
_EMPTY_BYTES = 4096
# Checking more would keep the page waiting. Larger files are checked as they are read and backed up.
_CHECKED_AT_START_BYTES = 16 * 1024 * 1024
# A move does not wait for a rebuild.
_LOCK_TIMEOUT_S = 2.0
_DISK_ERRORS = (
    sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM, sqlite3.SQLITE_PROTOCOL,
)  # fmt: skip


class StoreFault(CompanionError):
    """The database could not be read or written. A write that raises this changed nothing."""


class DiskFull(StoreFault):
    pass


class Damaged(StoreFault):
    pass


class Database:
    """The SQLite file and its backups.

    Any thread may use it. Reading has a connection of its own, so history never holds up a move.
    """

    def __init__(self, folder: Path, give_up_reserve: Callable[[], bool] = lambda: False) -> None:
        """`give_up_reserve` frees room on a full disk, and says whether there was any to free."""
        self.path = folder / NAME
        self.recovered: Phrase | None = None
        """What to tell people, if the file had to be rebuilt."""
        self._backups = Backups(folder)
        self._counter = WriteCounter(folder)
        self._give_up_reserve = give_up_reserve
        self._write_lock = threading.RLock()
        self._read_lock = threading.RLock()
        self._backup_lock = threading.Lock()
        self._files: list[int | None] = []
        self._reader = connect(":memory:")
        self._writer: sqlite3.Connection | None = None
        """None while the file cannot be opened for writing. Each write then tries again."""
        with suppress(DiskFull):
            self._open()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        if not self._write_lock.acquire(timeout=_LOCK_TIMEOUT_S):
            raise StoreFault(say("service.store-busy"))
        with ExitStack() as stack, self._faults():
            stack.callback(self._write_lock.release)
            writer = self._writer or self._open()
            if self.displaced:
                raise Damaged(say("service.store-damaged"))
            with _transaction(writer, "BEGIN IMMEDIATE"):
                yield writer
                writes = rows.writes_in(writer) + 1
                rows.put_value(writer, "preferences", rows.WRITES, b"%d" % writes)
            self._counter.write(writes)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._read_lock, self._faults(), _transaction(self._reader, "BEGIN"):
            yield self._reader

    def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Like `writing`, but it tries once more after making room or mending damage."""
        try:
            with self.writing() as connection:
                return work(connection)
        except DiskFull:
            if not self._give_up_reserve():
                self._backups.drop_older()
        except Damaged:
            self.recover()
        with self.writing() as connection:
            return work(connection)

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Like `reading`, but it tries once more after mending damage."""
        with suppress(Damaged), self.reading() as connection:
            return work(connection)
        self.recover()
        with self.reading() as connection:
            return work(connection)

    @property
    def displaced(self) -> bool:
        """The open files were deleted, moved or replaced. SQLite would go on writing to them in vain."""
        return self._writer is not None and self._files != self._file_numbers()

    def back_up(self) -> None:
        """Raises Damaged, and keeps every backup, unless the new one is sound and up to date."""
        with self._backup_lock, self._faults():
            if self.displaced:
                raise Damaged(say("service.store-damaged"))
            self._backups.require_room(self.path.stat().st_size)
            deletion = self.unerased()
            with closing(connect(self.path)) as source:
                if deletion:
                    _compact(source)
                self._backups.add(source, self._counter.read())
            if deletion:
                self._finish_erasing(deletion)

    def unerased(self) -> bytes | None:
        """Stands for the latest deletion, until a backup has taken its traces out of every file."""
        with self.reading() as connection:
            return rows.get_value(connection, "preferences", rows.UNERASED)

    def recover(self) -> None:
        """Rebuild a file whose damage shows while running. One that passes the check stays."""
        with self._backup_lock, self._write_lock, self._read_lock, self._faults():
            if self.displaced:
                # The open connection still sees everything.
                self.path.parent.mkdir(mode=0o700, exist_ok=True)
                with suppress(rows.BadRow):
                    self._backups.add(self._reader, 0)
            self.close()
            self._open(suspect=True)

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._reader.close()
            if self._writer is not None:
                self._writer.close()
            self._writer = None

    def _finish_erasing(self, deletion: bytes) -> None:
        """Nothing can be taken out of a damaged file, so it goes as a whole."""
        self._backups.drop_older()
        for path in (*self.path.parent.glob("damaged-*.sqlite3*"), *self.path.parent.glob("*.rebuilt*")):
            path.unlink()
        with self.writing() as connection:
            if rows.get_value(connection, "preferences", rows.UNERASED) == deletion:
                rows.remove_value(connection, "preferences", rows.UNERASED)

    def _open(self, *, suspect: bool = False) -> sqlite3.Connection:
        with self._read_lock:
            self._reader.close()
            try:
                with self._faults():
                    writer = self._writer = self._open_for_writing(suspect=suspect)
                    self._reader = connect(self.path)
            except StoreFault:
                self._reader = self._open_for_reading()
                raise
        self._files = self._file_numbers()
        return writer

    def _open_for_writing(self, *, suspect: bool) -> sqlite3.Connection:
        rebuilt = self.path.with_suffix(".rebuilt")
        if rebuilt.exists() and not self.path.exists():
            put_in_place(rebuilt, self.path)
        if self._is_damaged(suspect=suspect):
            self._rebuild(rebuilt)
        with ExitStack() as stack:
            writer = stack.enter_context(closing(connect(self.path)))
            writer.execute("PRAGMA journal_mode = WAL")
            migrate(writer)
            with _transaction(writer, "BEGIN IMMEDIATE"):
                rows.upgrade(writer)
            notice = rows.get_value(writer, "preferences", RECOVERY_NOTICE) or b"null"
            self.recovered = msgspec.json.decode(notice, type=Phrase | None)
            stack.pop_all()
        return writer

    def _open_for_reading(self) -> sqlite3.Connection:
        """This takes no room on the disk. It gives the first copy that is sound and up to date."""
        log, writes = Path(f"{self.path}-wal"), self._counter.read()
        paths = [path for path in (self.path, *self._backups.paths) if path.exists() and path.stat().st_size]
        for path in paths:
            with suppress(*copies.READ_ERRORS), ExitStack() as stack:
                logged = path == self.path and log.exists() and log.stat().st_size
                reader = stack.enter_context(closing(read_only(path, with_log=bool(logged))))
                copies.check(reader)
                if version_of(reader) and rows.writes_in(reader) >= writes:
                    stack.pop_all()
                    return reader
        if writes or any(path.stat().st_size > _EMPTY_BYTES for path in paths):
            raise StoreFault(say("service.store-unreadable", path=str(self.path.parent)))
        reader = connect(":memory:")
        migrate(reader)
        return reader

    def _is_damaged(self, *, suspect: bool) -> bool:
        was_used = self._counter.read() > 0 or any(path.exists() for path in self._backups.paths)
        if not self.path.exists():
            return was_used
        try:
            with closing(connect(self.path)) as connection:
                if version_of(connection) > len(MIGRATIONS):
                    raise CompanionError(say("service.store-too-new", path=str(self.path)))
                if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                    # A first start that was cut short leaves a file with no tables.
                    return was_used
                is_old = version_of(connection) < len(MIGRATIONS)
                is_small = self.path.stat().st_size < _CHECKED_AT_START_BYTES
                copies.check(connection, matches=suspect or is_old or is_small)
                connection.executescript("BEGIN IMMEDIATE; PRAGMA user_version = 0; ROLLBACK")
                return rows.writes_in(connection) < self._counter.read()
        except copies.READ_ERRORS as error:
            # One byte of the header makes a file read-only.
            if _is_damage(error) or (_code(error) == sqlite3.SQLITE_READONLY and _is_writable(self.path)):
                return True
            raise

    def _rebuild(self, draft: Path) -> None:
        names = (self.path.with_name(f"damaged-{number}.sqlite3") for number in count(1))
        aside = next(path for path in names if not path.exists())
        draft.unlink(missing_ok=True)
        try:
            with closing(connect(draft)) as target, self._backups.opened(self.path) as sources:
                migrate(target)
                with _transaction(target, "BEGIN IMMEDIATE"):
                    found = self._merge(target, sources, aside.name)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        # The write-ahead log goes first: left behind, it would be played into the new file.
        for ending in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{self.path}{ending}").rename(f"{aside}{ending}")
        if not found:
            self._backups.put_aside(aside)
        put_in_place(draft, self.path)

    def _merge(self, target: sqlite3.Connection, sources: list[sqlite3.Connection], aside: str) -> bool:
        """Fill the new file, with the notice of what happened. Returns whether anything was saved."""
        writes = {copy: copies.writes_in(copy) for copy in sources}
        latest = max([self._counter.read(), *(number or 0 for number in writes.values())])
        # A count that cannot be read leaves its copy as the newest.
        rebuilt = copies.rebuild(target, sorted(sources, key=lambda copy: -(writes[copy] or latest)))
        up_to_date = (copy for copy in sources if writes[copy] == latest and self._counter.read())
        if rebuilt.incomplete:
            outcome = say("service.store-some-lost", count=rebuilt.incomplete)
        elif any(map(copies.is_sound, up_to_date)):
            outcome = say("service.store-nothing-lost")
        else:
            outcome = say("service.store-maybe-lost")
        if not self.path.exists():
            notice = say("service.store-vanished", outcome=outcome)
        elif rebuilt.rows:
            notice = say("service.store-restored", outcome=outcome, name=aside)
        else:
            notice = say("service.store-begun-anew", name=aside)
        rows.put_value(target, "preferences", RECOVERY_NOTICE, msgspec.json.encode(notice))
        rows.put_value(target, "preferences", rows.WRITES, b"%d" % (latest + 1))
        return bool(rebuilt.rows)

    def _file_numbers(self) -> list[int | None]:
        def number(path: Path) -> int | None:
            with suppress(OSError):
                return path.stat().st_ino
            return None

        return [number(self.path), number(Path(f"{self.path}-wal"))]

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if _is_damage(error):
                raise Damaged(say("service.store-damaged")) from error
            full = _code(error) == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC
            if _code(error) == sqlite3.SQLITE_BUSY:
                raise StoreFault(say("service.store-busy")) from error
            if full or self._no_room():
                raise DiskFull(say("service.disk-full", path=str(self.path.parent))) from error
            raise StoreFault(
                say("service.store-failed", path=str(self.path), reason=reason_for(error))
            ) from error

    def _no_room(self) -> bool:
        """SQLite reports some failures on a full disk as plain I/O errors."""
        try:
            return shutil.disk_usage(self.path.parent).free < 64 * 1024
        except OSError:
            return False


def _compact(connection: sqlite3.Connection) -> None:
    """Even with `secure_delete`, rows live on in the write-ahead log, and in gaps where they lay before."""
    connection.execute("VACUUM")
    if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise StoreFault(say("service.store-busy"))


@contextmanager
def _transaction(connection: sqlite3.Connection, begin: str) -> Iterator[None]:
    connection.execute(begin)
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def _is_writable(path: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (path.parent, *path.parent.glob(f"{path.name}*")))


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", None) or 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_IOERR_SHORT_READ:
        return True
    misuse = isinstance(error, OSError | sqlite3.ProgrammingError)
    return not misuse and _code(error) not in _DISK_ERRORS
