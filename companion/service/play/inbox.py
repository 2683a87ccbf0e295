"""The one queue into the match thread. Any thread may put something in, and none ever has to wait."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from companion.errors import CompanionError
from companion.table.evidence import Sighting
from companion.wording import say

__all__ = ["Call", "Event", "Inbox", "Unavailable", "WiredPress"]

T = TypeVar("T")

# Enough to lose no frame while an SD card takes its time over a write, and too few to make verdicts late.
MOST_SIGHTINGS = 6
_ANSWER_TIMEOUT_S = 15.0


class Unavailable(CompanionError):
    """A request that cannot be met now, though it may be later."""


class WiredPress(NamedTuple):
    pin: int
    at_ns: int


class Call(NamedTuple):
    work: Callable[[], Any]
    answer: Future[Any]


Event = Sighting | WiredPress | Call


class Inbox:
    def __init__(self) -> None:
        self._events: list[Event] = []
        self._arrived = threading.Condition()

    def see(self, sighting: Sighting) -> None:
        """When the match thread falls behind, the oldest sighting gives way. Nothing else is dropped."""
        with self._arrived:
            waiting = [index for index, event in enumerate(self._events) if isinstance(event, Sighting)]
            if len(waiting) >= MOST_SIGHTINGS:
                del self._events[waiting[0]]
            self._put(sighting)

    def press(self, pin: int, at_ns: int) -> None:
        self._put(WiredPress(pin, at_ns))

    def post(self, work: Callable[[], T]) -> Future[T]:
        """Have the match thread do this. The answer comes once its outcome is stored and shown."""
        answer: Future[T] = Future()
        self._put(Call(work, answer))
        return answer

    def call(self, work: Callable[[], T]) -> T:
        answer = self.post(work)
        try:
            return answer.result(_ANSWER_TIMEOUT_S)
        except TimeoutError as error:
            answer.cancel()
            raise Unavailable(say("service.not-answering")) from error

    def take(self, timeout_s: float) -> list[Event]:
        """All that is waiting, in order of arrival."""
        with self._arrived:
            if not self._events:
                self._arrived.wait(timeout_s)
            events, self._events = self._events, []
        return events

    def _put(self, event: Event) -> None:
        with self._arrived:
            self._events.append(event)
            self._arrived.notify()
