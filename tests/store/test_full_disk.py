"""What phones were shown on a full disk outlasts a stop and a power cut, or people are told."""

import shutil

import pytest

from companion.errors import CompanionError
from companion.store.overflow import Overflow, Unsaved
from tests.service.rig import Rig
from tests.service.test_faults import troubles
from tests.store.logs import fill_disk
from web.commands import Adjust, ShutDown
from web.service import Refused


def finish_on_a_full_disk(rig):
    fill_disk(rig.store)
    while "store-full" not in troubles(rig):
        rig.start("bohnanza", 3)
    match = rig.start("bubble-bomb", 2)
    rig.change(Adjust, seat=1, points=1)
    rig.change(Adjust, seat=2, points=9)
    return match


def test_a_game_on_a_full_disk_outlasts_a_stop_and_a_power_cut(tmp_path):
    with Rig(tmp_path / "stopped", can_shut_down=True) as rig:
        match = finish_on_a_full_disk(rig)
        shutil.copytree(rig.data_dir, tmp_path / "cut")
        rig.do(ShutDown())
        assert (rig.view.saved, rig.shut_down) == (True, True)
    for folder in ("stopped", "cut"):
        with Rig(tmp_path / folder) as rig:
            assert (rig.view.play.id, rig.view.play.scores, troubles(rig)) == (match, (1, 9), [])
            assert rig.store.matches.load(match)[1][-1].scores == (1, 9)
            assert rig.store.overflow.read() == Unsaved()


def test_with_nowhere_to_write_switching_off_asks_and_the_stop_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(Overflow, "write", lambda *_: False)
    with pytest.raises(CompanionError, match="are lost"), Rig(tmp_path, can_shut_down=True) as rig:
        finish_on_a_full_disk(rig)
        with pytest.raises(Refused, match="not saved"):
            rig.do(ShutDown())
        assert (rig.view.saved, rig.shut_down) == (False, False)
        rig.do(ShutDown(anyway=True))
    assert rig.shut_down


@pytest.mark.parametrize(("torn", "volume", "told"), [(1, 35, []), (2, 80, ["store-recovered"])])
def test_one_half_of_the_overflow_stands_in_for_the_other(tmp_path, torn, volume, told):
    overflow = Overflow(tmp_path)
    overflow.allocate()
    overflow.write(Unsaved(preferences={"volume": 35}))
    whole = (tmp_path / "overflow").read_bytes()
    (tmp_path / "overflow").write_bytes(whole.replace(whole[:20], bytes(20), torn))
    with Rig(tmp_path) as rig:
        assert (rig.view.volume, troubles(rig)) == (volume, told)
