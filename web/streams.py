"""Server-sent events: one thread follows the table, and each change is encoded once for all phones."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec

from web.access import Access
from web.limits import JOINED_STREAMS, STRANGER_STREAMS
from web.service import Service
from web.state import headlines, state_json, view_for

# A real event, since a page cannot see comments. It takes two missed ones for a stalled stream.
HEARTBEAT_S = 3.0
# A phone that went to sleep never closes its stream. One that is awake just opens the next.
LIFETIME_S = 600.0
RETRY_MS = 1000
_FOLLOW_S = 0.5


@dataclass(eq=False)
class _Listener:
    address: str
    invited: bool
    ended: bool = False


class Streams:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._changed = threading.Condition()
        self._listeners: list[_Listener] = []
        self._revision = -1
        self._following = False
        self._closed = False
        self._encoding = threading.Lock()
        self._encoded: dict[tuple[str, Access], tuple[int, bytes, bytes]] = {}

    def events(
        self, address: str, language: str, *, access: Access, wanted: Callable[[], bool]
    ) -> Iterator[bytes]:
        """The whole state at once and after each change, for as long as `wanted` says so."""
        listener = self._admit(_Listener(address, access != "stranger"))
        until_s = time.monotonic() + LIFETIME_S
        try:
            # The follower may not have caught up yet, and a phone must never be shown an older state.
            sent_revision = self._service.wait(-1, 0)
            sent, beat = self._encode(language, access, sent_revision)
            yield b"retry: %d\n%s" % (RETRY_MS, sent)
            while time.monotonic() < until_s:
                revision = self._wait(listener, sent_revision)
                if listener.ended or not wanted():
                    return
                state = sent
                if revision > sent_revision:
                    sent_revision = revision
                    state, beat = self._encode(language, access, revision)
                yield beat if state == sent else state
                sent = state
        finally:
            with self._changed:
                self._end(listener)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for listener in list(self._listeners):
                self._end(listener)

    def _wait(self, listener: _Listener, revision: int) -> int:
        with self._changed:
            self._changed.wait_for(lambda: listener.ended or self._revision > revision, HEARTBEAT_S)
            return self._revision

    def _admit(self, listener: _Listener) -> _Listener:
        """A full house turns nobody away: whoever holds the most streams loses their oldest."""
        with self._changed:
            peers = [other for other in self._listeners if other.invited == listener.invited]
            if len(peers) >= (JOINED_STREAMS if listener.invited else STRANGER_STREAMS):
                counts = Counter(other.address for other in peers)
                self._end(max(peers, key=lambda other: counts[other.address]))
            listener.ended = self._closed
            self._listeners.append(listener)
            if not self._following:
                self._following = True
                threading.Thread(target=self._follow, name="streams", daemon=True).start()
        return listener

    def _end(self, listener: _Listener) -> None:
        listener.ended = True
        if listener in self._listeners:
            self._listeners.remove(listener)
            self._changed.notify_all()

    def _follow(self) -> None:
        while True:
            revision = self._service.wait(self._revision, _FOLLOW_S)
            with self._changed:
                if revision != self._revision:
                    self._revision = revision
                    self._changed.notify_all()
                if not self._listeners:
                    self._following = False
                    return

    def _encode(self, language: str, access: Access, revision: int) -> tuple[bytes, bytes]:
        with self._encoding:
            kept = self._encoded.get((language, access))
            if kept is None or kept[0] < revision:
                view = view_for(self._service, language, access)
                state = b"data: %s\n\n" % state_json(view, access)
                beat = b"event: beat\ndata: %s\n\n" % msgspec.json.encode(headlines(view))
                kept = self._encoded[language, access] = (revision, state, beat)
            return kept[1:]
