"""Finds out why no tag can be read, from the light, the width of edges, and dark squares on paper."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.geometry import Grey
from vision.tag import FRAMED_MODULES

# Of the picture, to judge the light by: more than a lit phone covers.
LIT_SHARE = 0.06
# A tag that is too small or too blurred to read is still this much darker than the paper around it.
INK_BELOW_PAPER = 0.7
LEAST_SQUARE_PX = 7
LEAST_FILL = 0.8
MOST_STRETCH = 1.4
LEAST_SQUARES = 3
# The two blurs, in pixels, under which an edge's steepness is compared.
FINE_PX, COARSE_PX = 1.0, 3.0


class Print(NamedTuple):
    """Dark marks on lighter ground."""

    marks: int
    module_px: float | None
    """What the square ones would measure as tags; None if there are too few."""


def lit_level(cells: Grey) -> float:
    """How bright the table's brighter parts are."""
    return float(np.percentile(cells[::2, ::2], 100 * (1 - LIT_SHARE)))


def print_in(grey: Grey) -> Print:
    soft: Any = cv2.GaussianBlur(grey, (0, 0), 1.0)
    reach = max(grey.shape) // 16 | 1
    paper: Any = cv2.morphologyEx(soft, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    ink = (soft < cv2.convertScaleAbs(paper, alpha=INK_BELOW_PAPER)).view(np.uint8)
    marks, sides = 0, []
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = -cv2.contourArea(outline, oriented=True)  # A hole's is negative.
        if area < LEAST_SQUARE_PX**2:
            continue
        marks += 1
        centre, (width, height), angle = cv2.minAreaRect(outline)
        square = area >= LEAST_FILL * width * height and 1 / MOST_STRETCH < width / height < MOST_STRETCH
        # The squares of a checked cloth have others at their corners, where a tag has its margin.
        corners = cv2.boxPoints((centre, (1.2 * width + 2, 1.2 * height + 2), angle)).round().astype(int)
        x, y = np.clip(corners, 0, np.subtract(grey.shape[::-1], 1)).T
        if square and ink[y, x].sum() <= 1:
            sides.append(area**0.5)
    return Print(marks, float(np.median(sides)) / FRAMED_MODULES if len(sides) >= LEAST_SQUARES else None)


def blur_px(grey: Grey) -> float:
    """The Gaussian sigma of the steepest edges. More blur flattens a sharp edge, but hardly a soft one."""
    step = round(COARSE_PX)
    fine, coarse = (_steepness(grey, sigma) for sigma in (FINE_PX, COARSE_PX))
    ridges = coarse[::step, ::step] >= np.percentile(coarse[::step, ::step], 99.7)
    ratio = np.median(fine[::step, ::step][ridges] / (coarse[::step, ::step][ridges] + 1e-3)) ** 2
    return float(np.sqrt(max(COARSE_PX**2 - ratio * FINE_PX**2, 0) / max(ratio - 1, 0.05)))


def _steepness(grey: Grey, sigma_px: float) -> Any:
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigma_px)
    return cv2.magnitude(cv2.Sobel(soft, -1, 1, 0, ksize=1), cv2.Sobel(soft, -1, 0, 1, ksize=1))
