"""Joining without the code: a phone asks, and someone at the table presses a buzzer."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

WAIT_S = 60.0

Outcome = Literal["waiting", "admitted", "crowded", "expired"]


@dataclass
class _Ask:
    address: str
    presses: int
    until_s: float
    crowded: bool = False


class Doorbell:
    """Lets a phone join when somebody at the table presses a wired buzzer.

    `presses` is the count of presses between games. A press cannot say whom it means, so while several phones
    ask, it lets none of them in.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._asks: dict[str, _Ask] = {}
        self._lock = threading.Lock()

    def ring(self, address: str, presses: int) -> str:
        """A ticket to ask about. It replaces the last one from that address."""
        with self._lock:
            now_s = self._clock()
            self._asks = {
                ticket: ask
                for ticket, ask in self._asks.items()
                if ask.until_s > now_s and ask.address != address
            }
            ticket = secrets.token_hex(16)
            self._asks[ticket] = _Ask(address, presses, now_s + WAIT_S)
            return ticket

    def outcome(self, ticket: str, presses: int) -> Outcome:
        with self._lock:
            now_s = self._clock()
            ask = self._asks.get(ticket)
            if ask is None or ask.until_s <= now_s:
                return "expired"
            if presses == ask.presses:
                return "waiting"
            del self._asks[ticket]
            for other in self._asks.values():
                if other.until_s > now_s and other.presses < presses:
                    ask.crowded = other.crowded = True
            return "crowded" if ask.crowded else "admitted"
