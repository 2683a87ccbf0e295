"""Presses that still await their answer are not in the log, so they are kept beside it for a restart."""

from dataclasses import replace

import msgspec

from companion.referee.buzzers import AsksAboutPresses
from companion.referee.referee import Press
from companion.service.play.current_match import CurrentMatch
from companion.service.saving.store_writer import StoreWriter
from companion.table.evidence import SECOND

_PREFERENCE = "waiting-presses"
# They are made again so long ago that the referee waits for no rival press and no frame.
_AGO_NS = 5 * SECOND


class _Kept(msgspec.Struct, omit_defaults=True):
    match: str = ""
    head: int = 0
    presses: tuple[Press, ...] = ()


class WaitingPresses:
    def __init__(self, writer: StoreWriter) -> None:
        self._writer = writer
        self._kept = msgspec.json.decode(writer.recall(_PREFERENCE, "{}"), type=_Kept)

    def keep(self, current: CurrentMatch) -> None:
        referee = current.match.referee
        if isinstance(referee, AsksAboutPresses) and (presses := referee.waiting_presses()):
            self._store(_Kept(current.header.id, current.head, tuple(presses)))
        else:
            self.forget(current.header.id)

    def forget(self, match_id: str) -> None:
        if self._kept.match == match_id:
            self._store(_Kept())

    def ask_again(self, current: CurrentMatch, now_ns: int) -> None:
        """Not if the log has gone on: the power may have failed just after the answer was stored."""
        kept, referee = self._kept, current.match.referee
        if (kept.match, kept.head) == (current.header.id, current.head) and isinstance(
            referee, AsksAboutPresses
        ):
            shift_ns = now_ns - _AGO_NS - max(press.at_ns for press in kept.presses)
            referee.ask_again([replace(press, at_ns=press.at_ns + shift_ns) for press in kept.presses])

    def _store(self, kept: _Kept) -> None:
        if kept != self._kept:
            self._kept = kept
            self._writer.remember(_PREFERENCE, msgspec.json.encode(kept).decode())
