"""All that the match thread owns: the match that is on, the devices around it, and what is to be stored."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from companion.errors import CompanionError
from companion.errors.devices import explain
from companion.games.shelf import GAME_IDS
from companion.log.clock import pause_clock
from companion.log.entries import Entry, Header
from companion.referee.referee import Press
from companion.service.devices.announcer import Announcer
from companion.service.devices.buzzer_seats import BuzzerSeats
from companion.service.devices.camera_monitor import CameraMonitor
from companion.service.devices.protocols import Devices, KeepsStills
from companion.service.joining.doorbell import Doorbell
from companion.service.joining.keys import KeyFile
from companion.service.play.current_match import CurrentMatch
from companion.service.play.guide import Guide
from companion.service.play.inbox import Unavailable
from companion.service.play.snapshot import MatchSnapshot, Snapshot, Trouble
from companion.service.play.thinker import Thinker
from companion.service.play.waiting_presses import WaitingPresses
from companion.service.saving.press_pictures import PressPictures
from companion.service.saving.report_recorder import ReportRecorder
from companion.service.saving.store_writer import StoreWriter
from companion.store.store import Store
from companion.table.evidence import SECOND, Sighting
from companion.user_files.settings import Settings
from companion.wording import say
from web.access import new_keys
from web.records import SeenKit

ON_TABLE = "on-table"
_GUIDED_MATCH = "guided-match"
_PAST_LESSONS = "past-lessons"
_SEEN_KIT = "seen-kit-"
PAIRED_PINS = "paired-pins"
VOLUME = "volume"
_HEARD_PINS = "heard-pins"
SPOKEN_LANGUAGE = "spoken-language"

# For what another program may change: the keys (by `companion join`), and whether speech is installed.
POLL_S = 1.0
# A match may be left on the table for days. The first movement wakes the camera.
DOZE_AFTER_NS = 300 * SECOND
_WITHOUT_BUZZERS = ("buzzers-off", "gpio-")

_log = logging.getLogger(__name__)


class TableState:
    """The table's changing state. Only the match thread may call it, unless a docstring says otherwise."""

    def __init__(self, store: Store, devices: Devices, settings: Settings) -> None:
        self.store = store
        self.devices = devices
        self.settings = settings
        self.store_writer = StoreWriter(store)
        self.waiting_presses = WaitingPresses(self.store_writer)
        self._kept_kits = {game: self.store_writer.recall(_SEEN_KIT + game, SeenKit()) for game in GAME_IDS}
        self._filming = devices.camera if isinstance(devices.camera, KeepsStills) else None
        self.camera_monitor = CameraMonitor(devices.camera, self._kept_kits)
        self.recorder = ReportRecorder(devices.camera, store)
        self.buzzer_seats = BuzzerSeats(
            settings.buzzers.pins,
            store.preferences.get(PAIRED_PINS, []),
            store.preferences.get(_HEARD_PINS, []),
        )
        self.announcer = Announcer(devices.speaker, store.preferences.get(SPOKEN_LANGUAGE, settings.language))
        devices.speaker.volume = store.preferences.get(VOLUME, settings.speaker.volume)
        self.key_file = KeyFile(store.folder)
        try:
            self.keys = self.key_file.read_or_make()
        except CompanionError as error:
            _log.warning("%s", error)
            self.keys = new_keys()
        self.current: CurrentMatch | None = None
        self.aiming_until_s = 0.0
        """The camera runs at full rate until then. Any thread may set it."""
        self.camera_rests = True
        self._pictures: PressPictures | None = None
        self._picture_worker = ThreadPoolExecutor(1, "pictures")
        self.thinker = Thinker()
        self.doorbell = Doorbell()
        # A phone that stays open over a restart must not be given a number that it has had.
        self._stored = time.time_ns() // 1_000_000
        self._stirred_ns = 0
        self._kept_lessons: list[int] | None = None
        self._next_poll_s = 0.0
        self._speaks = False
        self._unreadable: list[Trouble] = []
        self._resume()

    @property
    def playing(self) -> bool:
        return self.current is not None and not self.current.finished

    @property
    def buzzer_count(self) -> int:
        return (
            0
            if self.devices.buzzers.status.code.startswith(_WITHOUT_BUZZERS)
            else len(self.buzzer_seats.pins)
        )

    def require_camera(self) -> None:
        """Any thread may call this."""
        status = self.devices.camera.status
        if status.code not in ("camera-ok", "camera-starting", "camera-ended"):
            raise Unavailable(explain(status))

    def require_open_hands(self) -> None:
        """Any thread may call this. The camera sees cards in people's hands, so phones may not look."""
        current = self.current
        if current is not None and current.hides_hands:
            raise Unavailable(say("service.hands-hidden"))

    def put_on_table(self, header: Header, entries: Sequence[Entry] = ()) -> None:
        current = CurrentMatch(header, entries, self.devices.clock(), self.thinker)
        self.clear_table()
        self._seat(current)
        # A deck check would tell which cards the camera has glimpsed.
        self.camera_monitor.deck_check = None
        self.buzzer_seats.begin_pairing(0, self.devices.clock())

    def guide_match(self, *, guided: bool) -> None:
        """Begin or end guiding the match on the table. A restart does not end it."""
        if self.current is not None:
            self.current.set_guide(Guide(self.current.match) if guided else None)
            self.store_writer.remember(_GUIDED_MATCH, self.current.header.id if guided else "")

    def note_stored(self) -> None:
        """Players or past matches have changed, so phones must fetch their lists again."""
        self._stored += 1

    def clear_table(self) -> None:
        if self.current is not None:
            self._leave(self.current)
            if self.current.finished:
                self.store.database.recovered = None
            if self.current.guide is not None:
                self.guide_match(guided=False)
        self.current = self._pictures = None
        self._unreadable = []
        self.recorder.dismiss_failure()
        self.store_writer.remember(ON_TABLE, "")

    def see(self, sighting: Sighting) -> None:
        busy = False
        if sighting.reading.motion:
            self._stirred_ns = sighting.at_ns
        if self.current is not None:
            self.current.see(sighting)
            busy = self.playing and self.current.match.evidence.busy
        self.camera_monitor.see(sighting, busy=busy)
        self._keep_seen_kits()

    def wired_press(self, pin: int, at_ns: int) -> None:
        if self.buzzer_seats.hear(pin):
            self.store_writer.remember(_HEARD_PINS, sorted(self.buzzer_seats.heard))
        if self.buzzer_seats.waits_for_press:
            self.devices.speaker.play("tick")
            if self.buzzer_seats.pair(pin):
                self.store_writer.remember(PAIRED_PINS, self.buzzer_seats.pins)
        elif not self.playing:
            self.doorbell.press(pin, at_ns)
        elif (seat := self.buzzer_seats.seat_of(pin)) is not None:
            self.press(Press(seat, at_ns, self.settings.buzzers.tie_ns))

    def press(self, press: Press) -> None:
        if self.current is not None and self._pictures is not None and self.playing:
            if self.current.outlook().takes_presses:
                self._pictures.pressed(self.current.match.elapsed_ms(press.at_ns), press.at_ns)
            self.recorder.pressed(press)
            self.current.press(press)

    def settle(self) -> Snapshot:
        """Let time pass, store what is new, and only then let it out: to lamps, speaker and phones."""
        now_ns = self.devices.clock()
        self.buzzer_seats.tick(now_ns)
        self.doorbell.tick(now_ns, playing=self.playing)
        self.camera_monitor.tick(now_ns)
        match = None
        if self.current is not None and self._pictures is not None:
            self.current.tick(now_ns)
            self._keep_lessons(self.current.guide)
            outlook = self.current.outlook()
            self._collect_entries(self.current)
            self.current.cut_clips(
                outlook, self.camera_monitor.latest, self._filming.stills if self._filming else ()
            )
            match = self.current.snapshot(outlook, self._pictures.pictured)
        self.store_writer.flush()
        self._poll()
        self.announcer.follow(match, now_ns)
        self.devices.buzzers.light(self.buzzer_seats.lit(match.outlook.live_seats if match else ()))
        # A finished game may still have a last count to be answered by card.
        asks = match is not None and (
            match.outlook.card_question is not None
            or any(prompt.kind == "question" for prompt in match.outlook.prompts)
        )
        lively = (self.playing or asks) and now_ns - self._stirred_ns < DOZE_AFTER_NS
        watched = lively or self.camera_monitor.deck_check or time.monotonic() < self.aiming_until_s
        self.camera_rests = not watched
        self.devices.camera.set_idle(self.camera_rests)
        if self._filming:
            self._filming.keep_stills(self.current is not None and not self.current.clips.is_secret)
        return self._snapshot(match, now_ns)

    def close(self) -> None:
        if self.current is not None:
            self._leave(self.current)
        self._picture_worker.shutdown()
        self.thinker.close()
        self.store_writer.close()

    def _resume(self) -> None:
        if match_id := self.store_writer.recall(ON_TABLE, ""):
            try:
                current = CurrentMatch(*self.store_writer.load(match_id), self.devices.clock(), self.thinker)
            except CompanionError as error:
                self._unreadable = [Trouble("match-unreadable", say("service.not-resumed", why=error.phrase))]
            else:
                current.resumed = True
                self._seat(current)
                if self.store.preferences.get(_GUIDED_MATCH, "") == match_id:
                    current.set_guide(Guide(current.match, self.store.preferences.get(_PAST_LESSONS, [])))

    def _seat(self, current: CurrentMatch) -> None:
        self._pictures = PressPictures(
            current.header.id, self.devices.camera, self.store, self._picture_worker
        )
        self.current = current
        self._stirred_ns = self.devices.clock()
        self.waiting_presses.ask_again(current, self.devices.clock())
        self.store_writer.keep(current.header, current.entries)
        self.store_writer.remember(ON_TABLE, current.header.id)

    def _leave(self, current: CurrentMatch) -> None:
        current.tick(self.devices.clock())
        pause_clock(current.match.ledger)
        self._collect_entries(current)

    def _collect_entries(self, current: CurrentMatch) -> None:
        self.waiting_presses.keep(current)
        if new := current.take_new_entries():
            self.store_writer.keep(current.header, current.entries)
            if self._pictures is not None:
                self._pictures.logged(new)

    def _keep_lessons(self, guide: Guide | None) -> None:
        if guide is not None and guide.past != self._kept_lessons:
            self._kept_lessons = guide.past.copy()
            self.store_writer.remember(_PAST_LESSONS, self._kept_lessons)

    def _keep_seen_kits(self) -> None:
        for game, kit in self.camera_monitor.seen_kits.items() - self._kept_kits.items():
            self._kept_kits[game] = kit
            self.store_writer.remember(_SEEN_KIT + game, kit)

    def _poll(self) -> None:
        if time.monotonic() >= self._next_poll_s:
            self._next_poll_s = time.monotonic() + POLL_S
            self._speaks = self.devices.speaker.status.code in ("speaker-ok", "speaker-off")
            with suppress(CompanionError):
                self.keys = self.key_file.read() or self.keys

    def _snapshot(self, match: MatchSnapshot | None, now_ns: int) -> Snapshot:
        buzzers = self.devices.buzzers.status
        troubles = [
            *self.store_writer.troubles(),
            *self._unreadable,
            *self.doorbell.troubles(now_ns),
            *self.camera_monitor.troubles(playing=self.playing),
        ]
        # Missing buzzers matter only to a game that is played with them.
        wanted = match is not None and match.outlook.takes_presses and self.playing
        if not buzzers.ok and buzzers.code != "buzzers-off" and (self.buzzer_count or wanted):
            troubles.append(Trouble(buzzers.code, explain(buzzers)))
        troubles += (self.current.troubles() if self.current else []) + self.recorder.troubles()
        return Snapshot(
            keys=self.keys,
            match=match,
            camera=self.camera_monitor.state(now_ns),
            buzzers=self.buzzer_count,
            troubles=tuple(troubles),
            announcements=self.announcer.announcements,
            speaker=self._speaks,
            volume=self.devices.speaker.volume,
            spoken_language=self.announcer.language,
            pairing=self.buzzer_seats.pairing,
            deck_check=self.camera_monitor.deck_check.missing if self.camera_monitor.deck_check else None,
            recording=self.recorder.state,
            recording_left_s=self.recorder.seconds_left,
            recording_bytes=self.recorder.size_bytes,
            wired_seats=self.buzzer_seats.wired_seats if self.buzzer_count else (),
            can_shut_down=self.devices.power_off is not None,
            stored=self._stored,
            saved=self.store_writer.saved,
        )
