import tracemalloc

import numpy as np

from companion.capture.ring import BUDGET_BYTES, Ring
from companion.table.evidence import MS
from hardware.cameras import Frame


def test_full_size_frames_stay_within_the_budget_and_cover_three_seconds():
    ring, grey = Ring(), np.zeros((1296, 2304), np.uint8)
    for at_ms in range(0, 9901, 33):
        ring.add(Frame(at_ms * MS, grey))
    misses_ms = {age: abs(ring.nearest((9900 - age) * MS).at_ns / MS - (9900 - age)) for age in range(2500)}
    assert len({ring.nearest(at_ms * MS).at_ns for at_ms in range(7000, 9901)}) * grey.nbytes <= BUDGET_BYTES
    assert max(misses_ms[age] for age in range(150)) <= 34
    assert max(misses_ms.values()) <= 400


def test_older_frames_take_less_memory_and_are_never_recorded():
    ring, stripes = Ring(), np.tile(np.uint8([0, 255]), (1296, 1152))
    tracemalloc.start()
    for at_ms in range(0, 4000, 100):
        ring.add(Frame(at_ms * MS, stripes.copy()))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < BUDGET_BYTES / 2
    assert ring.at_full_size(ring.nearest(2000 * MS)).grey.shape == stripes.shape
    assert np.array_equal(ring.after(0).grey, stripes) and np.array_equal(
        ring.nearest(3700 * MS).grey, stripes
    )


def test_an_empty_ring_has_no_frame():
    assert Ring().nearest(None) is None
