"""The picture for aiming the camera, with outlines of what is read and the next thing to change."""

from collections.abc import Iterable

from companion.doctor.aiming import judge_picture
from companion.games.game import Setup
from companion.table.layout import Rect
from companion.wording import Words
from vision.reading import Box, Point, Reading
from web.records import Aim, Outline, OutlineKind


def aim_of(jpeg: bytes, reading: Reading, setup: Setup | None, words: Words) -> Aim:
    """With a set-up, it also names a mat that is missing."""
    width, height = reading.size

    def outline(kind: OutlineKind, points: Iterable[Point]) -> Outline:
        fractions = tuple((round((x + 0.5) / width, 4), round((y + 0.5) / height, 4)) for x, y in points)
        return Outline(kind, fractions)

    judgement = judge_picture(reading, setup)
    outlines = [
        outline("unread-place" if place.fault else "place", place.outline) for place in judgement.places
    ]
    for seen in judgement.seen:
        outlines += [outline("mat", pose.outline(Rect(0, 0, *mat.size_mm))) for mat, pose in seen.mats]
        outlines += [outline("piece", piece.tag.corners) for piece in seen.pieces]
    outlines += [outline("piece", tag.corners) for tag in judgement.test_tags + judgement.small_test_tags]
    if not judgement.advice:
        return Aim(jpeg, tuple(outlines), edition=judgement.edition)
    step = judgement.advice[0]
    outlines += [outline("flaw", _corners(step.box))] if step.box else []
    return Aim(jpeg, tuple(outlines), (words(step.text),), judgement.edition, step.code)


def _corners(box: Box) -> tuple[Point, ...]:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)
