import time
from dataclasses import dataclass
from pathlib import Path

import cv2

from companion.capture.focus import FocusTimer
from companion.table.evidence import SECOND, Sighting
from hardware.cameras import Frame
from tests.capture.cameras import table_with
from tests.capture.test_capture import TEXTS, capturing
from tests.hardware.waiting import wait_for
from vision.reading import Flaw, Reading


@dataclass
class Hung:
    """It was focused before it was hung. Its clock runs fast, and it notes each focusing in a file."""

    log: Path
    name = "hung"
    can_focus = True
    frames = 0

    def __call__(self):
        return self

    def read(self):
        time.sleep(0.01)
        self.frames += 1
        sharp = table_with(TEXTS[0])
        return Frame(
            self.frames * SECOND // 2, sharp if self.log.exists() else cv2.GaussianBlur(sharp, (0, 0), 9)
        )

    def focus(self):
        with self.log.open("a") as log:
            log.write("x")


def test_a_blurred_camera_focuses_again_by_itself_and_when_asked(tmp_path):
    with capturing(Hung(tmp_path / "log")) as (capture, seen):
        wait_for(
            lambda: (
                seen.sightings and seen.sightings[-1].reading.tags and not seen.sightings[-1].reading.flaws
            )
        )
        before = (tmp_path / "log").read_text()
        assert not seen.sightings[0].reading.tags and capture.focus()
        wait_for(lambda: (tmp_path / "log").read_text() == before + "x")


def test_focusing_that_does_not_help_gets_rarer_and_waits_for_hands_to_leave():
    timer = FocusTimer()

    def due(second):
        motion = ((0, 0, 9, 9),) if 2 <= second < 5 else ()
        return timer.is_due(Sighting(second * SECOND, Reading((9, 9), (), None, motion, (Flaw("blurred"),))))

    assert [second for second in range(170) if due(second)] == [5, 14, 41, 101, 161]
