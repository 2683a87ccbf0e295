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


def test_an_empty_ring_has_no_frame():
    assert Ring().nearest(None) is None
