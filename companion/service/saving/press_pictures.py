"""The picture of each judged press. It is fetched at once, while the camera still has that frame."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from companion.capture import Picture
from companion.log.entries import Entry
from companion.service.devices.protocols import Camera
from companion.store.store import Store

# A verdict may wait on a question while children go on pressing.
_MOST_WAITING = 24
_MOST_FETCHING = 4


class PressPictures:
    """One match's pictures. The camera and the disk are waited for on the worker's thread."""

    def __init__(self, match_id: str, camera: Camera, store: Store, worker: ThreadPoolExecutor) -> None:
        self.pictured = frozenset(store.pictured(match_id))
        """The playing times whose picture is stored."""
        self._match_id = match_id
        self._camera = camera
        self._store = store
        self._worker = worker
        self._fetched: dict[int, Future[Picture | None]] = {}

    def pressed(self, at_ms: int, at_ns: int) -> None:
        if sum(not fetch.done() for fetch in self._fetched.values()) < _MOST_FETCHING:
            self._fetched[at_ms] = self._worker.submit(self._camera.picture, at_ns)
        if len(self._fetched) > _MOST_WAITING:
            del self._fetched[next(iter(self._fetched))]

    def logged(self, entries: Iterable[Entry]) -> None:
        """Store the picture of each press that these new entries give a verdict on."""
        for entry in entries:
            if entry.photo_finish and entry.at_ms in self._fetched:
                self._worker.submit(self._keep, entry.at_ms, self._fetched.pop(entry.at_ms))

    def _keep(self, at_ms: int, fetch: Future[Picture | None]) -> None:
        picture = fetch.result()
        if picture is not None and self._store.keep_picture(self._match_id, at_ms, picture.jpeg):
            self.pictured |= {at_ms}
