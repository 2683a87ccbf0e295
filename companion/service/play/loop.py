"""The match thread: events in, then the log to the disk, and only then the news to the phones."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from companion.service.play.inbox import Call, Event, Inbox, WiredPress
from companion.service.play.snapshot import SnapshotFeed
from companion.service.play.table_state import TableState

# Timers in a match are good to this; with none on, the thread need hardly wake.
TICK_S = 0.02
IDLE_TICK_S = 0.25
# A verdict is due as soon as no earlier press can still arrive, which should not wait for the next tick.
QUICK_TICK_S = 0.002
AFTER_A_PRESS_S = 0.04
# Far longer than the slowest write to an SD card.
STUCK_S = 10.0

_log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self, table: TableState, inbox: Inbox, snapshots: SnapshotFeed, alive: Callable[[], object]
    ) -> None:
        self._table = table
        self._inbox = inbox
        self._snapshots = snapshots
        self._alive = alive
        self._stopping = False
        self._turned_s = time.monotonic()
        self._quick_until_s = 0.0
        self._last_failure = ""
        self._thread = threading.Thread(target=self._run, name="match", daemon=True)

    @property
    def stuck(self) -> bool:
        return time.monotonic() - self._turned_s > STUCK_S

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """What is in the inbox by now is still dealt with."""
        self._inbox.post(partial(setattr, self, "_stopping", True))
        self._thread.join(STUCK_S)

    def _run(self) -> None:
        while not self._stopping:
            tick_s = TICK_S if self._table.playing else IDLE_TICK_S
            events = self._inbox.take(QUICK_TICK_S if time.monotonic() < self._quick_until_s else tick_s)
            answers = [self._handle(event) for event in events]
            with self._surviving():
                self._snapshots.publish(self._table.settle())
                # A loop that turns but can no longer publish is as good as stuck: let the watchdog see that.
                self._turned_s = time.monotonic()
                self._alive()
            for answer in filter(None, answers):
                answer()

    def _handle(self, event: Event) -> Callable[[], None] | None:
        """For a call, the way to answer it."""
        if isinstance(event, Call):
            if not event.answer.set_running_or_notify_cancel():
                return None
            try:
                return partial(event.answer.set_result, event.work())
            except Exception as error:
                return partial(event.answer.set_exception, error)
        with self._surviving():
            if isinstance(event, WiredPress):
                self._quick_until_s = time.monotonic() + AFTER_A_PRESS_S
                self._table.wired_press(event.pin, event.at_ns)
            else:
                self._table.see(event)
        return None

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if repr(error) != self._last_failure:
                self._last_failure = repr(error)
                _log.exception("The match thread met a fault, and goes on")
