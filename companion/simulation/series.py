"""Many simulated games, each from a seed of its own."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.games.game import Setup
from companion.match.match import Match
from companion.simulation.bots import write_script
from companion.simulation.scoring.answered import play_answered, was_asked
from companion.simulation.scoring.tape import Tape
from companion.simulation.scoring.visible import mark_visible
from companion.simulation.script import Script
from companion.simulation.stage import Stage
from companion.simulation.trial import Camera, Tally, by_geometry, events, play_events, score, through_pixels
from companion.table.side_plan import HEIGHT_MM

__all__ = ["Outcome", "trial"]

# The slowest camera that the referees promise to be right with.
DEFAULT_FPS = 4.0


class Outcome(NamedTuple):
    tally: Tally
    unanswered: Match
    answered: Match
    """The same object as `unanswered` if nothing was asked."""


@dataclass
class SeenGame:
    """A script and all that the camera and the buzzers report of it. It can be pickled."""

    script: Script
    seed: int
    pixels: bool = False
    fps: float = DEFAULT_FPS
    size: tuple[int, int] | None = None
    """Of the frames, if it is filmed. By default what the kit's edition is made for."""
    height_mm: float = HEIGHT_MM
    """Of a phone at the side."""

    def __post_init__(self) -> None:
        stage = Stage(self.script, self.seed)
        mark_visible(stage)
        self.events = Tape(events(stage, self._camera(stage), self.fps, self.seed), noisy=self.pixels)

    def referee(self, *, answering: bool = True) -> Outcome:
        """With nobody answering, and again with truthful answers if anything was asked."""
        match = answered = play_events(self.script, self.events)
        if answering and was_asked(match):
            answered = play_answered(self.script, self.events, self._camera, self.fps, self.seed)
        return Outcome(score(self.script, match, answered), match, answered)

    def _camera(self, stage: Stage) -> Camera:
        return (through_pixels if self.pixels else by_geometry)(stage, self.seed, self.size, self.height_mm)


def trial(
    setup: Setup,
    seed: int,
    *,
    pixels: bool,
    fps: float = DEFAULT_FPS,
    habit: str = "",
    people: str = "tidy",
    edition: int | None = None,
) -> Tally:
    script = write_script(setup, seed, habit=habit, people=people, edition=edition)
    return SeenGame(script, seed, pixels, fps).referee().tally
