"""Each fault is shown on the phone, and play goes on."""

import errno
import sqlite3
import subprocess
from contextlib import closing, suppress
from datetime import datetime

import pytest

from companion.log.entries import Entry
from companion.match.match import Match
from companion.service.play import command_handler as orders
from companion.service.play import loop
from companion.service.saving import store_writer
from companion.store import database
from companion.store.backups import BACKUP_NAME
from companion.store.database import NAME
from hardware.status import Status
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig
from tests.store.logs import empty_disk, fill_disk, played
from web.commands import Adjust, DeleteMatch, ShutDown
from web.service import Refused


def troubles(rig):
    rig.settle()
    return [trouble.code for trouble in rig.view.troubles]


def test_a_lost_camera_is_shown_until_it_comes_back(rig):
    rig.start("bubble-bomb", 2)
    working, rig.camera.status = rig.camera.status, Status("camera-stalled")
    assert (troubles(rig), rig.view.camera) == (["camera-stalled"], "lost")
    assert (rig.service.health().ok, rig.service.health().camera["code"]) == (True, "camera-stalled")
    rig.change(Adjust, seat=1, points=1)
    rig.camera.status = working
    assert (troubles(rig), rig.view.camera, rig.view.play.scores) == ([], "watching", (1, 0))


def test_missing_pins_matter_only_to_a_game_with_buzzers(rig):
    rig.buzzers.status = Status("gpio-missing")
    rig.start("quanto", 2)
    assert (troubles(rig), rig.view.buzzers) == ([], 0)
    rig.start("bubble-bomb", 2)
    assert troubles(rig) == ["gpio-missing"]


def test_a_stuck_buzzer_is_shown_and_the_others_stay(rig):
    rig.buzzers.status = Status("buzzer-stuck", {"pin": 27})
    assert (troubles(rig), rig.view.buzzers) == (["buzzer-stuck"], 4)


def test_on_a_full_disk_play_goes_on_and_is_stored_once_there_is_room(rig, monkeypatch):
    monkeypatch.setattr(store_writer, "RETRY_S", 0)
    first = rig.start("bubble-bomb", 2)
    fill_disk(rig.store)
    for _ in range(40):
        rig.change(Adjust, seat=1, points=1 if rig.view.play.scores[0] < 5 else -1)
    scores = rig.view.play.scores
    assert (troubles(rig), rig.service.health().ok) == (["store-full"], False)
    assert len(rig.service.match_log(first, "en").lines) == 40
    second = rig.start("bubble-bomb", 3)
    empty_disk(rig.store)
    wait_for(lambda: "store-full" not in troubles(rig))
    assert rig.store.matches.ids() == [first, second]
    entries = rig.store.matches.load(first)[1]
    assert (len(entries), entries[-1].scores, rig.service.health().ok) == (40, scores, True)


def test_after_damage_the_backup_of_the_last_finished_match_is_on_the_table(tmp_path):
    with Rig(tmp_path) as rig:
        match, code = rig.start("bubble-bomb", 2), rig.code
        rig.change(Adjust, seat=1, points=9)
        wait_for((tmp_path / BACKUP_NAME).exists)
    (tmp_path / NAME).write_bytes(b"worn out" * 4096)
    with Rig(tmp_path) as rig:
        assert (rig.view.play.id, rig.view.play.scores, rig.code) == (match, (9, 0), code)
        assert "damaged-1.sqlite3" in rig.view.troubles[0].text
        rig.start("quanto", 2)
        assert troubles(rig) == []


def test_damage_that_a_backup_finds_is_mended_with_the_match_on_the_table_kept(tmp_path):
    with Rig(tmp_path) as rig:
        rig.store.take_in([played("old")], [])
        rig.store.database.back_up()
        match = rig.start("bubble-bomb", 2)
        rig.change(Adjust, seat=1, points=4)
    with Rig(tmp_path) as rig:
        # Another process, since closing the file here would drop SQLite's locks on it.
        wear = ["dd", "if=/dev/zero", f"of={tmp_path / NAME}", "bs=4096", "seek=1", "count=3", "conv=notrunc"]
        subprocess.run(wear, check=True, capture_output=True)
        rig.state.store_writer.back_up_within(0)
        wait_for(lambda: troubles(rig) == ["store-recovered"])
    with Rig(tmp_path) as rig:
        assert (rig.store.matches.ids(), rig.view.play.scores) == (["old", match], (4, 0))


def test_a_table_that_starts_on_a_full_disk_resumes_and_stores_later(tmp_path, monkeypatch):
    def no_room(_connection):
        raise OSError(errno.ENOSPC, "No space left on device")

    with Rig(tmp_path) as rig:
        match = rig.start("bubble-bomb", 2)
        rig.change(Adjust, seat=1, points=4)
    monkeypatch.setattr(store_writer, "RETRY_S", 0)
    monkeypatch.setattr(database, "migrate", no_room)
    with Rig(tmp_path) as rig:
        rig.change(Adjust, seat=2, points=1)
        assert (troubles(rig), rig.view.play.scores) == (["store-full"], (4, 1))
        monkeypatch.undo()
        wait_for(lambda: "store-full" not in troubles(rig))
        assert rig.store.matches.load(match)[1][-1].scores == (4, 1)


def test_a_deleted_match_leaves_the_backup_too(rig):
    def backed_up():
        """None while the backups move up a place, and the newest name is free."""
        address = f"file:{rig.data_dir / BACKUP_NAME}?mode=ro&immutable=1"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as backup:
            return backup.execute("SELECT count(*) FROM matches").fetchone()[0]

    match = rig.start("bubble-bomb", 2)
    rig.change(Adjust, seat=1, points=9)
    wait_for(lambda: backed_up() == 1)
    rig.do(DeleteMatch(match))
    assert rig.view.play is None
    wait_for(lambda: backed_up() == 0)


def test_an_unreadable_match_is_reported_and_left_in_the_file(tmp_path):
    with Rig(tmp_path) as rig:
        match = rig.start("bubble-bomb", 2)
        rig.store.save(rig.state.current.header, [Entry(1, "notice", 0, scores=(0, 0, 0))])
    with Rig(tmp_path) as rig:
        assert (troubles(rig), rig.view.play, rig.store.matches.ids()) == (
            ["match-unreadable"],
            None,
            [match],
        )
        rig.start("bubble-bomb", 2)
        assert troubles(rig) == []


def test_a_referee_that_fails_loses_no_entry_and_a_fresh_one_goes_on(rig, monkeypatch):
    match = rig.start("bubble-bomb", 2)
    script = rig.script(fouls=False)

    def log_then_fail(self, _sighting):
        monkeypatch.undo()
        self.ledger.adjust(2, 1)
        raise KeyError("a bug")

    monkeypatch.setattr(Match, "see", log_then_fail)
    rig.play(script, until_s=0.5)
    assert troubles(rig) == ["referee-failed"]
    assert rig.store.matches.load(match)[1][0].scores == (0, 1)
    rig.play(script, until=lambda view: sum(view.play.scores) > 1)
    assert rig.view.play.latest[-1].photo_finish


def test_with_a_referee_that_always_fails_the_game_is_played_by_hand(rig, monkeypatch):
    rig.start("bubble-bomb", 2)
    for method in ("tick", "outlook"):
        monkeypatch.setattr(Match, method, lambda *_: 1 / 0)
    rig.wait(4)
    rig.change(Adjust, seat=1, points=2)
    assert (troubles(rig), rig.view.play.scores) == (["referee-failed"], (2, 0))


def test_a_loop_that_cannot_publish_is_unhealthy(rig, monkeypatch):
    monkeypatch.setattr(loop, "STUCK_S", 0.5)
    with monkeypatch.context() as broken:
        broken.setattr(rig.state, "settle", lambda: 1 / 0)
        wait_for(lambda: not rig.service.health().ok)
    wait_for(lambda: rig.service.health().ok)


def test_a_jumping_wall_clock_changes_neither_the_order_nor_a_duration(rig, monkeypatch):
    first = rig.start("bubble-bomb", 2)
    monkeypatch.setattr(orders, "wall_clock", datetime(1970, 1, 1).isoformat)
    rig.wait(2)
    rig.change(Adjust, seat=1, points=1)
    second = rig.start("bubble-bomb", 2)
    assert [(one.id, one.duration_ms) for one in rig.service.history(0, 9, "en")] == [
        (second, 0),
        (first, 2000),
    ]


def test_only_the_appliance_shuts_down(tmp_path):
    with Rig(tmp_path) as rig, pytest.raises(Refused) as refused:
        rig.do(ShutDown())
    assert refused.value.reason == "unavailable"
    with Rig(tmp_path, can_shut_down=True) as rig:
        rig.do(ShutDown())
        assert (rig.view.can_shut_down, rig.shut_down) == (True, True)
