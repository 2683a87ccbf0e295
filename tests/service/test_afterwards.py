"""History, the replay, and moving matches between tables."""

import pytest

from tests.service.rig import Rig
from tests.store.logs import NAMES, played, to_json
from web.commands import Adjust, DeletePlayer, SavePlayer, Undo
from web.service import Refused


def test_all_matches_move_to_another_table_with_their_players_and_records(rig, tmp_path):
    assert rig.import_matches(to_json([played("m1"), played("m2")]), "en") == 2
    file = rig.export()
    with Rig(tmp_path / "other") as other:
        assert other.import_matches(file, "en") == 2
        assert other.import_matches(file, "en") == 0
        assert [player.name for player in other.service.players()] == list(NAMES)
        assert other.service.records("en") == rig.service.records("en")
        assert other.service.match_log("m1", "en") == rig.service.match_log("m1", "en")
        assert [summary.id for summary in other.service.history(1, 5, "en")] == ["m1"]


def test_an_imported_player_with_a_known_name_is_that_player(rig):
    rig.do(SavePlayer("here", NAMES[1].upper()))
    rig.import_matches(to_json([played()]), "en")
    assert {record.player for record in rig.service.records("en")} == {"p1", "here", "p3"}


def test_one_damaged_match_keeps_the_whole_file_out(rig):
    header, entries = played("m2")
    with pytest.raises(Refused, match="beschädigt"):
        rig.import_matches(to_json([played("m1"), (header, entries[1:])]), "de")
    assert (rig.service.history(0, 5, "en"), rig.service.players()) == ([], [])


def test_the_replay_shows_the_board_after_each_step(rig):
    rig.start("bubble-bomb", 2)
    boards = {0: rig.service.board_after(rig.view.play.id, 0, "en")}
    for points in (2, 3):
        rig.change(Adjust, seat=1, points=points)
        boards[rig.view.play.head] = rig.service.board_after(rig.view.play.id, rig.view.play.head, "en")
    match = rig.view.play.id
    rig.change(Adjust, seat=1, points=4)
    assert rig.service.board_after(match, 3, "en") != boards[2]
    rig.change(Undo)
    rig.start("quanto", 2)
    assert {seq: rig.service.board_after(match, seq, "en") for seq in boards} == boards
    assert rig.service.board_after(match, 3, "en") == boards[2]
    assert [line.scores[0] for line in rig.service.match_log(match, "en").lines if line.stands] == [2, 5]


def test_a_deleted_player_s_name_leaves_the_table_and_the_history(rig):
    rig.do(SavePlayer("a", "  Gone \n soon "))
    match = rig.start("bubble-bomb", ["a", ""])
    assert rig.view.play.players[0].name == "Gone soon"
    rig.change(Adjust, seat=1, points=1)
    rig.do(DeletePlayer("a"))
    rig.change(Adjust, seat=1, points=8)
    assert "Gone" not in repr((rig.view, rig.service.history(0, 5, "en"), rig.store.matches.load(match)))


def test_an_unknown_match_is_missing(rig):
    for ask in (rig.service.match_log, lambda match, language: rig.export(match, "csv", language)):
        with pytest.raises(Refused) as refused:
            ask("no such", "en")
        assert refused.value.reason == "missing"
