"""Makes the recording for a bug report, while play goes on."""

import math
import threading
import time
from collections.abc import Sequence

from companion.log.entries import Entry
from companion.referee.referee import Press
from companion.service.devices.protocols import Camera
from companion.service.play.current_match import CurrentMatch
from companion.service.play.snapshot import RecordingState, Trouble
from companion.store.report import pack_report
from companion.store.store import Store
from companion.wording import say

# Long enough to do again what went wrong, and short enough to attach to a report.
RECORDING_S = 20.0


class ReportRecorder:
    def __init__(self, camera: Camera, store: Store) -> None:
        self._camera = camera
        self._store = store
        self._presses: list[Press] = []
        self._running = False
        self._failed = False
        self.name = next(reversed(store.recordings.names()), None)
        """Of the latest one, in the store's recordings."""
        self._until_s = 0.0
        self._size_bytes = len(store.recordings.read(self.name) or b"") if self.name else 0

    @property
    def seconds_left(self) -> int:
        """0 also while the file is being made."""
        return max(0, math.ceil(self._until_s - time.monotonic())) if self._running else 0

    @property
    def size_bytes(self) -> int:
        return self._size_bytes if self.state == "ready" else 0

    @property
    def state(self) -> RecordingState:
        return "running" if self._running else "none" if self.name is None else "ready"

    def troubles(self) -> list[Trouble]:
        return [Trouble("recording-failed", say("service.recording-failed"))] if self._failed else []

    def start(self, current: CurrentMatch | None) -> None:
        if not self._running:
            self._running, self._failed, self._presses, self.name = True, False, [], None
            self._until_s = time.monotonic() + RECORDING_S
            if current and current.header.setup.computers:
                # A replay's clock goes on from the log's last entry, and the computer's times depend on it.
                current.match.ledger.remember("recording", None)
            before = tuple(current.match.ledger.entries) if current else ()
            threading.Thread(target=self._record, args=(current, before), name="report", daemon=True).start()

    def pressed(self, press: Press) -> None:
        if self._running:
            self._presses.append(press)

    def dismiss_failure(self) -> None:
        self._failed = False

    def forget(self, match_id: str) -> None:
        if self.name is not None and self.name.startswith(f"{match_id}."):
            self.name = None

    def _record(self, current: CurrentMatch | None, before: Sequence[Entry]) -> None:
        try:
            jpegs = [(picture.at_ns, picture.jpeg) for picture in self._camera.record(RECORDING_S)]
            if jpegs and not self._store.short_of_room:
                header, later = (current.header, current.entries[len(before) :]) if current else (None, ())
                name = f"{header.id if header else 'table'}.{len(before)}.zip"
                report = pack_report(header, before, later, list(self._presses), jpegs)
                if self._store.keep_file(self._store.recordings, name, report):
                    self.name, self._size_bytes = name, len(report)
        except OSError:
            self.name = None
        finally:
            self._failed, self._running = self.name is None, False
