"""What a table exports, a table takes back, with the same history and records."""

import http.client
import io
import json
import tracemalloc
from contextlib import closing

import pytest
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.log.entries import Player
from companion.store import exchange, json_stream
from companion.store.household import MOST_PLAYERS
from companion.wording import Words
from tests.service.rig import Rig
from tests.store.logs import empty_disk, fill_disk, played, to_json
from tests.store.test_exchange import exported
from web.access import new_pass
from web.commands import Adjust, DeletePlayer, PutAway, Resume, SavePlayer
from web.service import Refused


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "one") as running:
        yield running


def take_in(rig, *logs):
    return rig.service.import_file(io.BytesIO(to_json(logs)), "en")


def match(match_id, *players, started="2026-01-02T19:30:00+01:00", length=None):
    header, entries = played(match_id)
    seated = (*players, *[Player()] * (3 - len(players)))
    return replace(header, players=seated, started=started), entries[:length]


def test_players_arrive_as_they_are_saved_now(rig, tmp_path):
    take_in(rig, match("m1", Player("Mia", "fox", id="a"), Player("Gone", id="b")))
    rig.do(SavePlayer("a", "Maria", "owl"))
    rig.do(SavePlayer("c", "Never played"))
    rig.do(DeletePlayer("b"))
    with Rig(tmp_path / "other") as other:
        other.import_matches(rig.export(), "en")
        assert other.service.players() == rig.service.players()
        assert other.service.records("en") == rig.service.records("en")
        assert other.service.history(0, 9, "en") == rig.service.history(0, 9, "en")


def test_with_no_list_of_players_each_is_as_in_their_latest_match(rig):
    take_in(rig, match("m1", Player("Mia", "fox", id="a")), match("m2", Player("Maria", "owl", id="a")))
    assert [(player.name, player.animal) for player in rig.service.players()] == [("Maria", "owl")]


@pytest.mark.parametrize(("here", "there"), [(["x"], ["a", "b"]), (["x", "y"], ["a"]), (["x"], ["x", "a"])])
def test_two_players_of_one_name_stay_two(rig, here, there):
    for player_id in here:
        rig.store.players.save(Player("Alex", id=player_id))
    take_in(rig, match("m1", *(Player("Alex", id=player_id) for player_id in there)))
    assert {record.player: record.played for record in rig.service.records("en")} == dict.fromkeys(there, 1)


def test_players_for_whom_there_is_no_room_are_named(rig):
    rig.store.take_in([], [Player(f"P{number}", id=f"x{number}") for number in range(MOST_PLAYERS)])
    assert "list of players is full: Mia" in take_in(rig, match("m1", Player("Mia", id="a"))).summary[0]


def test_older_matches_go_below_newer_ones_and_keep_their_own_order(rig):
    take_in(rig, match("2021", started="2021-01-01T12:00:00Z"))
    today = rig.start("quanto", 2)
    years = ("2020", "1970", "2022")
    take_in(rig, *(match(year, started=f"{year}-01-02T12:00:00Z") for year in years))
    assert [summary.id for summary in rig.service.history(0, 9, "en")] == [
        today,
        "2022",
        "2021",
        "1970",
        "2020",
    ]


def test_an_import_says_what_it_added_updated_and_passed_over(rig):
    take_in(rig, *(match(name, length=4) for name in ("same", "longer", "other", "on-table")))
    rig.do(Resume("other"))
    rig.change(Adjust, seat=1, points=1)
    rig.do(Resume("on-table"))
    result = take_in(rig, match("same", length=3), *map(match, ("longer", "other", "on-table", "new")))
    assert (result.imported, result.updated, result.passed_over, len(result.summary)) == (1, 1, 3, 4)
    assert rig.service.import_status("en").summary == result.summary
    rig.do(PutAway("on-table"))
    assert take_in(rig, match("on-table")).updated == 1
    assert [rig.store.matches.load(name)[1] for name in ("longer", "on-table")] == [played()[1]] * 2


def test_an_import_that_fills_the_disk_says_so_and_can_be_repeated(rig):
    fill_disk(rig.store)
    with pytest.raises(Refused, match="import the file again"):
        take_in(rig, match("m1"), match("m2"))
    empty_disk(rig.store)
    assert take_in(rig, match("m1"), match("m2")).imported == 2


@pytest.mark.parametrize("entry", [3, -1])
def test_edited_winners_are_refused(entry):
    def crown_everybody(log):
        [each for each in log["entries"] if each["kind"] == "move"][entry]["winners"] = [1, 2, 3]

    with pytest.raises(CompanionError, match="winners of entry"):
        exchange.Import(exported(crown_everybody))


@pytest.mark.parametrize(
    ("right", "wrong", "german"),
    [
        (b'"format":2', b'"format":"2"', "format: das Leseprogramm meldet „Expected `int`, got `str`“"),
        (b'"seq":2,', b'"seq":null,', "Partie 1: entries[1].seq: das Leseprogramm meldet „Expected `int`"),
    ],
)
def test_a_wrong_value_is_named_with_its_place_in_german(right, wrong, german):
    with pytest.raises(CompanionError) as refused:
        exchange.Import(to_json([played()]).replace(right, wrong, 1))
    assert german in Words("de")(refused.value.phrase)


def test_an_edit_that_holds_together_is_pointed_out_but_another_layout_is_not():
    assert exchange.Import(exported(lambda log: log["header"]["players"][0].update(name="Edited"))).changed
    text = json.dumps(json.loads(exported()), indent=1, ensure_ascii=False)
    assert not exchange.Import(text.encode("utf-16")).changed
    assert not exchange.Import(to_json([played()]).replace(b'"seq":', b'"seq": ')).changed


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("chunk", [90, 91, 333])
def test_a_file_reads_the_same_wherever_its_pieces_end(monkeypatch, encoding, chunk):
    monkeypatch.setattr(json_stream, "_PIECE_BYTES", chunk)
    logs = [match(name, Player('Zoë "€]}', id="a"), length=3) for name in ("m1", "m2")]
    assert list(exchange.Import(to_json(logs).decode().encode(encoding))) == logs


def test_a_file_is_never_held_in_memory_as_a_whole(tmp_path):
    with (tmp_path / "big.json").open("w+b") as file:
        for chunk in exchange.json_chunks(match(f"m{number}", length=1) for number in range(20)):
            file.write(chunk + b" " * 100_000)
        tracemalloc.start()
        count = len(exchange.Import(file).seated)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (count, peak < 0.75 * file.tell()) == (20, True)


def test_only_a_joined_phone_may_send_a_large_file(rig):
    def send(headers, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", rig.port)) as connection:
            connection.request("POST", "/api/import", body, {"Content-Type": "application/json", **headers})
            return connection.getresponse().status

    assert send({"Content-Length": "40000000"}) == 403
    cookie = f"table{rig.port}={new_pass(rig.service.keys())}"
    assert send({"Cookie": cookie}, b"x" * 40_000_000) == 422
