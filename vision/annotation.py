"""Draws what was found onto a photo, for people to check."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from vision.reading import Point

LONGEST_SIDE_PX = 4000
"""A larger photo is shrunk to this."""
LEAST_SIDE_PX = 1900
"""A smaller one is enlarged, so that the labels fit."""
FONT = cv2.FONT_HERSHEY_SIMPLEX


class Mark(NamedTuple):
    outline: Sequence[Point]
    rgb: tuple[int, int, int]
    label: str = ""
    """ASCII."""


def annotated(photo: Image.Image, marks: Iterable[Mark]) -> Image.Image:
    longest = max(photo.size)
    zoom = min(max(longest, LEAST_SIDE_PX), LONGEST_SIDE_PX) / longest
    canvas = np.array(photo.resize((max(round(photo.width * zoom), 1), max(round(photo.height * zoom), 1))))
    unit = longest * zoom / LEAST_SIDE_PX
    labels = []
    for mark in marks:
        points = np.rint(np.clip((np.array(mark.outline) + 0.5) * zoom, -1e5, 1e5)).astype(np.int32)
        cv2.polylines(canvas, [points], True, mark.rgb, round(2 * unit), cv2.LINE_AA)
        if mark.label:
            labels.append((mark, int(points[:, 0].mean()), int(points[:, 1].max())))
    for mark, middle, top in labels:
        size, weight = 0.36 * unit, round(unit)
        (width, height), below = cv2.getTextSize(mark.label, FONT, size, weight)
        left, foot = middle - width // 2, top + height + 2
        cv2.rectangle(canvas, (left - 2, top), (left + width + 2, foot + below), mark.rgb, cv2.FILLED)
        cv2.putText(canvas, mark.label, (left, foot), FONT, size, (255, 255, 255), weight, cv2.LINE_AA)
    return Image.fromarray(canvas)
