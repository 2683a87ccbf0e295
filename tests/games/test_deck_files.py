"""The owner's deck lists, under the names that people end up with."""

import pytest

from companion.doctor import examine
from companion.errors import CompanionError
from companion.games.deck_files import deck_file, unused_deck_files
from companion.service.play.game_menu import GameMenu
from companion.wording import Words
from hardware.status import Status

HOUSE_NUMBERS = "points-to-win = 5\nbubble-bomb-points = 3\nlock-seconds = 5.0\n"


def put(folder, name, text=HOUSE_NUMBERS):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


@pytest.mark.parametrize(
    "name",
    [
        "decks/bubble-bomb.toml",
        "decks/data.toml",
        "decks/bubble_bomb.toml",
        "decks/Bubble Bomb.TOML",
        "decks/bubble-bomb.toml.txt",
        "decks/bubble-bomb.toml.toml",
        "decks/bubble_bomb/data.toml",
        "Decks/bubble-bomb.toml",
        "bubble-bomb.toml",
    ],
)
def test_a_file_whose_game_is_plain_is_used(tmp_path, name):
    put(tmp_path, name)
    assert GameMenu(tmp_path).set_up("bubble-bomb", 2, {}).data["points-to-win"] == 5
    assert (deck_file(tmp_path, "quanto"), unused_deck_files(tmp_path)) == (None, [])


@pytest.mark.parametrize(
    ("name", "text"), [("our rules.toml", HOUSE_NUMBERS), ("data.toml", "points-to-win = = 5")]
)
def test_any_other_is_named_by_the_check_up(tmp_path, name, text):
    put(tmp_path, f"decks/{name}", text)
    put(tmp_path, "decks/.DS_Store")
    off = Status("camera-off")
    checks = examine(
        camera=off, buzzers=off, speaker=off, reading=None, fps=0, data_dir=tmp_path, host="127.0.0.1"
    )
    (told,) = [Words()(check.text) for check in checks if check.id == "decks"]
    assert name in told and "bubble-bomb.toml" in told


def test_of_two_files_for_a_game_only_the_exact_name_wins(tmp_path):
    put(tmp_path, "decks/data.toml")
    put(tmp_path, "decks/bubble_bomb.toml")
    with pytest.raises(CompanionError, match=r"bubble_bomb\.toml and .*data\.toml"):
        deck_file(tmp_path, "bubble-bomb")
    put(tmp_path, "decks/bubble-bomb.toml")
    assert deck_file(tmp_path, "bubble-bomb").name == "bubble-bomb.toml"
    assert len(unused_deck_files(tmp_path)) == 2
