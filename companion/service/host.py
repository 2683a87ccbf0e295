"""The table as the match thread sees it: the match that is on, the devices around it, and what is stored."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from companion.device_words import explain
from companion.errors import CompanionError
from companion.log.entries import Entry, Header
from companion.referee.referee import Press
from companion.service.announcer import Announcer
from companion.service.boom_pictures import BoomPictures
from companion.service.devices import Devices
from companion.service.inbox import Unavailable
from companion.service.keeper import Keeper
from companion.service.keys import KeyFile
from companion.service.lookout import Lookout
from companion.service.recorder import Recorder
from companion.service.seating import Seating
from companion.service.sitting import Sitting
from companion.service.snapshot import MatchSnapshot, Snapshot, Trouble
from companion.settings import Settings
from companion.store.store import Store
from companion.table.evidence import SECOND, Sighting
from companion.wording import say
from web.access import new_keys

ON_TABLE = "on-table"
PAIRED_PINS = "paired-pins"
VOLUME = "volume"
SPOKEN_LANGUAGE = "spoken-language"

# For what another program may change: the keys (by `companion join`), and whether speech is installed.
LOOK_AROUND_S = 1.0
# A match may be left on the table for days. The first movement wakes the camera.
DOZE_AFTER_NS = 300 * SECOND
_WITHOUT_BUZZERS = ("buzzers-off", "gpio-")

_log = logging.getLogger(__name__)


class Host:
    """Once the match thread runs, only that may call it, unless a docstring says otherwise."""

    def __init__(self, store: Store, devices: Devices, settings: Settings) -> None:
        self.store = store
        self.devices = devices
        self.settings = settings
        self.keeper = Keeper(store)
        self.lookout = Lookout(devices.camera)
        self.recorder = Recorder(devices.camera, store)
        self.seating = Seating(settings.buzzers.pins, store.preferences.get(PAIRED_PINS, []))
        self.announcer = Announcer(devices.speaker, store.preferences.get(SPOKEN_LANGUAGE, settings.language))
        devices.speaker.volume = store.preferences.get(VOLUME, settings.speaker.volume)
        self.key_file = KeyFile(store.folder)
        try:
            self.keys = self.key_file.read_or_make()
        except CompanionError as error:
            _log.warning("%s", error)
            self.keys = new_keys()
        self.sitting: Sitting | None = None
        self.aiming_until_s = 0.0
        """The camera runs at full rate until then. Any thread may set it."""
        self.camera_rests = True
        self._pictures: BoomPictures | None = None
        self._picture_worker = ThreadPoolExecutor(1, "pictures")
        self._idle_presses = 0
        self._stirred_ns = 0
        self._look_around_s = 0.0
        self._speaks = False
        self._unreadable: list[Trouble] = []
        self._resume()

    @property
    def playing(self) -> bool:
        return self.sitting is not None and not self.sitting.finished

    @property
    def buzzer_count(self) -> int:
        return 0 if self.devices.buzzers.status.code.startswith(_WITHOUT_BUZZERS) else len(self.seating.pins)

    def require_camera(self) -> None:
        """Any thread may call this."""
        status = self.devices.camera.status
        if status.code not in ("camera-ok", "camera-starting", "camera-ended"):
            raise Unavailable(explain(status))

    def require_open_hands(self) -> None:
        """Any thread may call this. The camera sees cards in people's hands, so phones may not look."""
        sitting = self.sitting
        if sitting is not None and sitting.hides_hands:
            raise Unavailable(say("service.hands-hidden"))

    def put_on_table(self, header: Header, entries: Sequence[Entry] = ()) -> None:
        sitting = Sitting(header, entries, self.devices.clock())
        self.clear_table()
        self._seat(sitting)
        # A deck check would tell which cards the camera has glimpsed.
        self.lookout.deck_check = None
        self.seating.begin_pairing(0, self.devices.clock())

    def clear_table(self) -> None:
        if self.sitting is not None:
            self._collect_entries(self.sitting)
            if self.sitting.finished:
                self.store.database.recovered = None
        self.sitting = self._pictures = None
        self._unreadable = []
        self.recorder.dismiss_failure()
        self.keeper.remember(ON_TABLE, "")

    def see(self, sighting: Sighting) -> None:
        busy = False
        if sighting.reading.motion:
            self._stirred_ns = sighting.at_ns
        if self.sitting is not None:
            self.sitting.see(sighting)
            busy = self.playing and self.sitting.match.evidence.busy
        self.lookout.see(sighting, busy=busy)

    def wired_press(self, pin: int, at_ns: int) -> None:
        if self.seating.waits_for_press:
            self.devices.speaker.play("tick")
            if self.seating.pair(pin):
                self.keeper.remember(PAIRED_PINS, self.seating.pins)
        elif not self.playing:
            self._idle_presses += 1
        elif (seat := self.seating.seat_of(pin)) is not None:
            self.press(Press(seat, at_ns, self.settings.buzzers.tie_ns))

    def press(self, press: Press) -> None:
        if self.sitting is not None and self._pictures is not None and self.playing:
            if self.sitting.outlook().takes_presses:
                self._pictures.pressed(self.sitting.match.elapsed_ms(press.at_ns), press.at_ns)
            self.recorder.pressed(press)
            self.sitting.press(press)

    def settle(self) -> Snapshot:
        """Let time pass, store what is new, and only then let it out: to lamps, speaker and phones."""
        now_ns = self.devices.clock()
        self.seating.tick(now_ns)
        self.lookout.tick(now_ns)
        match = None
        if self.sitting is not None and self._pictures is not None:
            self.sitting.tick(now_ns)
            outlook = self.sitting.outlook()
            self._collect_entries(self.sitting)
            match = self.sitting.snapshot(outlook, self._pictures.pictured)
        self.keeper.flush()
        self._look_around()
        self.announcer.follow(match, now_ns)
        self.devices.buzzers.light(self.seating.lit(match.outlook.live_seats if match else ()))
        lively = self.playing and now_ns - self._stirred_ns < DOZE_AFTER_NS
        watched = lively or self.lookout.deck_check or time.monotonic() < self.aiming_until_s
        self.camera_rests = not watched
        self.devices.camera.set_idle(self.camera_rests)
        return self._snapshot(match, now_ns)

    def close(self) -> None:
        if self.sitting is not None:
            self._collect_entries(self.sitting)
        self.keeper.close()
        self._picture_worker.shutdown()

    def _resume(self) -> None:
        if match_id := self.store.preferences.get(ON_TABLE, ""):
            try:
                sitting = Sitting(*self.store.matches.load(match_id), self.devices.clock())
            except CompanionError as error:
                self._unreadable = [Trouble("match-unreadable", say("service.not-resumed", why=error.phrase))]
            else:
                sitting.resumed = True
                self._seat(sitting)

    def _seat(self, sitting: Sitting) -> None:
        self._pictures = BoomPictures(
            sitting.header.id, self.devices.camera, self.store, self._picture_worker
        )
        self.sitting = sitting
        self._stirred_ns = self.devices.clock()
        self.keeper.keep(sitting.header, sitting.entries)
        self.keeper.remember(ON_TABLE, sitting.header.id)

    def _collect_entries(self, sitting: Sitting) -> None:
        if new := sitting.take_new_entries():
            self.keeper.keep(sitting.header, sitting.entries)
            if self._pictures is not None:
                self._pictures.logged(new)

    def _look_around(self) -> None:
        if time.monotonic() >= self._look_around_s:
            self._look_around_s = time.monotonic() + LOOK_AROUND_S
            self._speaks = self.devices.speaker.status.code in ("speaker-ok", "speaker-off")
            with suppress(CompanionError):
                self.keys = self.key_file.read() or self.keys

    def _snapshot(self, match: MatchSnapshot | None, now_ns: int) -> Snapshot:
        buzzers = self.devices.buzzers.status
        troubles = [*self.keeper.troubles(), *self._unreadable, *self.lookout.troubles(playing=self.playing)]
        # Missing buzzers matter only to a game that is played with them.
        wanted = match is not None and match.outlook.takes_presses and self.playing
        if not buzzers.ok and buzzers.code != "buzzers-off" and (self.buzzer_count or wanted):
            troubles.append(Trouble(buzzers.code, explain(buzzers)))
        troubles += (self.sitting.troubles() if self.sitting else []) + self.recorder.troubles()
        return Snapshot(
            keys=self.keys,
            match=match,
            camera=self.lookout.state(now_ns),
            buzzers=self.buzzer_count,
            troubles=tuple(troubles),
            announcements=self.announcer.announcements,
            speaker=self._speaks,
            volume=self.devices.speaker.volume,
            spoken_language=self.announcer.language,
            pairing=self.seating.pairing,
            deck_check=self.lookout.deck_check.missing if self.lookout.deck_check else None,
            recording=self.recorder.state,
            can_shut_down=self.devices.power_off is not None,
            idle_presses=self._idle_presses,
        )
