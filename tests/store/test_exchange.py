import csv
import io
import json
import random
import tracemalloc

import msgspec
import pytest

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS, find_game
from companion.log.ledger import MOST_ENTRIES, Ledger
from companion.service.api.views import board, lines, words_for
from companion.store import exchange, json_stream
from companion.store.store import Store
from tests.store.logs import NAMES, played, to_csv, to_json


def exported(change=lambda match: None):
    document = json.loads(to_json([played()]))
    change(document["matches"][0])
    return json.dumps(document).encode()


@pytest.mark.parametrize("game", GAME_IDS)
def test_an_export_imports_to_the_same_match(game):
    assert list(exchange.Import(to_json([played(game=game)]))) == [played(game=game)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_an_editor_saved_again_reads_the_same(encoding):
    text = json.dumps(json.loads(exported()), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert list(exchange.Import(text.encode(encoding))) == [played()]


def test_csv_keeps_names_as_text_and_ends_on_the_final_scores():
    header, entries = played()
    rows = list(csv.DictReader(io.StringIO(to_csv([(header, entries)], "de").decode("utf-8-sig"))))
    assert [rows[0][f"name_{seat}"] for seat in (1, 2, 4)] == [f"'{NAMES[0]}", NAMES[1], ""]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "@"))]
    assert tuple(int(rows[-1][f"score_{seat}"]) for seat in (1, 2, 3)) == entries[-1].scores


REFUSALS = {
    "not a match exported": lambda: b"seq,text\n1,Boom\n",
    "truncated": lambda: exported()[:-500],
    "newer": lambda: exported().replace(b'"format": 1', b'"format": 2', 1),
    "damaged at entry 3": lambda: exported(lambda match: match["entries"].pop(2)),
    "do not follow": lambda: exported(lambda match: match["entries"][-1].update(scores=[99, 0, 0])),
    "cannot be": lambda: exported(lambda match: match["entries"][0].update(at_ms=2**62)),
    "header.id": lambda: exported(lambda match: match["header"].update(id="../../etc")),
    "header.players": lambda: exported(lambda match: match["header"]["players"].pop()),
    "no game called": lambda: exported(lambda match: match["header"]["setup"].update(game="chess")),
    "2..64": lambda: exported(lambda match: match["header"].update(kit=10**30)),
    "malformed": lambda: to_json([played()]).replace(b'"seq":2,', b'"seq":2,,'),
    "garbled": lambda: exported() + b"]",
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_a_bad_file_is_refused_with_the_reason(reason):
    with pytest.raises(CompanionError, match=reason):
        exchange.Import(REFUSALS[reason]())


def members(text):
    return list(json_stream.JsonStream(io.BytesIO(text)).members("list"))


def test_a_file_that_is_cut_off_anywhere_is_called_truncated():
    text = rb'{"a": [-1.5e+3, false, null, "\u00e9\ud83e\udd8a\"]"], "list": [{"b": true}, {}], "c": 12}'
    assert [key for key, _ in members(text)] == ["a", "list", None, None, "c"]
    for length in range(len(text)):
        with pytest.raises(json_stream.NotJson) as refused:
            members(text[:length])
        assert refused.value.truncated, text[:length]


@pytest.mark.parametrize("value", [b"NaN", b"[1,]", b"1,", b"1 2", b'"\\ud800"', b"1, 2: 3"])
def test_what_only_looks_like_json_is_called_garbled(value):
    with pytest.raises(json_stream.NotJson) as refused:
        members(b'{"a": %s, "more": "to follow"}' % value)
    assert not refused.value.truncated


def test_two_objects_on_one_line_are_two_items():
    items = members(b'{"list": [\n{"a":"}"},{"b":[]},\n{"c": 1}\n]}')[1:]
    assert [text for _, text in items] == [b'{"a":"}"}', b'{"b":[]}', b'{"c": 1}']


def test_only_brackets_outside_texts_count_as_nesting():
    assert members(b'{"a": ["\\"%s", "\\\\", "["]}' % (b"[" * 100))
    with pytest.raises(json_stream.ValueTooLarge):
        members(b'{"a": %s1%s}' % (b'["]",' * 64, b"]" * 64))


SWOLLEN = {
    "empty objects": lambda: b"[" + b"{}," * 1_000_000,
    "nesting": lambda: b'{"a":' * 1_000_000,
    "one text": lambda: b'"' + b"a" * 3_000_000,
}


@pytest.mark.parametrize("kind", SWOLLEN)
def test_a_swollen_match_is_refused_before_it_fills_the_memory(kind, monkeypatch):
    """At a twentieth of the real limits."""
    for limit in ("MOST_PARTS", "MOST_BYTES"):
        monkeypatch.setattr(json_stream, limit, getattr(json_stream, limit) // 20)
    file = b'{"kind":"table-companion-matches","format":2,"matches":[' + SWOLLEN[kind]()
    tracemalloc.start()
    with pytest.raises(CompanionError, match="far larger"):
        exchange.Import(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15_000_000


def test_a_swollen_state_is_refused_before_each_move_copies_it():
    def swell(match):
        next(entry for entry in match["entries"] if "effects" in entry)["effects"].append(
            [["x"], [0] * 10**6]
        )

    with pytest.raises(CompanionError, match="far larger"):
        exchange.Import(exported(swell))


@pytest.mark.parametrize("game", GAME_IDS)
def test_the_longest_log_that_a_table_keeps_is_within_the_limits(game):
    entries = played(game=game)[1]
    text, times = msgspec.json.encode(entries), MOST_ENTRIES / len(entries)
    assert len(text) * times < json_stream.MOST_BYTES
    assert json_stream.parts_in(text.decode()) * times < json_stream.MOST_PARTS


ODD_VALUES = (None, True, -1, 0, 7, 2**63, 1e308, "", "x", "quanto", "\0", [], [[]], [0], {}, {"key": "x"})


def mutate(value, dice):
    """Replace, drop or double one value somewhere inside."""
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and dice.random() < 0.85:
        mutate(value[key], dice)
    elif dice.random() < 0.2:
        del value[key]
    elif isinstance(value, list) and dice.random() < 0.3:
        value.insert(key, value[key])
    else:
        value[key] = dice.choice(ODD_VALUES)


def fuzz(game, store, cases):
    """Whatever is let in can be stored, shown, replayed and exported. Returns how many were refused."""
    header, entries = played(game=game)
    whole, refused = to_json([(header, entries[:25])]), 0
    for seed in cases:
        dice, document = random.Random(seed), json.loads(whole)
        document["matches"][0]["header"]["id"] = f"fuzzed{seed}"
        mutate(document["matches"][0], dice)
        raw = bytearray(json.dumps(document).encode())
        if seed % 5 == 0:
            raw[dice.randrange(len(raw))] = dice.randrange(256)
        try:
            matches = exchange.Import(bytes(raw))
        except CompanionError as error:
            refused += bool(str(error))
            continue
        store.take_in(matches, [])
        for taken, _ in matches:
            log, words = store.matches.load(taken.id), words_for(taken, "de")
            ledger = Ledger(find_game(game).rules(taken.setup), log[1])
            board(ledger.rules.board(ledger.state), words)
            list(lines(log[1], set(), words))
            to_csv([log], "en")
    return refused


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_fuzzed_import_is_refused_plainly_or_works(game, tmp_path):
    with Store(tmp_path) as store:
        assert 50 < fuzz(game, store, range(200)) < 200
