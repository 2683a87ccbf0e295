"""Our tags beside AprilTag 3 and ArUco markers of the same outer width, on the same pieces and rooms."""

import time
from collections.abc import Callable, Iterator
from functools import cache
from statistics import median

import cv2
import numpy as np

from benchmarks.reader_scenes import (
    MODULE_PX,
    Face,
    Score,
    Spoil,
    Studio,
    at_size,
    faces,
    located,
    score,
    shots,
)
from companion.kit.catalogue import every_tag
from vision.live import LiveReader
from vision.reader import TagReader
from vision.tag import FRAMED_MODULES, TAG_MODULES

WIDTHS_PX = (28, 23, 18)
LIVE_FRAMES = 60
"""Two seconds of a camera's frames."""
APRILTAGS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
ARUCOS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_6X6_1000)


def marker_of(family) -> Spoil:
    """Puts a marker in the tag's place: its black border is as wide as the tag's frame."""
    numbers = {face.text: number for number, face in enumerate(faces())}

    def replace(face: Face, _random) -> Face:
        marker = cv2.aruco.generateImageMarker(family, numbers[face.text], FRAMED_MODULES * MODULE_PX)
        tag = np.pad(marker, (TAG_MODULES - FRAMED_MODULES) // 2 * MODULE_PX, constant_values=255)
        left, top = (round(at) - len(tag) // 2 for at in (face.code_px.real, face.code_px.imag))
        image = face.image.copy()
        image[top : top + len(tag), left : left + len(tag)] = tag
        return Face(str(numbers[face.text]), image, face.code_px)

    return replace


@cache
def _apriltag_detector():
    from pupil_apriltags import Detector

    # At full resolution, where its reach is longest.
    return Detector("tag36h11", nthreads=1, quad_decimate=1.0)


def apriltag(grey):
    return [(str(found.tag_id), complex(*found.center)) for found in _apriltag_detector().detect(grey)]


def aruco(grey):
    settings = cv2.aruco.DetectorParameters()
    # By default it passes over markers of less than 15 pixels in such a frame.
    settings.minMarkerPerimeterRate = 0.02
    corners, numbers, _ = cv2.aruco.ArucoDetector(ARUCOS, settings).detectMarkers(grey)
    found = zip(corners, np.ravel(numbers), strict=True) if corners else ()
    return [(str(number), complex(*quad.reshape(4, 2).mean(axis=0))) for quad, number in found]


def ours(grey):
    return located(TagReader(every_tag()).read(grey).tags)


def fresh(read: Callable, spoil: Spoil | None, width_px: float, frames: int) -> str:
    total, times = Score(), []
    for grey, truths in shots(at_size(width_px / FRAMED_MODULES), frames, spoil):
        started = time.process_time()
        reads = read(grey)
        times.append(1000 * (time.process_time() - started))
        total = total.plus(score(reads, truths))
    return f"{total.recall:.1%}, {total.wrong} wrong, {median(times):.0f} ms"


def live(width_px: float, frames: int) -> str:
    """What the live reader reports in the last frame of a still table."""
    total = Score()
    for seed in range(frames):
        studio, reader = Studio(at_size(width_px / FRAMED_MODULES), seed), LiveReader(every_tag())
        truths = studio.strew(56)
        for _ in range(LIVE_FRAMES):
            tags = reader.read(studio.frame()).tags
        total = total.plus(score(located(tags), truths))
    return f"{total.recall:.1%}, {total.wrong} wrong"


def report(frames: int) -> Iterator[str]:
    peers = (ours, None), (apriltag, marker_of(APRILTAGS)), (aruco, marker_of(ARUCOS))
    yield "| Width, frame included | Ours | AprilTag 3 | ArUco |"
    yield "|---|---|---|---|"
    for width_px in WIDTHS_PX:
        cells = [fresh(read, spoil, width_px, frames) for read, spoil in peers]
        yield f"| {width_px} px | {' | '.join(cells)} |"
    yield f"| {WIDTHS_PX[-1]} px, live | {live(WIDTHS_PX[-1], max(frames // 2, 1))} | | |"
