"""The data folder as a whole: one table at a time, and room made when the disk fills up."""

import glob
import os
import shutil
import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self
from zlib import crc32

from filelock import BaseFileLock, FileLock, Timeout

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.log.entries import Entry, Header, Player
from companion.store import rows
from companion.store.database import Database, StoreFault
from companion.store.files import BudgetedFolder
from companion.store.household import Players, Preferences, put_player
from companion.store.matches import Matches, NoSuchMatch, add_matches
from companion.store.overflow import Overflow
from companion.wording import say

__all__ = ["Store", "make_folder"]

MB = 1024 * 1024
# Some thousand presses, and a handful of bug reports: little beside the smallest SD card that holds Pi OS.
PICTURES_BUDGET_BYTES = 200 * MB
RECORDINGS_BUDGET_BYTES = 200 * MB
# Given up when the disk is full. It holds an evening's moves and the write-ahead log.
RESERVE_BYTES = 6 * MB
_ROOM_TO_OPEN_BYTES = MB
_LOCK_NAME = "lock"


class Store:
    """The data folder, locked against other copies of the program.

    Close it, or use it as a context manager. The lock ends with the process, however that ends.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pictures = BudgetedFolder(folder / "pictures", PICTURES_BUDGET_BYTES)
        self.recordings = BudgetedFolder(folder / "recordings", RECORDINGS_BUDGET_BYTES)
        self.overflow = Overflow(folder)
        self._reserve = folder / "reserve"
        self._deleting = threading.Lock()
        with ExitStack() as stack:
            self._lock = _lock(folder)
            stack.callback(lambda: self._lock.release())
            if _free_bytes(folder) < _ROOM_TO_OPEN_BYTES:
                self._give_up_reserve()
            self.database = Database(folder, self._give_up_reserve)
            stack.callback(self.database.close)
            self._opened = stack.pop_all()
        self.matches = Matches(self.database)
        self.players = Players(self.database)
        self.preferences = Preferences(self.database)
        self.set_room_aside()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    @property
    def short_of_room(self) -> bool:
        return not self._reserve.exists()

    def set_room_aside(self) -> None:
        """Keep a reserve on the disk, to be given up when that is full.

        It is made only while the disk has as much again to spare, so that the reserve itself never fills it.
        """
        self.overflow.allocate()
        with suppress(OSError):
            if self.short_of_room and _free_bytes(self.folder) >= 2 * RESERVE_BYTES:
                with self._reserve.open("wb") as file:
                    if hasattr(os, "posix_fallocate"):
                        os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)
                    else:
                        file.write(bytes(RESERVE_BYTES))

    def save(self, header: Header, entries: Sequence[Entry]) -> None:
        """Store a log's new entries, past a full disk or a damaged file if that can be done."""
        self.matches.save(header, entries)

    def take_in(self, logs: Iterable[tuple[Header, Sequence[Entry]]], players: Iterable[Player]) -> None:
        """All or nothing."""
        with self.database.writing() as connection:
            for player in players:
                put_player(connection, player)
            add_matches(connection, logs)

    def keep_picture(self, match_id: str, at_ms: int, jpeg: bytes) -> bool:
        return self.keep_file(self.pictures, f"{match_id}.{at_ms}.{crc32(jpeg):08x}.jpg", jpeg)

    def keep_file(self, folder: BudgetedFolder, name: str, content: bytes) -> bool:
        """The name begins with a match's id. The file is dropped if that was deleted, or room is short."""
        is_deleted = partial(rows.was_deleted, kind="match", row_id=name.partition(".")[0])
        with self._deleting, suppress(OSError, StoreFault):
            if not self.short_of_room and not self.database.read(is_deleted):
                folder.keep(name, content)
                return True
        return False

    def picture(self, match_id: str, at_ms: int) -> bytes | None:
        """A press's picture; None if there is none, or it is damaged.

        Its name holds its checksum, unless it is from version 1.
        """
        stem = f"{match_id}.{at_ms}"
        for path in self.pictures.path.glob(f"{glob.escape(Path(stem).name)}.*jpg"):
            jpeg = self.pictures.read(path.name)
            if jpeg is not None and path.name in (f"{stem}.jpg", f"{stem}.{crc32(jpeg):08x}.jpg"):
                return jpeg
        return None

    def pictured(self, match_id: str) -> set[int]:
        """The playing times of a match that have a picture."""
        times = (path.name.split(".")[1] for path in self.pictures.path.glob(f"{match_id}.*.jpg"))
        return {int(at_ms) for at_ms in times if at_ms.isdecimal()}

    def delete_match(self, match_id: str) -> None:
        """Its files go first, so that a power cut leaves none behind. The next backup erases the rest."""
        if self.matches.header(match_id) is None:
            raise NoSuchMatch
        with self._deleting:
            for folder in (self.pictures, self.recordings):
                folder.remove(lambda name: name.lstrip(".").startswith(f"{match_id}."))
            self.matches.delete(match_id)

    def follow_folder(self) -> None:
        """If the folder or the database in it has vanished, write it again from the open connection."""
        if self.database.displaced:
            self.database.recover()
        if self.folder.is_dir() and not (self.folder / _LOCK_NAME).exists():
            self._lock.release()
            self._lock = _lock(self.folder)

    def _give_up_reserve(self) -> bool:
        with suppress(OSError):
            self._reserve.unlink()
            return True
        return False


def make_folder(folder: Path) -> None:
    try:
        # It holds the join code and pictures of people's table.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from error


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def _lock(folder: Path) -> BaseFileLock:
    make_folder(folder)
    lock = FileLock(folder / _LOCK_NAME, thread_local=False)
    try:
        # The library would take a file that it may not write for one that is locked.
        (folder / _LOCK_NAME).touch()
        lock.acquire(timeout=0)
    except Timeout as error:
        raise CompanionError(say("service.second-copy", path=str(folder))) from error
    except OSError as error:
        raise _unusable(folder, error) from error
    return lock


def _unusable(folder: Path, error: OSError) -> CompanionError:
    return CompanionError(say("service.folder-unusable", path=str(folder), reason=reason_for(error)))
