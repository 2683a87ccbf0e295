"""The demo: bots play whatever match is on the table, through the real reader, referee, store and pages."""

import re
import secrets
import threading
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from msgspec import UNSET
from msgspec.structs import replace

from companion.capture import Capture, Picture
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import every_tag
from companion.log.entries import Header, Player
from companion.referee.referee import Press
from companion.service.devices.protocols import Camera, Devices
from companion.service.play.current_match import wall_clock
from companion.service.play.inbox import Inbox
from companion.service.running import RunningTable
from companion.simulation.demo_camera import USUAL_VIEWING, Shoot, Viewing
from companion.store.store import Store
from companion.table.evidence import Sighting
from companion.user_files.settings import Settings
from companion.wording import Words, say
from hardware.speaker import Speaker
from hardware.status import Status
from web.views import ANIMALS, COLOURS

# Time to look at the result and the history before the next game.
PAUSE_S = 30.0
_POLL_S = 0.1
_OWN_MATCH = re.compile(r"demo-(\d+)-(\d+)-\w+")
_ADOPTED = "played-by-bots"


class Crew(Camera, Protocol):
    def start(self) -> None: ...

    def close(self) -> None: ...


Filming = Callable[[Shoot, Callable[[Sighting], None]], Crew]


def through_pixels(shoot: Shoot, on_sighting: Callable[[Sighting], None]) -> Crew:
    return Capture(shoot, every_tag(), on_sighting, lambda _status: None)


@dataclass(frozen=True)
class Programme:
    setups: Sequence[Setup]
    """They take turns."""
    seed: int | None = None
    """None goes on with the stored match's, or else begins with 1."""
    speed: float = 1.0
    pause_s: float = PAUSE_S
    people: str = "tidy"
    edition: int | None = None
    viewing: Viewing = USUAL_VIEWING


class Studio:
    """The demo's camera, buzzers and clock. Time passes only as frames arrive, so no computer is too slow."""

    def __init__(self, inbox: Inbox, filming: Filming) -> None:
        self.now_ns = 0
        self.ends_ns = 0
        self._inbox = inbox
        self._filming = filming
        self._crew: Crew | None = None

    @property
    def status(self) -> Status:
        crew = self._crew
        return crew.status if crew else Status("camera-starting")

    @property
    def fps(self) -> float:
        crew = self._crew
        return crew.fps if crew else 0.0

    def set_idle(self, idle: bool) -> None:
        if crew := self._crew:
            crew.set_idle(idle)

    @property
    def stills(self) -> Sequence[Picture]:
        crew = self._crew
        return crew.stills if isinstance(crew, Capture) else ()

    def keep_stills(self, wanted: bool) -> None:
        if isinstance(crew := self._crew, Capture):
            crew.keep_stills(wanted)

    def picture(self, at_ns: int | None = None, width_px: int = 1280) -> Picture | None:
        crew = self._crew
        return crew.picture(at_ns, width_px) if crew else None

    def record(self, seconds: float) -> Sequence[Picture]:
        crew = self._crew
        return crew.record(seconds) if crew else []

    def roll(self, shoot: Shoot, wanted: Callable[[], bool], press: Callable[[Press], None]) -> None:
        stage = shoot.stage()
        self.ends_ns = shoot.stamp_ns(stage.seconds)
        # A log's times are whole milliseconds, and the Boom that was judged last must not come again.
        booms = sorted(
            (boom for boom in stage.script.booms if boom.at_s > shoot.from_s + 0.001), reverse=True
        )

        def on_sighting(sighting: Sighting) -> None:
            if wanted() and sighting.at_ns >= self.now_ns:
                while booms and (at_ns := shoot.stamp_ns(booms[-1].at_s)) <= sighting.at_ns:
                    self._inbox.post(partial(press, Press(booms.pop().seat, at_ns)))
                self._inbox.see(sighting)
                self.now_ns = sighting.at_ns

        self._crew = self._filming(shoot, on_sighting)
        self._crew.start()

    def close(self) -> None:
        crew, self._crew = self._crew, None
        if crew is not None:
            crew.close()


class _NoBuzzers:
    status = Status("buzzers-off")

    def light(self, buzzer_pins: Collection[int]) -> None:
        """Bots need no lamps."""


class Demo:
    def __init__(self, table: RunningTable, inbox: Inbox, studio: Studio, programme: Programme) -> None:
        self.table = table
        self._state = table.state
        self._inbox = inbox
        self._studio = studio
        self._programme = programme
        self._seed = 1 if programme.seed is None else programme.seed
        self._round = -1
        inbox.call(self._resume_or_begin)

    def run(self, stop: threading.Event) -> None:
        filmed, over_s = "", None
        while not stop.is_set():
            match = self.table.snapshots.latest.match
            if match is None:
                filmed = ""
            if match is not None and match.header.setup.computers:
                self._inbox.call(partial(self._begin_with_bots_alone, match.header))
            elif match is not None and match.header.id != filmed:
                filmed, over_s = match.header.id, None
                self._film(match.header)
            elif match is not None and not match.winners and self._studio.now_ns < self._studio.ends_ns:
                over_s = None
            elif over_s is None:
                over_s = time.monotonic()
                self._inbox.call(self._take_best_guesses)
            elif time.monotonic() - over_s >= self._programme.pause_s:
                self._inbox.call(self._begin_next)
            stop.wait(_POLL_S)

    def _resume_or_begin(self) -> None:
        """A match that people played at a real table is left alone."""
        current, programme = self._state.current, self._programme
        if current is not None:
            header = current.header
            own = _OWN_MATCH.fullmatch(header.id)
            if own and programme.seed in (None, int(own[1])):
                self._seed, self._round = int(own[1]), int(own[2])
            adopted = not own and self._state.store.preferences.get(_ADOPTED, "") == header.id
            if (self._round >= 0 or adopted) and (
                len(programme.setups) > 1 or header.setup in programme.setups
            ):
                current.resumed = False
                return
            self._round = -1
        self._begin_next()

    def _begin_next(self) -> None:
        self._round += 1
        setups, words = self._programme.setups, Words(self._state.settings.language)
        setup = setups[self._round % len(setups)]
        bots = tuple(
            Player(words(say(f"service.bot.{animal}")), animal, colour, id=f"bot-{animal}")
            for animal, colour, _ in zip(ANIMALS, COLOURS, setup.seats, strict=False)
        )
        for bot in bots:
            self._state.store.players.save(bot)
        match_id = f"demo-{self._seed}-{self._round}-{secrets.token_hex(3)}"
        self._state.put_on_table(Header(match_id, setup, bots, wall_clock()))

    def _begin_with_bots_alone(self, header: Header) -> None:
        """Bots do not listen, so nobody would lay the computer's cards."""
        setup = replace(header.setup, computers=UNSET)
        self._state.put_on_table(Header(secrets.token_hex(6), setup, header.players, wall_clock()))

    def _film(self, header: Header) -> None:
        self._studio.close()
        own = _OWN_MATCH.fullmatch(header.id)
        seed = int(own[1]) + int(own[2]) if own else zlib.crc32(header.id.encode())
        now_ns = self._studio.now_ns

        def playing_time_s() -> float:
            self._state.store_writer.remember(_ADOPTED, header.id)
            return self._state.current.match.elapsed_ms(now_ns) / 1000 if self._state.current else 0.0

        def on_table() -> bool:
            current = self._state.current
            return current is not None and current.header.id == header.id

        programme, from_s = self._programme, self._inbox.call(playing_time_s)
        newest = find_game(header.setup.game).layout.edition
        edition = min(programme.edition or newest, newest)
        shoot = Shoot(
            header.setup, seed, from_s, now_ns, programme.speed, programme.people, edition, programme.viewing
        )
        self._studio.roll(shoot, on_table, self._state.press)

    def _take_best_guesses(self) -> None:
        """The bots have finished, and nobody may be there to answer a last question."""
        if self._state.current is not None and self._state.playing:
            with self._state.current.by_hand() as match:
                match.finish()


@contextmanager
def open_demo(settings: Settings, programme: Programme, filming: Filming = through_pixels) -> Iterator[Demo]:
    """It is silent until a visitor turns the volume up."""
    inbox, settings = Inbox(), replace(settings, speaker=replace(settings.speaker, volume=0))
    studio = Studio(inbox, filming)
    with Store(settings.data_folder) as store, closing(Speaker(0)) as speaker:
        devices = Devices(studio, _NoBuzzers(), speaker, lambda: studio.now_ns)
        with RunningTable(store, devices, inbox, settings) as table, closing(studio):
            yield Demo(table, inbox, studio, programme)
