"""A table that is filmed, as it is played, into Chromium's camera."""

import time

import numpy as np

from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.stage import Stage

# On a busy computer the people slow down, rather than the camera missing what they do.
LONGEST_STEP_S = 0.2
# Y4M's grey runs from 16 to 235.
_LEVELS = np.round(16 + np.arange(256) * 219 / 255).astype(np.uint8)


class LiveFilm:
    """A Y4M file of one frame. Chromium plays it in a loop and reads it anew each time, so it can change."""

    def __init__(self, path, script, seed):
        self.path, self.stage, self.seconds = path, Stage(script, seed), 0.0
        optics = optics_of(script, seed)
        self._film = Film(script.setup, optics, seed)
        width, height = optics.size
        header = b"YUV4MPEG2 W%d H%d F10:1 Ip A1:1 C420jpeg\nFRAME\n" % (width, height)
        path.write_bytes(header + b"\x80" * (width * height * 3 // 2))
        self._grey = np.memmap(path, np.uint8, "r+", len(header), (height, width))
        self._shown_s = time.monotonic()
        self.go_on(0)

    def go_on(self, longest_s=LONGEST_STEP_S):
        """By the time that has passed since the last frame."""
        now_s = time.monotonic()
        self.seconds += min(now_s - self._shown_s, longest_s)
        self._shown_s = now_s
        scene = self.stage.at(min(self.seconds, self.stage.seconds))
        self._grey[:] = _LEVELS[self._film.frame(scene, self.seconds)]
