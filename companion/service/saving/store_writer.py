"""Writes logs and preferences to the database, or else to the overflow file, and makes the backups."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

from companion.errors import CompanionError
from companion.log.entries import Entry, Header
from companion.service.play.snapshot import Trouble
from companion.store.database import RECOVERY_NOTICE, Damaged, DiskFull, StoreFault
from companion.store.overflow import Unsaved
from companion.store.rows import without_player
from companion.store.store import Store
from companion.wording import say

T = TypeVar("T")

RETRY_S = 2.0
ROOM_CHECK_S = 2.0
# The most play that a damaged file can cost. A finished match is backed up at once.
BACKUP_EVERY_S = 180.0
# Let the page come up first.
FIRST_BACKUP_S = 10.0
# More matches than are begun between two backups.
_LOGS_KEPT = 8
# A phone waits 10 s for a command.
_ERASING_AWAITED_S = 5.0

_log = logging.getLogger(__name__)


class StoreWriter:
    """The match thread's way to the disk. Its retries and backups run on the real clock, not the match's."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._overflowed = store.overflow.read()
        """What was last given to the overflow file; None to write it again."""
        self._overflow_works = True
        if self._overflowed is None:
            store.database.recovered = say("service.store-maybe-lost")
        unsaved = self._overflowed or Unsaved()
        self._logs: dict[str, tuple[Header, Sequence[Entry]]] = {log[0].id: log for log in unsaved.logs}
        self._preferences: dict[str, object] = dict(unsaved.preferences)
        self._recent: dict[str, tuple[Header, Sequence[Entry]]] = {}
        """The latest logs, which are stored again if damage takes them before a backup has them."""
        self._remembered: dict[str, object] = {}
        self._recovered = store.database.recovered
        self._fault: StoreFault | None = None
        self._backup_fault: StoreFault | None = None
        self._retry_s = 0.0
        self._room_check_s = 0.0
        self._short_of_room = False
        self._backups = ThreadPoolExecutor(1, "backup")
        self._backup: Future[None] | None = None
        self._backup_due_s: float | None = time.monotonic() + FIRST_BACKUP_S
        self._write()

    @property
    def saved(self) -> bool:
        """Whether switching off would lose nothing."""
        return self._overflow_works or not (self._logs or self._preferences)

    @property
    def state(self) -> str:
        if self._fault is not None:
            return "full" if isinstance(self._fault, DiskFull) else "failing"
        return "nearly-full" if self._short_of_room else "ok"

    def troubles(self) -> list[Trouble]:
        troubles = []
        if self._fault is not None:
            why = self._fault.phrase
            text = say("service.overflowed", why=why) if self.saved else say("service.not-stored", why=why)
            troubles.append(Trouble(f"store-{self.state}", text))
        elif self._short_of_room:
            troubles.append(Trouble("store-nearly-full", say("service.disk-nearly-full")))
        elif self._backup_fault is not None:
            troubles.append(
                Trouble("store-no-backup", say("service.no-backup", why=self._backup_fault.phrase))
            )
        if self._store.database.recovered is not None:
            troubles.append(Trouble("store-recovered", self._store.database.recovered))
        return troubles

    def keep(self, header: Header, entries: Sequence[Entry]) -> None:
        self._recent.pop(header.id, None)
        self._logs[header.id] = self._recent[header.id] = header, entries
        if len(self._recent) > _LOGS_KEPT:
            del self._recent[next(iter(self._recent))]

    def remember(self, name: str, value: object) -> None:
        self._preferences[name] = self._remembered[name] = value

    def recall(self, name: str, default: T) -> T:
        waiting = self._preferences.get(name)
        return waiting if isinstance(waiting, type(default)) else self._store.preferences.get(name, default)

    def load(self, match_id: str) -> tuple[Header, Sequence[Entry]]:
        return self._logs.get(match_id) or self._store.matches.load(match_id)

    def waiting(self) -> dict[str, tuple[Header, Sequence[Entry]]]:
        """The logs that are not wholly on the disk, by id and the oldest first. Any thread may call this."""
        return self._logs.copy()

    def forget(self, match_id: str) -> None:
        self._logs.pop(match_id, None)
        self._recent.pop(match_id, None)

    def delete_player(self, player_id: str) -> None:
        self._store.players.delete(player_id)
        for logs in (self._logs, self._recent):
            logs.update({key: (without_player(log[0], player_id), log[1]) for key, log in logs.items()})

    def await_backup(self) -> None:
        """Any thread may call this."""
        if backup := self._backup:
            wait([backup], _ERASING_AWAITED_S)

    def erase_deleted(self) -> None:
        """Back up at once, which takes what was deleted out of every file."""
        self._write()
        self._backup = self._backups.submit(self._back_up)

    def back_up_soon(self) -> None:
        self.back_up_within(BACKUP_EVERY_S)

    def back_up_within(self, seconds: float) -> None:
        due_s = time.monotonic() + seconds
        self._backup_due_s = min(due_s, self._backup_due_s or due_s)

    def flush(self) -> None:
        now_s = time.monotonic()
        if (self._logs or self._preferences) and now_s >= self._retry_s:
            self._write()
            self._retry_s = 0.0 if self._fault is None else now_s + RETRY_S
            self._short_of_room = self._store.short_of_room
        if now_s >= self._room_check_s:
            self._room_check_s = now_s + ROOM_CHECK_S
            self._check_folder()
        self._see_to_backup(now_s)
        if self._recovered is not (recovered := self._store.database.recovered):
            self._recovered = recovered
            if recovered is None:
                self._preferences[RECOVERY_NOTICE] = None
            else:
                # The rebuilt file may be older than what is in memory.
                self._preferences = dict(self._remembered)
                self._logs = self._recent | self._logs
            self._write()
        self._update_overflow()

    def close(self) -> None:
        """Raises CompanionError if something that was shown is lost."""
        self._write()
        self._update_overflow()
        self._backups.shutdown()
        with suppress(StoreFault):
            if self._store.database.unerased():
                self._back_up()
        if self._fault is not None and not self.saved:
            raise CompanionError(say("service.stopped-unsaved", why=self._fault.phrase))

    def _update_overflow(self) -> None:
        logs = [(header, tuple(entries)) for header, entries in self._logs.values()]
        unsaved = Unsaved(logs, dict(self._preferences))
        if unsaved != self._overflowed:
            self._overflowed, self._overflow_works = unsaved, self._store.overflow.write(unsaved)

    def _check_folder(self) -> None:
        try:
            self._store.follow_folder()
        except CompanionError as error:
            self._fault = StoreFault(error.phrase)
        else:
            if not self._logs and not self._preferences:
                self._fault = None
        self._store.set_room_aside()
        if not self._overflow_works:
            self._overflowed = None
        self._short_of_room = self._store.short_of_room

    def _write(self) -> None:
        try:
            for match_id, (header, entries) in list(self._logs.items()):
                self._store.save(header, entries)
                del self._logs[match_id]
                self.back_up_within(0 if entries and entries[-1].winners else BACKUP_EVERY_S)
            for name, value in list(self._preferences.items()):
                self._store.preferences.set(name, value)
                del self._preferences[name]
                self.back_up_soon()
        except StoreFault as fault:
            if self._fault is None:
                _log.warning("%s", fault)
            self._fault = fault
        else:
            self._fault = None

    def _see_to_backup(self, now_s: float) -> None:
        if self._backup is not None and self._backup.done():
            failure = self._backup.exception()
            self._backup_fault = failure if isinstance(failure, StoreFault) else None
            if failure:
                _log.warning("No backup was made: %s", failure)
                self.back_up_soon()
            self._backup = None
        if self._backup is None and self._backup_due_s is not None and now_s >= self._backup_due_s:
            self._backup_due_s = None
            self._backup = self._backups.submit(self._back_up)

    def _back_up(self) -> None:
        database = self._store.database
        try:
            database.back_up()
        except Damaged:
            database.recover()
            database.back_up()
