"""The picture for aiming the camera: outlines of mats, pieces and flaws, and what to change."""

from collections.abc import Iterable
from typing import Literal

from companion.doctor.aiming import judge_picture
from companion.games.game import Setup
from companion.wording import Words
from vision.reading import Box, Point, Reading
from web.records import Aim, Outline


def aim_of(jpeg: bytes, reading: Reading, setup: Setup | None, words: Words) -> Aim:
    """The picture with outlines and advice. With a set-up, it also names the mats that are missing."""
    width, height = reading.size

    def outline(kind: Literal["mat", "piece", "flaw"], points: Iterable[Point]) -> Outline:
        fractions = tuple((round((x + 0.5) / width, 4), round((y + 0.5) / height, 4)) for x, y in points)
        return Outline(kind, fractions)

    judgement = judge_picture(reading, setup)
    outlines = []
    for seen in judgement.seen:
        for mat, pose in seen.mats:
            outlines.append(
                outline("mat", (pose.to_px(*corner) for corner in _corners((0, 0, *mat.size_mm))))
            )
        outlines += [outline("piece", piece.tag.corners) for piece in seen.pieces]
    outlines += [outline("piece", tag.corners) for tag in judgement.test_tags + judgement.small_test_tags]
    outlines += [outline("flaw", _corners(advice.box)) for advice in judgement.advice if advice.box]
    texts = tuple(dict.fromkeys(words(advice.text) for advice in judgement.advice))
    return Aim(jpeg, tuple(outlines), texts, judgement.edition)


def _corners(box: Box) -> tuple[Point, ...]:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)
