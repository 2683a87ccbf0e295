"""The time of a match that is played against the clock."""

from typing import Any

from companion.log.entries import Entry
from companion.log.ledger import Ledger
from companion.wording import say

CLOCK_STARTED = "clock-started"
"""The code of the notice with which a referee starts the clock."""
_PAUSED, _RESUMED, _LOST = "clock-paused", "clock-resumed", "clock-lost"


def clock_s(ledger: Ledger[Any, Any]) -> int | None:
    """Whole seconds so far, or until the last move of a finished match. None if no clock was started."""
    run = _run(ledger)
    if not run or any(entry.code == _LOST for entry in run):
        return None
    until_ms = ledger.standing[-1].entry.at_ms if ledger.winners else ledger.now_ms
    return max(0, until_ms - run[0].at_ms) // 1000


def was_started(ledger: Ledger[Any, Any]) -> bool:
    return bool(_run(ledger))


def is_whole_run(ledger: Ledger[Any, Any]) -> bool:
    """Whether every point was played for while the clock ran, with no break."""
    run = _run(ledger)
    return (
        bool(run)
        and not any(entry.code in (_PAUSED, _LOST) for entry in run)
        and not any(entry.kind == "adjustment" for entry in ledger.entries)
        and all(standing.entry.seq > run[0].seq for standing in ledger.standing)
    )


def pause_clock(ledger: Ledger[Any, Any]) -> None:
    """The match leaves the table. Its playing time will go on from its last entry, so this makes one."""
    if _is_running(ledger):
        ledger.note("notice", _PAUSED, say("common.clock-paused"))


def resume_clock(ledger: Ledger[Any, Any]) -> None:
    """The match is back. After a power cut nobody knows how long it had run, and so it has no clock."""
    if _is_running(ledger):
        if ledger.entries[-1].code == _PAUSED:
            ledger.note("notice", _RESUMED, say("common.clock-resumed"))
        else:
            ledger.note("notice", _LOST, say("common.clock-lost"))


def _is_running(ledger: Ledger[Any, Any]) -> bool:
    return not ledger.winners and clock_s(ledger) is not None


def _run(ledger: Ledger[Any, Any]) -> list[Entry]:
    """The entries from the clock's latest start on."""
    starts = [entry.seq for entry in ledger.entries if entry.code == CLOCK_STARTED]
    return ledger.entries[starts[-1] - 1 :] if starts else []
