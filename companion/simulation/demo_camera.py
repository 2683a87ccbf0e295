"""A simulated camera for the capture process: it films a script as the bots play it."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from companion.games.game import Setup
from companion.simulation.bots import write_script
from companion.simulation.camera.rooms import optics_of
from companion.simulation.script import ROOMS, VIEWS
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND
from companion.table.layout import EDITIONS
from companion.table.side_plan import HEIGHT_MM
from hardware.cameras import Frame

FPS = 15.0
# On a slow computer the bots slow down, rather than the camera missing what they do.
LONGEST_STEP_S = 0.16


class Viewing(NamedTuple):
    view: str = VIEWS[0]
    room: str = ROOMS[0]
    size: tuple[int, int] | None = None
    height_mm: float = HEIGHT_MM


USUAL_VIEWING = Viewing()


@dataclass(frozen=True)
class Shoot:
    """What to film. Called in the capture process, it makes the camera."""

    setup: Setup
    seed: int
    from_s: float
    """Where in the script to begin."""
    from_ns: int
    """The stamp of that moment. Stamps follow the script's time, whatever the speed."""
    speed: float = 1.0
    people: str = "tidy"
    edition: int = EDITIONS[-1]
    viewing: Viewing = USUAL_VIEWING

    def stage(self) -> Stage:
        view, room, *_ = self.viewing
        script = write_script(
            self.setup, self.seed, people=self.people, edition=self.edition, view=view, room=room
        )
        return Stage(script, self.seed)

    def stamp_ns(self, seconds: float) -> int:
        return self.from_ns + round((seconds - self.from_s) * SECOND)

    def __call__(self) -> "DemoCamera":
        return DemoCamera(self)


class DemoCamera:
    name = "simulated camera"

    def __init__(self, shoot: Shoot) -> None:
        # Only here: the table's own process need not load the PDF renderer.
        from companion.simulation.camera.film import Film

        self._shoot = shoot
        self._stage = shoot.stage()
        optics = optics_of(self._stage.script, None, shoot.viewing.size, shoot.viewing.height_mm)
        self._film = Film(shoot.setup, optics, shoot.seed, edition=shoot.edition)
        self._seconds = shoot.from_s
        self._read_s: float | None = None

    def read(self) -> Frame:
        if self._read_s is not None:
            speed = self._shoot.speed
            time.sleep(max(0.0, self._read_s + min(1 / FPS, LONGEST_STEP_S / speed) - time.monotonic()))
            self._seconds += min((time.monotonic() - self._read_s) * speed, LONGEST_STEP_S)
        self._read_s = time.monotonic()
        grey = self._film.frame(self._stage.at(self._seconds), self._seconds)
        return Frame(self._shoot.stamp_ns(self._seconds), grey)

    def close(self) -> None:
        """There is no device to let go of."""
