"""What people delete is gone from every file in the data folder."""

import shutil
from random import Random

from msgspec.structs import replace

from companion.log.entries import Player
from companion.store import rows
from companion.store.database import NAME
from companion.store.store import Store
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig
from tests.store.logs import played
from tests.store.test_recovery import change
from web.commands import Adjust, DeleteMatch, DeletePlayer, SavePlayer, Start, StartRecording


def holding(folder, text):
    """The files that have it in their name or content."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.name for path in files if text.encode() in path.name.encode() + path.read_bytes()}


def test_a_deleted_player_and_match_are_in_no_file_once_the_command_is_done(tmp_path):
    with Rig(tmp_path) as rig:
        rig.do(SavePlayer("mirabel", "mirabel quist"))
        rig.do(Start("bubble-bomb", ("mirabel", ""), guided=True))
        match = rig.view.play.id
        rig.change(Adjust, seat=1, points=3)
        rig.store.keep_picture(match, 1, b"jpeg")
        rig.do(StartRecording())
        wait_for(lambda: rig.view.recording == "ready")
        for _ in range(3):
            rig.store.database.back_up()
    change(tmp_path / NAME, "UPDATE entries SET entry = '{'")
    with Rig(tmp_path) as rig:
        rig.change(Adjust, seat=1, points=1)
        assert {"damaged-1.sqlite3", "backup-3.sqlite3", NAME} <= holding(tmp_path, "mirabel")
        rig.do(DeletePlayer("mirabel"))
        assert holding(tmp_path, "mirabel") == set()
        assert len(holding(tmp_path, match)) >= 4
        rig.do(DeleteMatch(match))
        assert not rig.store.keep_picture(match, 2, b"taken before, and stored after")
        assert holding(tmp_path, match) == set()


def test_rows_that_have_moved_between_pages_leave_no_trace(tmp_path):
    dice, (header, entries) = Random(1), played()
    players = [
        Player(f"Child {number:03}" + "x" * dice.randrange(25), id=f"c{number:03}") for number in range(150)
    ]
    with Store(tmp_path) as store:
        for player in dice.sample(players, len(players)):
            store.players.save(player)
        for number in range(20):
            store.save(replace(header, id=f"m{number}", players=tuple(dice.sample(players, 3))), entries[:2])
        for player in dice.sample(players, len(players)):
            store.players.delete(player.id)
        store.database.back_up()
        assert holding(tmp_path, "Child ") == set()


def test_erasing_that_a_power_cut_interrupted_is_finished_later(tmp_path):
    with Store(tmp_path / "live") as store:
        store.players.save(Player("Mirabel", id="a"))
        store.database.back_up()
        store.players.delete("a")
        folder = shutil.copytree(store.folder, tmp_path / "cut")
    with Rig(folder):
        pass
    assert holding(folder, "Mirabel") == set()


def test_an_older_mark_of_a_deletion_still_counts_and_loses_the_id(tmp_path):
    with Store(tmp_path) as store:
        store.preferences.set("deleted-player:mirabel", True)
    with Store(tmp_path) as store, store.database.reading() as connection:
        assert rows.was_deleted(connection, "player", "mirabel")
    assert holding(tmp_path, "mirabel") == set()
