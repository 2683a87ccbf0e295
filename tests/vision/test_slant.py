"""A table that is seen from its end: far tags are small, flat and faint beside the near ones."""

import numpy as np
import pytest

from benchmarks import side_reach
from vision.geometry import CORNERS, QUAD_MODULES
from vision.profiles import Perspective


def test_the_far_end_is_read_in_the_first_frame(monkeypatch):
    monkeypatch.setattr(side_reach, "FRAMES", 1)
    far = [read for size_px, read in side_reach.reads((1920, 1080), 450, 2) if 0.57 < size_px < 0.72]
    assert len(far) > 25
    assert np.mean(far) > 0.8


def test_a_tags_look_is_foreseen_beyond_the_known_ones():
    def quad(at):
        turned = CORNERS * np.exp(1j * at.real) * QUAD_MODULES / 2
        return at + turned.real * (1 + at.imag / 1000) + 1j * turned.imag * (0.6 + at.imag / 1000)

    known = [quad(complex(x, y)) for x in range(200, 1800, 200) for y in range(400, 1000, 100)]
    across, down = Perspective(np.array(known, np.complex64)).sides(np.array([900 + 100j], np.complex64))
    assert (across[0], down[0]) == pytest.approx((1.1, 0.7j), abs=0.04)


def test_the_limit_is_where_tags_begin_to_be_missed():
    sizes = np.linspace(0.4, 1, 1200)
    assert side_reach.least_px(zip(sizes, sizes > 0.6, strict=True)) == pytest.approx(0.6, abs=0.005)
    assert side_reach.least_px(zip(sizes, sizes > 2, strict=True)) == np.inf
