import contextlib
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.builtin.bohnanza.rules.decks import Decks
from companion.builtin.bohnanza.rules.pieces import pieces
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.errors import CompanionError
from companion.games.shelf import set_up
from companion.user_files.textfile import parse_toml

OURS = (files("companion.builtin.bohnanza") / "data.toml").read_text()


def with_deck(tmp_path, text, encoding="utf-8", **options):
    path = tmp_path / "deck.toml"
    path.write_bytes(text.encode(encoding))
    return set_up("bohnanza", 3, options, deck_file=path)


@pytest.mark.parametrize(
    ("options", "cards"),
    [({"level": 1}, 56), ({"level": 2}, 59), ({"level": 3}, 115), ({"deck": "classic"}, 104)],
)
def test_the_decks_have_their_cards(options, cards):
    assert sum(piece.kind == "card" for piece in pieces(set_up("bohnanza", 3, options))) == cards


def test_an_owners_list_changes_copies_and_beanometers(tmp_path):
    setup = with_deck(tmp_path, OURS.replace("copies = 8, pays = [2]", "copies = 10, pays = [3]"))
    assert (len(pieces(setup)), variant_of(setup).beans["stink"].first_pay) == (58, 3)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("copies = 16, pays = [4]", "copies = 99, pays = [4]", "single.sour.copies"),
        ("pays = [3, 5] ", "pays = [5, 3] ", "double.jelly"),
        ("pays = [0, 2, 3]", "pays = []", "classic.garden.pays"),
        ("copies = 12, pays = [3]", 'copies = "many", pays = [3]', "single.broad.copies"),
        ("snow =", "snwo =", "snwo"),
        ("five-players = 3", "five-players = 4", "passes.five-players"),
        ("format = 1", "format = 2", "format"),
        (
            "copies = 20, pays = [5] }\nsour = { copies = 16",
            "copies = 0, pays = [5] }\nsour = { copies = 1",
            "single",
        ),
    ],
)
def test_a_bad_entry_is_named(tmp_path, old, new, named):
    assert old in OURS
    with pytest.raises(CompanionError, match=named):
        with_deck(tmp_path, OURS.replace(old, new))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = "# für Oma\n" + OURS.replace("black-eyed", "Black_Eyed")
    assert with_deck(tmp_path, text.replace("\n", "\r\n"), encoding).data == set_up("bohnanza", 3).data


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, len(OURS)), st.integers(0, 12), st.text('0123456789-.,[]{}="e\n nantrue', max_size=6))
def test_a_damaged_file_is_refused_plainly_or_is_a_sound_deck(start, length, insert):
    with contextlib.suppress(CompanionError):
        decks = parse_toml(OURS[:start] + insert + OURS[start + length :], Decks, "deck.toml")
        assert decks.single.mean.pays[-1] > 0
