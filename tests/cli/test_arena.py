"""`companion arena`."""

import json

import pytest
from click.testing import CliRunner

from companion.cli.arena import command
from companion.errors import CompanionError


def arena(words):
    return CliRunner().invoke(command, words.split(), catch_exceptions=False)


def test_wins_are_in_the_order_given_and_a_seed_repeats():
    words = "quanto --seats random,fair --games 4 --seed 3 --json"
    result = json.loads(arena(words).output)
    assert (result["wins"], result["ties"]) == ([0, 4], 0)
    assert result["mean_scores"][1] > result["mean_scores"][0]
    assert json.loads(arena(words).output) == result


def test_partners_win_together_wherever_they_sit():
    result = arena("quanto --seats easy,random,easy,random --games 4 --set partners=true --json")
    assert json.loads(result.output)["wins"] == [4, 0, 4, 0]


def test_each_game_and_the_totals_are_listed():
    lines = arena("bohnanza --seats Easy,random --games 2").output.splitlines()
    assert [line.split()[0] for line in lines] == ["Game", "Game", "wins", "easy", "random", "ties"]


def test_mistakes_are_named():
    assert '"clever" is no player. Choose from random, easy' in arena("quanto --seats easy,clever").output
    with pytest.raises(CompanionError, match="2 to 6 players"):
        arena("quanto --seats easy")
    with pytest.raises(CompanionError, match="cannot play Bubble Bomb"):
        arena("bubble-bomb --seats easy,easy")


@pytest.mark.long
@pytest.mark.parametrize(("seats", "games"), [("strong,easy", 10), ("fair,easy", 100), ("easy,random", 100)])
def test_the_stronger_player_wins_most_quanto_games(seats, games):
    wins = json.loads(arena(f"quanto --seats {seats} --games {games} --json").output)["wins"]
    assert wins[0] > 2 * wins[1]
