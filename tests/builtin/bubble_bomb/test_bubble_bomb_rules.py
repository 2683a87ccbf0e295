import tomllib
from collections import Counter
from pathlib import Path

import pytest

from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules
from companion.builtin.bubble_bomb.rules.moves import Boom
from companion.builtin.bubble_bomb.rules.pieces import CHIPS, COLOURS, SYMBOLS
from companion.errors import CompanionError
from companion.games.game import IllegalMove
from companion.games.shelf import set_up

GAMES = tomllib.loads((Path(__file__).parents[3] / "fixtures/bubble-bomb/games.toml").read_text())["game"]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["name"])
def test_a_worked_game(game):
    rules = BubbleBombRules(set_up("bubble-bomb", game["players"], game.get("options")))
    state = rules.start()
    for claim, scores in zip(game["claims"], game["scores"], strict=True):
        assert not rules.winners(state)
        seat, verdict = claim.split()
        state = rules.play(state, rules.entered(state, verdict, {"seat": [seat]}))
        assert list(rules.scores(state)) == scores
    assert list(rules.winners(state)) == game["winners"]
    with pytest.raises(IllegalMove, match="game is over"):
        rules.play(state, Boom(seat=1))
    assert rules.scores(rules.play(state, Boom(seat=1, tied=True)))[0] == scores[0] + 1


def test_every_colour_and_symbol_is_on_sixteen_faces_and_no_chip_repeats_one():
    shown = Counter(value for chip in CHIPS for face in chip.faces for value in face.shows.values())
    assert shown == dict.fromkeys(COLOURS + SYMBOLS, 16)
    assert all(not set(chip.faces[0].shows.values()) & set(chip.faces[1].shows.values()) for chip in CHIPS)
    assert [face.shows for face in CHIPS[0].faces] == [
        {"colour": "pink", "symbol": "triangle"},
        {"colour": "blue", "symbol": "square"},
    ]


def test_chips_that_do_not_match_the_named_bomb_are_refused():
    rules = BubbleBombRules(set_up("bubble-bomb", 2))
    pink = tuple(f"chip{n}a" for n in range(1, 8))
    with pytest.raises(IllegalMove):
        rules.play(rules.start(), Boom(seat=1, chips=pink, bombs=("bomb2a",)))


def test_an_owner_s_house_numbers_count_however_the_file_was_saved(tmp_path):
    file = tmp_path / "house.toml"
    file.write_bytes("Points_To_Win = 1\r\n".encode("utf-16"))
    rules = BubbleBombRules(set_up("bubble-bomb", 2, deck_file=file))
    assert rules.winners(rules.play(rules.start(), Boom(seat=2))) == (2,)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"players": 5}, "for 1 to 4 players, not 5"),
        ({"options": {"level": 2}}, 'no option "level"'),
        ({"options": {"false-boom": "x"}}, "Choose from lock and point"),
        ({"players": 2, "first_seat": 3}, "seat 3 cannot start"),
    ],
)
def test_a_bad_choice_is_explained(choice, message):
    with pytest.raises(CompanionError, match=message):
        set_up("Bubble_Bomb", **choice)
