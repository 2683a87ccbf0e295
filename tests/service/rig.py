"""The whole service and its pages on loopback, with stand-in devices, on a clock that only the test moves."""

import io
from contextlib import ExitStack
from functools import cache, partial

from PIL import Image

from companion.capture import Picture
from companion.service.devices.protocols import Devices
from companion.service.play.inbox import Inbox
from companion.service.running import RunningTable
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from companion.store.store import Store
from companion.table.evidence import SECOND, Sighting
from companion.user_files.settings import ServerSettings, Settings
from hardware.status import Status
from web.access import watch_code
from web.commands import Start

FPS = 10


@cache
def grey_jpeg():
    out = io.BytesIO()
    Image.linear_gradient("L").resize((320, 180)).save(out, "JPEG")
    return out.getvalue()


class StandInCamera:
    def __init__(self, present):
        self.status = Status("camera-ok", {"name": "stand-in", "width": 1920, "height": 1080})
        if not present:
            self.status = Status("camera-off")
        self.fps = 30.0
        self.idle = False
        self.jpeg = grey_jpeg()
        self.asked_ns = []
        self.stills, self.keeps_stills = (), False

    def keep_stills(self, wanted):
        self.keeps_stills = wanted

    def set_idle(self, idle):
        self.idle = idle

    def picture(self, at_ns=None, width_px=1280):
        self.asked_ns.append(at_ns)
        return Picture(at_ns or 0, self.jpeg, (320, 180), (1920, 1080)) if self.status.ok else None

    def record(self, seconds):
        return [self.picture(frame * SECOND // FPS) for frame in range(3)] if self.status.ok else []


class StandInBuzzers:
    def __init__(self):
        self.status = Status("buzzers-ok", {"count": 4})
        self.lit = set()

    def light(self, buzzer_pins):
        self.lit = set(buzzer_pins)


class StandInSpeaker:
    def __init__(self):
        self.status = Status("speaker-ok")
        self.volume = 80
        self.said = []
        self.played = []
        self.queued = []
        """What was said since the last `cancel`."""

    def say(self, text, language):
        self.said.append(text)
        self.queued.append(text)

    def play(self, sound):
        self.played.append(sound)

    def cancel(self):
        self.queued = []


class Rig:
    """Every method returns once phones could see its outcome."""

    def __init__(self, data_dir, camera=True, host_names=(), port=0, can_shut_down=False):
        self.data_dir = data_dir
        self.settings = Settings(server=ServerSettings("127.0.0.1", port, tuple(host_names)))
        self.camera, self.buzzers, self.speaker = StandInCamera(camera), StandInBuzzers(), StandInSpeaker()
        self.now_ns = 1000 * SECOND
        self.shut_down = False
        self._power_off = partial(setattr, self, "shut_down", True) if can_shut_down else None
        self._inbox = Inbox()
        self._playing = None

    def __enter__(self):
        with ExitStack() as stack:
            self.store = stack.enter_context(Store(self.data_dir))
            devices = Devices(self.camera, self.buzzers, self.speaker, lambda: self.now_ns, self._power_off)
            self.table = stack.enter_context(RunningTable(self.store, devices, self._inbox, self.settings))
            self._opened = stack.pop_all()
        self.service, self.state, self.port = self.table.service, self.table.state, self.table.port
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self._opened.close()

    @property
    def code(self):
        return self.service.keys().code

    @property
    def watch_code(self):
        return watch_code(self.service.keys())

    @property
    def view(self):
        return self.service.view("en")

    def do(self, command):
        self.service.do(command, "en")

    def change(self, kind, **fields):
        """A command that names the match and its head, as a phone that is up to date would send it."""
        play = self.view.play
        self.do(kind(match=play.id, head=play.head, **fields))

    def start(self, game, players, options=None):
        """`players` is a number of guests, or saved players' ids."""
        seats = ("",) * players if isinstance(players, int) else tuple(players)
        self.do(Start(game, seats, self.view.play and self.view.play.id, options or {}))
        return self.view.play.id

    def export(self, match=None, kind="json", language="en"):
        return b"".join(self.service.download(match, kind, language).chunks)

    def import_matches(self, data, language="en"):
        """Returns how many were new."""
        return self.service.import_file(io.BytesIO(data), language).imported

    def script(self, seed=1, **bot_args):
        return write_script(self.state.current.header.setup, seed, **bot_args)

    def settle(self):
        """Let the match thread go round once, as after changing a stand-in's status."""
        self._inbox.call(lambda: None)

    def wait(self, seconds):
        """Time passes with no frames."""
        for _ in range(max(1, round(seconds * FPS))):
            self.now_ns += SECOND // FPS
            self.settle()

    def press(self, seat):
        """The buzzer that is wired as the nth."""
        self._inbox.press(self.settings.buzzers.pins[seat - 1], self.now_ns)
        self.settle()

    def knock(self):
        """Let in a phone that asks."""
        for _ in range(3):
            self.press(1)
        self.wait(2)

    def see(self, reading, at_ns=None):
        def step():
            self.now_ns = at_ns or self.now_ns + SECOND // FPS
            self.state.see(Sighting(self.now_ns, reading))

        self._inbox.call(step)

    def reading(self, script, at_s=0.0):
        stage = Stage(script)
        return by_geometry(stage, flawless=True)(stage.at(at_s), at_s)

    def play(self, script, until_s=None, until=None, from_s=0.0, fps=FPS):
        """Feed sightings and Booms, on from where the last call with this script stopped.

        It stops at `until_s` in the script's time, when `until(view)` holds, or at the script's end.
        Returns the script's time.
        """
        if self._playing is None or self._playing.script is not script:
            self._playing = _Playing(script, from_s)
        playing, revision = self._playing, -1
        while playing.seconds < (playing.stage.seconds if until_s is None else until_s):
            if until is not None and revision != (revision := self.service.wait(-1, 0)) and until(self.view):
                break
            self._inbox.call(partial(self._film, playing, fps))
        return playing.seconds

    def _film(self, playing, fps):
        playing.seconds += 1 / fps
        self.now_ns += round(SECOND / fps)
        while playing.booms and playing.booms[-1].at_s <= playing.seconds:
            boom = playing.booms.pop()
            at_ns = self.now_ns - round((playing.seconds - boom.at_s) * SECOND)
            self.state.wired_press(self.settings.buzzers.pins[boom.seat - 1], at_ns)
        if self.camera.status.ok:
            self.state.see(
                Sighting(self.now_ns, playing.eye(playing.stage.at(playing.seconds), playing.seconds))
            )


class _Playing:
    def __init__(self, script, from_s):
        self.script = script
        self.stage = Stage(script)
        self.eye = by_geometry(self.stage, flawless=True)
        self.booms = sorted((boom for boom in script.booms if boom.at_s > from_s), reverse=True)
        self.seconds = from_s
