"""Damage is mended from whatever copy holds the most, and phones are told what happened."""

import errno
import json
import os
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from benchmarks import damage
from companion.log.entries import Player
from companion.service.saving import store_writer
from companion.store import database
from companion.store.backups import BACKUP_NAME, connect
from companion.store.database import NAME, Damaged
from companion.store.store import Store
from companion.wording import Words
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig
from tests.service.test_faults import troubles
from tests.store.logs import fill_disk, played
from web.commands import Adjust


def change(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        assert connection.execute(statement).rowcount


def told(store):
    return store.database.recovered and Words()(store.database.recovered)


def after_a_power_cut(folder, *, backed_up):
    """Match m1 is in the database's file, and m2 only in its write-ahead log and perhaps in the backup."""
    with Store(folder / "live") as store:
        store.save(*played("m1"))
    with Store(folder / "live") as store:
        store.save(*played("m2"))
        if backed_up:
            store.database.back_up()
        return shutil.copytree(store.folder, folder / "cut")


def test_damage_at_random_places_is_never_silent(tmp_path):
    trial = damage.Trial(tmp_path)
    assert len(trial.files) == 12
    outcomes = {
        trial.run(name, kind(Random(f"{name} {seed}")))
        for name in trial.files
        for kind in (damage.flip, damage.cut)
        for seed in range(3)
    }
    assert outcomes == set(damage.OUTCOMES) - {damage.SILENT}


def test_a_lost_write_ahead_log_is_made_up_for_by_the_backup(tmp_path):
    folder = after_a_power_cut(tmp_path, backed_up=True)
    (folder / f"{NAME}-wal").unlink()
    with Store(folder) as store:
        assert (store.matches.ids(), "No match and no move is missing" in told(store)) == (["m1", "m2"], True)


def test_a_loss_that_no_backup_makes_up_for_is_told_also_after_a_restart(tmp_path):
    folder = after_a_power_cut(tmp_path, backed_up=False)
    (folder / f"{NAME}-wal").unlink()
    Store(folder).close()
    with Rig(folder) as rig:
        assert (rig.store.matches.ids(), "may be missing" in rig.view.troubles[0].text) == (["m1"], True)
        rig.start("bubble-bomb", 2)
        rig.change(Adjust, seat=1, points=9)
        rig.start("bubble-bomb", 2)
    with Rig(folder) as rig:
        assert troubles(rig) == []


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET entry = replace(entry, '\"at_ms\":', '\"at_ms\":1') WHERE seq = 2",
        "UPDATE matches SET header = replace(header, 'Zo', 'Za')",
        "UPDATE matches SET id = 'm9'",
        "UPDATE seats SET won = NOT won",
        "UPDATE players SET player = replace(player, 'Mia', 'Pia')",
        "UPDATE preferences SET value = '41' WHERE name = 'volume'",
        "DELETE FROM matches",
    ],
)
def test_a_wrong_row_comes_from_the_backup_and_later_play_stays(tmp_path, statement):
    header, entries = played()
    with Store(tmp_path) as store:
        store.take_in([(header, entries[:5])], [Player("Mia", id="p1")])
        store.preferences.set("volume", 40)
        store.database.back_up()
        store.save(header, entries[: 5 if "header" in statement or "DELETE" in statement else None])
        right = damage.contents(store)
    change(tmp_path / NAME, statement)
    with Store(tmp_path) as store:
        assert (damage.contents(store), store.database.recovered.key) == (right, "service.store-restored")


def test_a_row_that_goes_wrong_while_running_never_reaches_a_backup_or_a_reader(tmp_path):
    with Store(tmp_path) as store:
        store.save(*played())
        store.database.back_up()
        good = (tmp_path / BACKUP_NAME).read_bytes()
        change(tmp_path / NAME, "UPDATE entries SET entry = entry || ' ' WHERE seq = 3")
        with pytest.raises(Damaged):
            store.database.back_up()
        assert ((tmp_path / BACKUP_NAME).read_bytes(), store.matches.load("m1")) == (good, played())
        assert told(store)


def test_a_log_is_kept_up_to_an_entry_that_no_copy_has(tmp_path):
    with Store(tmp_path) as store:
        store.save(*played())
    change(tmp_path / NAME, "UPDATE entries SET entry = '{' WHERE seq = 4")
    with Store(tmp_path) as store:
        assert (store.matches.load("m1")[1], "One match is lost or lacks" in told(store)) == (
            played()[1][:3],
            True,
        )


def test_an_older_backup_stands_in_and_brings_nothing_deleted_back(tmp_path):
    with Store(tmp_path) as store:
        store.take_in([played("m1"), played("gone")], [Player("Zoë", id="p2")])
        store.database.back_up()
        store.database.back_up()
        store.delete_match("gone")
        store.players.delete("p2")
    (tmp_path / BACKUP_NAME).write_bytes(b"worn out" * 1000)
    change(tmp_path / NAME, "DELETE FROM entries WHERE seq = 2")
    with Store(tmp_path) as store:
        header, entries = store.matches.load("m1")
        assert (store.matches.ids(), store.players.all(), entries) == (["m1"], [], played()[1])
        assert header.players[1].name == ""
        store.database.back_up()
    assert [path.name for path in tmp_path.glob("backup*") if "Zoë".encode() in path.read_bytes()] == []


def test_a_large_file_opens_at_once_and_is_mended_when_its_damage_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_CHECKED_AT_START_BYTES", 0)
    with Store(tmp_path) as store:
        store.save(*played())
        store.database.back_up()
    change(tmp_path / NAME, "UPDATE entries SET entry = '{' WHERE seq = 4")
    with Store(tmp_path) as store:
        assert told(store) is None
        assert (store.matches.load("m1"), "put together again" in told(store)) == (played(), True)


def test_a_bit_that_marks_the_file_read_only_is_damage_like_any_other(tmp_path):
    with Store(tmp_path) as store:
        store.save(*played())
    with (tmp_path / NAME).open("r+b") as file:
        file.seek(18)
        file.write(b"\x06")
    with Store(tmp_path) as store:
        store.save(*played("m2"))
        assert (store.matches.ids(), "put together again" in told(store)) == (["m1", "m2"], True)


def test_a_power_cut_at_the_end_of_a_rebuild_loses_nothing(tmp_path):
    with Store(tmp_path) as store:
        store.save(*played())
    (tmp_path / NAME).rename(tmp_path / "table.rebuilt")
    with Store(tmp_path) as store:
        assert store.matches.load("m1") == played()


@pytest.mark.parametrize("damaged", [False, True])
def test_history_is_readable_after_a_start_with_no_room_at_all(tmp_path, monkeypatch, damaged):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "")

    with Store(tmp_path) as store:
        store.save(*played())
        store.database.back_up()
    if damaged:
        change(tmp_path / NAME, "UPDATE entries SET entry = '{' WHERE seq = 4")
    monkeypatch.setattr(database, "connect", lambda path: connect(path) if path == ":memory:" else no_room())
    with Store(tmp_path) as store:
        assert store.matches.load("m1") == played()
        monkeypatch.undo()
        store.save(*played("m2"))
        assert store.matches.ids() == ["m1", "m2"]


def test_the_count_of_writes_is_on_the_disk_before_a_write_returns(tmp_path, monkeypatch):
    synced = []
    with Store(tmp_path) as store:
        monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
        store.save(*played())
        assert synced == [(tmp_path / "write-count").stat().st_ino]


@pytest.mark.parametrize("vanishing", [".", NAME, f"{NAME}-wal"])
def test_files_that_vanish_while_running_are_written_again(tmp_path, monkeypatch, vanishing):
    monkeypatch.setattr(store_writer, "ROOM_CHECK_S", 0)
    folder = tmp_path / "data"
    with Rig(folder) as rig:
        rig.store.take_in([played("old")], [])
        match = rig.start("bubble-bomb", 2)
        shutil.rmtree(folder) if vanishing == "." else (folder / vanishing).unlink()
        rig.change(Adjust, seat=1, points=4)
        assert not rig.store.database.displaced
    with Rig(folder) as rig:
        assert (rig.store.matches.ids(), rig.view.play.scores) == (["old", match], (4, 0))


def test_while_the_folder_cannot_come_back_phones_are_told_and_an_export_holds_everything(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(store_writer, "RETRY_S", 0)
    with Rig(tmp_path / "stick" / "data") as rig:
        rig.store.take_in([played("old")], [])
        shutil.rmtree(tmp_path / "stick")
        match = rig.start("bubble-bomb", 2)
        assert troubles(rig) == ["store-failing"]
        exported = json.loads(rig.export())
        assert [log["header"]["id"] for log in exported["matches"]] == ["old", match]
        (tmp_path / "stick").mkdir()
        wait_for(lambda: "store-failing" not in troubles(rig))
        assert rig.store.matches.ids() == ["old", match]


def test_on_a_full_disk_history_and_export_hold_all_that_was_shown(tmp_path):
    with Rig(tmp_path) as rig:
        fill_disk(rig.store)
        shown = {}
        for _ in range(3):
            match = rig.start("bohnanza", 3)
            for _ in range(15):
                rig.change(Adjust, seat=1, points=1)
            shown[match] = 15
        assert troubles(rig) == ["store-full"]
        exported = json.loads(rig.export())["matches"]
        assert {log["header"]["id"]: len(log["entries"]) for log in exported} == shown
        history = rig.service.history(0, 9, "en")
        assert [(summary.id, summary.scores[0]) for summary in history] == list(shown.items())[::-1]
