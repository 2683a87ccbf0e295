"""Joining without the code: a phone asks, and someone at the table knocks on a wired buzzer."""

import secrets
from dataclasses import dataclass

from companion.service.play.snapshot import Trouble
from companion.table.evidence import MS, SECOND
from companion.wording import say
from web.access import AskOutcome

WAIT_NS = 60 * SECOND
# A brushed buzzer gives fewer presses, and a child who hammers on it more.
KNOCKS = 3
# Presses with a longer pause between them do not belong together.
QUIET_NS = 1500 * MS
TOLD_NS = 3600 * SECOND


@dataclass
class _Ask:
    address: str
    at_ns: int
    outcome: AskOutcome = "waiting"


class Doorbell:
    """Admits a phone that asked between games, when one buzzer is then pressed exactly three times.

    A knock cannot say whom it means, so while several phones ask, it lets none of them in.
    """

    def __init__(self) -> None:
        self._asks: dict[str, _Ask] = {}
        self._presses: list[tuple[int, int]] = []
        """The pins and times of the presses since the last pause."""
        self._admitted_ns: list[int] = []

    def ask(self, address: str, now_ns: int) -> str:
        """A ticket to ask about. It replaces the last one from that address."""
        ticket = secrets.token_hex(16)
        self._asks = {key: ask for key, ask in self._asks.items() if ask.address != address}
        self._asks[ticket] = _Ask(address, now_ns)
        return ticket

    def outcome(self, ticket: str) -> AskOutcome:
        """Any but "waiting" is given once."""
        if ticket not in self._asks:
            return "expired"
        return "waiting" if self._asks[ticket].outcome == "waiting" else self._asks.pop(ticket).outcome

    def press(self, pin: int, at_ns: int) -> None:
        self._presses = [*self._presses[-KNOCKS:], (pin, at_ns)]

    def tick(self, now_ns: int, *, playing: bool) -> None:
        self._asks = {
            key: ask for key, ask in self._asks.items() if not playing and now_ns - ask.at_ns < WAIT_NS
        }
        if self._presses and now_ns - self._presses[-1][1] >= QUIET_NS:
            presses, self._presses = self._presses, []
            if len(presses) == KNOCKS and len({pin for pin, _ in presses}) == 1:
                self._answer(presses[0][1], now_ns)

    def shut_out(self) -> None:
        """The code is new, so whoever was let in is out again."""
        self._asks, self._admitted_ns = {}, []

    def troubles(self, now_ns: int) -> list[Trouble]:
        """Each admission has a code of its own, since phones show a code only until it is dismissed."""
        if not self._admitted_ns or now_ns - self._admitted_ns[-1] > TOLD_NS:
            return []
        return [Trouble(f"phone-admitted-{len(self._admitted_ns)}", say("service.phone-admitted"))]

    def _answer(self, knocked_ns: int, now_ns: int) -> None:
        asks = [ask for ask in self._asks.values() if ask.outcome == "waiting" and ask.at_ns <= knocked_ns]
        for ask in asks:
            ask.outcome = "admitted" if len(asks) == 1 else "crowded"
        if len(asks) == 1:
            self._admitted_ns.append(now_ns)
