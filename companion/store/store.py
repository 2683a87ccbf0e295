"""The data folder as a whole: one table at a time, and room made when the disk fills up."""

import fcntl
import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Self

from companion.errors import CompanionError
from companion.log.entries import Entry, Header, Player
from companion.store.database import Damaged, Database, DiskFull
from companion.store.files import BudgetedFolder
from companion.store.household import Players, Preferences, put_player
from companion.store.matches import Matches, add_matches
from companion.wording import say

MB = 1024 * 1024
# Some thousand Booms, and a handful of bug reports: little beside the smallest SD card that holds Pi OS.
PICTURES_BUDGET_BYTES = 200 * MB
RECORDINGS_BUDGET_BYTES = 200 * MB
# Given up when the disk is full. It holds an evening's moves and the write-ahead log.
RESERVE_BYTES = 6 * MB
_ROOM_TO_OPEN_BYTES = MB


class Store:
    """Close it, or use it as a context manager. The lock ends with the process, however that ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pictures = BudgetedFolder(folder / "pictures", PICTURES_BUDGET_BYTES)
        self.recordings = BudgetedFolder(folder / "recordings", RECORDINGS_BUDGET_BYTES)
        self._reserve = folder / "reserve"
        with ExitStack() as stack:
            stack.enter_context(_locked(folder))
            if _free_bytes(folder) < _ROOM_TO_OPEN_BYTES:
                self._reserve.unlink(missing_ok=True)
            self.database = Database(folder)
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
        """Only while the disk has as much again to spare, so that the reserve itself never fills it."""
        with suppress(OSError):
            if self.short_of_room and _free_bytes(self.folder) >= 2 * RESERVE_BYTES:
                with self._reserve.open("wb") as file:
                    if hasattr(os, "posix_fallocate"):
                        os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)
                    else:
                        file.write(bytes(RESERVE_BYTES))

    def save(self, header: Header, entries: Sequence[Entry]) -> None:
        """Store a log's new entries, past a full disk or a damaged file if that can be done."""
        try:
            self.matches.save(header, entries)
        except DiskFull:
            self._reserve.unlink(missing_ok=True)
            self.matches.save(header, entries)
        except Damaged:
            self.database.recover()
            self.matches.save(header, entries)

    def take_in(self, logs: Iterable[tuple[Header, Sequence[Entry]]], players: Iterable[Player]) -> None:
        """All or nothing."""
        with self.database.writing() as connection:
            add_matches(connection, logs)
            for player in players:
                put_player(connection, player)

    def keep_picture(self, match_id: str, at_ms: int, jpeg: bytes) -> bool:
        """Moves matter more: a picture is dropped when room is short."""
        if not self.short_of_room:
            with suppress(OSError):
                self.pictures.keep(f"{match_id}.{at_ms}.jpg", jpeg)
                return True
        return False

    def picture(self, match_id: str, at_ms: int) -> bytes | None:
        return self.pictures.read(f"{match_id}.{at_ms}.jpg")

    def pictured(self, match_id: str) -> set[int]:
        """The playing times of a match that have a picture."""
        times = (path.name.split(".")[1] for path in self.pictures.path.glob(f"{match_id}.*.jpg"))
        return {int(at_ms) for at_ms in times if at_ms.isdecimal()}

    def delete_match(self, match_id: str) -> None:
        self.matches.delete(match_id)
        for folder in (self.pictures, self.recordings):
            folder.remove(lambda name: name.startswith(f"{match_id}."))


def make_folder(folder: Path) -> None:
    try:
        # It holds the join code and pictures of people's table.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from error


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def _locked(folder: Path) -> IO[bytes]:
    make_folder(folder)
    try:
        file = (folder / "lock").open("ab")
    except OSError as error:
        raise _unusable(folder, error) from error
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        file.close()
        raise CompanionError(say("service.second-copy", path=str(folder))) from error
    return file


def _unusable(folder: Path, error: OSError) -> CompanionError:
    reason = error.strerror or str(error)
    return CompanionError(say("service.folder-unusable", path=str(folder), reason=reason))
