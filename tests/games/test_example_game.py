"""The manual's games are installed as a stranger's would be, into a folder of their own, and played."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from companion.kit.catalogue import parse

ROOT = Path(__file__).parents[2]
# Each of these takes its games from the shelf.
SUITE = (
    "tests/games/test_every_game.py",
    "tests/games/test_legal_moves.py",
    "tests/games/test_rulebooks.py",
    "tests/wording/test_every_sentence.py",
    "tests/kit/test_layouts.py",
    "tests/kit/test_art.py",
)
BY_HAND = """
import pathlib, sys
from tests.service.rig import Rig
from web.commands import Enter
with Rig(pathlib.Path(sys.argv[1]), camera=True) as rig:
    rig.start("lily-hop", 2)
    for card in ("pink3", "pink4", "blue9"):
        rig.change(Enter, form="lay", picks={"card": [card]})
    print(rig.view.play.by_hand, rig.view.play.scores, rig.view.play.board.headline)
"""


def python(site, *arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (site, ROOT)))}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture
def game():
    return "lily-hop"


@pytest.fixture
def site(tmp_path, game):
    folder, offline = tmp_path / "site", ("--no-index", "--no-deps", "--no-build-isolation")
    done = python(folder, "-m", "pip", "install", *offline, "--target", folder, ROOT / "docs" / game)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize("game", ["lily-hop", pytest.param("acorns", marks=pytest.mark.long)])
def test_it_passes_its_own_tests_and_those_of_every_game(site, game):
    module = game.replace("-", "_")
    chosen = ("-k", f"{game} or {module}", *SUITE, ROOT / "docs" / game / "tests")
    done = python(site, "-m", "pytest", "-v", "-p", "no:cacheprovider", *chosen)
    assert done.returncode == 0, done.stdout
    assert [path for path in (*SUITE, f"test_{module}.py") if f"{path}::" not in done.stdout] == []


def test_with_no_watcher_no_bots_and_no_list_of_moves_it_is_played_by_hand(site, tmp_path):
    for part in ("watching.py", "bots.py"):
        (site / "lily_hop" / part).unlink()
    game = site / "lily_hop" / "game.py"
    game.write_text("".join(line for line in game.read_text().splitlines(True) if "legal_moves" not in line))
    (site / "lily_hop" / "legal_moves.py").unlink()
    done = python(site, "-c", BY_HAND, tmp_path / "data")
    assert done.stdout.strip() == "True (0, 3) Seat 2, lay a card.", done.stderr
    assert "comes without bots" in python(site, "-m", "companion", "simulate", "lily-hop").stderr


def test_a_missing_tag_is_named_and_then_added_in_the_games_own_package(site, tmp_path):
    catalogue = site / "lily_hop" / "catalogue.txt"
    *kept, _ = catalogue.read_text().splitlines(keepends=True)
    catalogue.write_text("".join(kept))
    printing = ("-m", "companion", "print", "lily-hop", "--only", "yellow10", "--out", tmp_path / "kit.pdf")
    assert "yellow10 has no tag yet" in python(site, *printing).stderr
    python(site, "-m", "companion.kit.extend_catalogue", "lily-hop")
    *old, new = parse(catalogue.read_text())
    assert (tuple(old), new.game, new.name) == (parse("".join(kept)), "lily-hop", "yellow10")

    shutil.copy(ROOT / "companion" / "kit" / "catalogue.txt", catalogue)
    assert f"{catalogue} is damaged" in python(site, *printing).stderr
