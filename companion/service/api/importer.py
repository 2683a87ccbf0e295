"""Runs an import on the thread that asks for it, and tells other threads how far it has got."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from companion.errors import CompanionError
from companion.store.exchange import Import
from companion.store.importing import ImportResult, merge
from companion.store.store import Store
from companion.wording import Phrase, Words, say
from web.transfers import ImportStatus

# The file is read twice, and checking it takes far longer than storing it.
_CHECKING_PERCENT = 75
# A command changes threads dozens of times, and by default waits 5 ms for a busy one each time.
_SWITCH_INTERVAL_S = 0.0005


class Importer:
    def __init__(self, store: Store, in_play: Callable[[str], bool]) -> None:
        self._store = store
        self._in_play = in_play
        self._number = 0
        self._percent = 0
        self._ending: ImportResult | Phrase | None = None
        """The result, or why the file was refused."""

    def run(self, file: IO[bytes]) -> ImportResult:
        """Check a seekable file, then merge it into the store."""
        size, first, share = max(1, file.seek(0, io.SEEK_END)), 0, _CHECKING_PERCENT

        def note_progress() -> None:
            self._percent = first + share * file.tell() // size

        self._ending, self._percent = None, 0
        self._number += 1
        try:
            with _giving_way():
                checked = Import(file, note_progress)
                first, share = _CHECKING_PERCENT, 100 - _CHECKING_PERCENT
                result = self._ending = merge(self._store, checked, self._in_play)
        except Exception as error:
            self._ending = error.phrase if isinstance(error, CompanionError) else say("page.error.broken")
            raise
        return result

    def status(self, words: Words) -> ImportStatus:
        number, ending = self._number, self._ending
        if isinstance(ending, ImportResult):
            return ImportStatus(
                number, False, 100, ending.matches["added"], tuple(map(words, ending.sentences()))
            )
        if ending is not None:
            return ImportStatus(number, error=words(ending))
        return ImportStatus(number, number > 0, self._percent)


@contextmanager
def _giving_way() -> Iterator[None]:
    usual_s = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    try:
        yield
    finally:
        sys.setswitchinterval(usual_s)
