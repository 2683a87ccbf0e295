from contextlib import closing

import pytest

from benchmarks.gpio.standin import StandInChip


@pytest.fixture
def stand_in_chip(tmp_path):
    with closing(StandInChip(tmp_path / "chip")) as chip:
        yield chip
