"""The time of a match that is played against the clock."""

from typing import Any

from companion.log.ledger import Ledger

CLOCK_STARTED = "clock-started"
"""The code of the notice with which a referee starts the clock."""


def clock_s(ledger: Ledger[Any, Any]) -> int | None:
    """Whole seconds so far, or until the last move of a finished match. None if no clock was started."""
    start = next((entry for entry in ledger.entries if entry.code == CLOCK_STARTED), None)
    if start is None:
        return None
    until_ms = ledger.standing[-1].entry.at_ms if ledger.winners else ledger.now_ms
    return max(0, until_ms - start.at_ms) // 1000
