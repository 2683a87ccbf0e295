import os
import random
import sqlite3
from contextlib import closing

import pytest

from companion.errors import CompanionError
from companion.log.entries import Player
from companion.store import schema
from companion.store.backups import BACKUP_NAME
from companion.store.database import NAME, Damaged, DiskFull
from companion.store.files import BudgetedFolder
from companion.store.household import MOST_PLAYERS
from companion.store.store import Store
from tests.store.logs import NAMES, empty_disk, fill_disk, played


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def backed_up(folder):
    """Match m1 is in the backup, and m2 came after it."""
    with Store(folder) as store:
        store.save(*played("m1"))
        store.database.back_up()
        store.save(*played("m2"))
    return folder / NAME


def test_a_log_saved_bit_by_bit_loads_whole_after_a_restart(tmp_path):
    header, entries = played()
    with Store(tmp_path) as store:
        for count in (0, 3, 3, 4, len(entries)):
            store.save(header, entries[:count])
    with Store(tmp_path) as store:
        assert store.matches.load("m1") == (header, entries)
        assert store.database.recovered is None
        (summary,) = store.matches.latest(10)
    assert (summary.scores, summary.winners) == (entries[-1].scores, entries[-1].winners)


def test_every_commit_waits_for_the_disk(store):
    with store.database.writing() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,)
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_history_is_in_order_of_play_though_the_clock_jumped(store):
    for match_id, started in (("first", "2030-01-01T00:00:00"), ("second", "1970-01-01T00:00:00")):
        header, entries = played(match_id)
        store.save(type(header)(header.id, header.setup, header.players, started), entries)
    assert [summary.header.id for summary in store.matches.latest(10)] == ["second", "first"]


def test_records_count_only_finished_matches(store):
    header, entries = played("whole")
    store.save(header, entries)
    store.save(played("half")[0], entries[:5])
    winner = entries[-1].winners[0]
    tally = next(tally for tally in store.matches.tallies() if tally.player == f"p{winner}")
    assert tally[2:] == (1, 1, entries[-1].scores[winner - 1], False)


def test_a_deleted_player_leaves_no_name_in_the_file(tmp_path):
    with Store(tmp_path) as store:
        store.players.save(Player(NAMES[1], id="p2"))
        store.save(*played())
        store.players.delete("p2")
        assert [player.name for player in store.matches.load("m1")[0].players] == [NAMES[0], "", NAMES[2]]
        assert "p2" not in {tally.player for tally in store.matches.tallies()}
    assert NAMES[1].encode() not in (tmp_path / NAME).read_bytes()


def test_a_deleted_match_takes_its_pictures_along(store):
    for match_id in ("m1", "m10"):
        store.save(*played(match_id))
        store.keep_picture(match_id, 500, b"jpeg")
    store.delete_match("m1")
    assert store.matches.ids() == ["m10"]
    assert (store.pictured("m1"), store.pictured("m10")) == (set(), {500})
    with pytest.raises(CompanionError, match="not stored here"):
        store.delete_match("m1")


def test_saved_players_are_limited(store):
    store.take_in([], [Player("x", id=f"p{number}") for number in range(MOST_PLAYERS)])
    with pytest.raises(CompanionError, match="Delete one first"):
        store.players.save(Player("one more", id="more"))
    store.players.save(Player("renamed", id="p0"))
    assert (len(store.players.all()), store.players.all()[0].name) == (MOST_PLAYERS, "renamed")


def test_a_preference_of_another_shape_gives_the_default(store):
    store.preferences.set("volume", "loud")
    assert (store.preferences.get("volume", 80), store.preferences.get("volume", "")) == (80, "loud")


def test_the_oldest_files_make_room_within_the_budget(tmp_path):
    folder = BudgetedFolder(tmp_path / "pictures", 250)
    for age, name in enumerate("cab"):
        folder.keep(name, bytes(100))
        os.utime(folder.path / name, (age, age))
    assert folder.names() == ["a", "b"]


def test_a_picture_s_name_cannot_leave_its_folder(store, tmp_path):
    store.keep_picture("m1", 1, b"jpeg")
    (tmp_path / "secret.1.jpg").write_bytes(b"secret")
    assert store.picture("../secret", 1) is None


def test_a_second_copy_is_refused_until_the_first_has_ended(tmp_path):
    with Store(tmp_path), pytest.raises(CompanionError, match="already using"):
        Store(tmp_path)
    Store(tmp_path).close()


def test_a_file_in_place_of_the_folder_gets_a_plain_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CompanionError, match="Cannot keep data in"):
        Store(tmp_path / "file")


def test_a_full_disk_stores_none_of_a_write_and_all_of_it_later(store):
    header, entries = played()
    store.save(header, entries[:1])
    fill_disk(store)
    with pytest.raises(DiskFull):
        store.save(header, entries)
    assert store.short_of_room, "the reserve was given up"
    assert not store.keep_picture("m1", 1, b"jpeg")
    assert store.matches.load("m1")[1] == entries[:1]
    empty_disk(store)
    store.save(header, entries)
    store.set_room_aside()
    assert (store.matches.load("m1")[1], store.short_of_room) == (entries, False)


DAMAGES = {
    "overwritten": lambda whole: random.Random(1).randbytes(len(whole)),
    "emptied": lambda whole: b"",
    "cut short": lambda whole: whole[: len(whole) // 2],
    "a page of zeros": lambda whole: whole[:-8192] + bytes(4096) + whole[-4096:],
    "garbled tables": lambda whole: whole.replace(b"CREATE TABLE entries", b"CREATE \xff\xfeBLE entries"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_kept_aside_and_the_backup_opened(tmp_path, damage):
    path = backed_up(tmp_path)
    damaged = DAMAGES[damage](path.read_bytes())
    path.write_bytes(damaged)
    with Store(tmp_path) as store:
        assert store.database.recovered.key == "service.store-restored"
        assert store.matches.load("m1") == played("m1")
    assert (tmp_path / "damaged-1.sqlite3").read_bytes() == damaged


def test_with_no_good_backup_both_files_are_kept_and_history_starts_afresh(tmp_path):
    backed_up(tmp_path).write_bytes(b"damaged" * 1000)
    (tmp_path / BACKUP_NAME).write_bytes(b"so is this" * 1000)
    with Store(tmp_path) as store:
        assert (store.database.recovered.key, store.matches.ids()) == ("service.store-begun-anew", [])
    assert len(list(tmp_path.glob("damaged-1.*"))) == 2


def test_damage_while_running_spares_the_backup_and_the_match_on_the_table(tmp_path):
    path = backed_up(tmp_path)
    with Store(tmp_path) as store:
        with path.open("r+b") as file:
            file.seek(4096)
            file.write(b"\xff" * (path.stat().st_size - 4096))
        with pytest.raises(Damaged):
            store.database.back_up()
        store.save(*played("m3"))
        assert store.matches.ids() == ["m1", "m3"]
        assert store.database.recovered.key == "service.store-restored"


def test_a_file_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    path = backed_up(tmp_path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(CompanionError, match="newer"):
        Store(tmp_path)
    assert path.read_bytes() == before


def test_a_migration_that_fails_leaves_the_old_version(tmp_path, monkeypatch):
    path, version = backed_up(tmp_path), len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "DELETE FROM entries; NOT SQL"))
    with closing(sqlite3.connect(path, isolation_level=None)) as connection, pytest.raises(sqlite3.Error):
        schema.migrate(connection)
    monkeypatch.undo()
    with Store(tmp_path) as store, store.database.reading() as connection:
        assert schema.version_of(connection) == version
        assert connection.execute("SELECT count(*) FROM entries").fetchone()[0] == 2 * len(played()[1])
