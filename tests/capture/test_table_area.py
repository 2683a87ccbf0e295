"""Pictures that leave the capture process show the table, and nobody who sits at it."""

import cv2
import numpy as np

from companion.capture.ring import picture_of
from companion.capture.table_area import TableArea
from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Sighting
from hardware.cameras import Frame
from tests.vision.scenes import read
from vision.reading import Reading

FACE = np.s_[10:90, 880:1040]


def shown(area, grey):
    return cv2.imdecode(np.frombuffer(picture_of(Frame(0, grey), area.corners()).jpeg, np.uint8), 0)


def test_a_face_beyond_the_table_is_blurred_and_the_mats_stay_while_an_arm_hides_them():
    script = write_script(set_up("quanto", 2, {"starter": True}), 1, view="side")
    grey = Film(script.setup, optics_of(script), 1).frame(Stage(script).at(0), 0)
    grey[FACE] = np.kron(np.indices((10, 20)).sum(axis=0) % 2 * 200, np.ones((8, 8)))
    reading, area = read(grey), TableArea()
    nothing = Reading(reading.size, (), None)

    area.see(Sighting(0, reading))
    area.see(Sighting(2 * SECOND, nothing))
    assert shown(area, grey)[FACE].std() < grey[FACE].std() / 5
    assert {tag.text for tag in read(shown(area, grey)).tags} == {tag.text for tag in reading.tags} != set()

    area.see(Sighting(10 * SECOND, nothing))
    assert read(shown(area, grey)).tags == ()
