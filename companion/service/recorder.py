"""Makes the recording for a bug report, while play goes on."""

import threading
from collections.abc import Sequence

from companion.log.entries import Entry
from companion.referee.referee import Press
from companion.service.devices import Camera
from companion.service.sitting import Sitting
from companion.service.snapshot import RecordingState, Trouble
from companion.store.report import pack_report
from companion.store.store import Store
from companion.wording import say

# Long enough to do again what went wrong, and short enough to attach to a report.
RECORDING_S = 20.0


class Recorder:
    def __init__(self, camera: Camera, store: Store) -> None:
        self._camera = camera
        self._store = store
        self._presses: list[Press] = []
        self._running = False
        self._failed = False
        self.name = next(reversed(store.recordings.names()), None)
        """Of the latest one, in the store's recordings."""

    @property
    def state(self) -> RecordingState:
        return "running" if self._running else "none" if self.name is None else "ready"

    def troubles(self) -> list[Trouble]:
        return [Trouble("recording-failed", say("service.recording-failed"))] if self._failed else []

    def start(self, sitting: Sitting | None) -> None:
        if not self._running:
            self._running, self._failed, self._presses, self.name = True, False, [], None
            before = sitting.entries if sitting else ()
            threading.Thread(target=self._record, args=(sitting, before), name="report", daemon=True).start()

    def pressed(self, press: Press) -> None:
        if self._running:
            self._presses.append(press)

    def dismiss_failure(self) -> None:
        self._failed = False

    def forget(self, match_id: str) -> None:
        if self.name is not None and self.name.startswith(f"{match_id}."):
            self.name = None

    def _record(self, sitting: Sitting | None, before: Sequence[Entry]) -> None:
        try:
            jpegs = [(picture.at_ns, picture.jpeg) for picture in self._camera.record(RECORDING_S)]
            if jpegs and not self._store.short_of_room:
                header, later = (sitting.header, sitting.entries[len(before) :]) if sitting else (None, ())
                name = f"{header.id if header else 'table'}.{len(before)}.zip"
                self._store.recordings.keep(name, pack_report(header, before, later, self._presses, jpegs))
                self.name = name
        except OSError:
            self.name = None
        finally:
            self._failed, self._running = self.name is None, False
