"""Many simulated games, each from a seed of its own."""

from companion.games.game import Setup
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import Tally, by_geometry, play, score, through_pixels

# The slowest camera that the referees promise to be right with.
DEFAULT_FPS = 4.0


def trial(setup: Setup, seed: int, *, pixels: bool, fps: float = DEFAULT_FPS, habit: str = "") -> Tally:
    script = write_script(setup, seed, habit=habit)
    stage = Stage(script, seed)
    camera = through_pixels(stage, seed) if pixels else by_geometry(stage, seed)
    return score(script, play(stage, camera, fps, seed))
