"""A table that is filmed, as it is played, into Chromium's camera."""

import time

from benchmarks.phone_camera import CameraFile
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.stage import Stage

# On a busy computer the people slow down, rather than the camera missing what they do.
LONGEST_STEP_S = 0.2


class LiveFilm:
    def __init__(self, path, script, seed):
        self.path, self.stage, self.seconds = path, Stage(script, seed), 0.0
        optics = optics_of(script, seed)
        self._film = Film(script.setup, optics, seed)
        self._file = CameraFile(path, optics.size)
        self._shown_s = time.monotonic()
        self.go_on(0)

    def go_on(self, longest_s=LONGEST_STEP_S):
        """By the time that has passed since the last frame."""
        now_s = time.monotonic()
        self.seconds += min(now_s - self._shown_s, longest_s)
        self._shown_s = now_s
        scene = self.stage.at(min(self.seconds, self.stage.seconds))
        self._file.show(self._film.frame(scene, self.seconds))
