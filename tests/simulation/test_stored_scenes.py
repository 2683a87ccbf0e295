"""Games in which something hard happens, as their files' names say. They are stored, so bots may change."""

from pathlib import Path

import msgspec
import pytest

from companion.simulation.series import SeenGame
from companion.simulation.stored import load_script, store_script

FOLDER = Path(__file__).parents[2] / "fixtures" / "scenes"
SCENES = sorted(FOLDER.glob("*/*.json.gz"))
# A scene takes about a second for each 1,500 bytes.
LONG_BYTES = 8000
ABOUT_THE_SCORES_ALONE = (
    "a-capture-hesitates",
    "a-card-first-shows-in-a-harvest",
    "a-card-is-held-still-over-the-wrong-field",
    "a-card-is-played-again",
    "a-card-that-was-taken-back",
    "a-first-harvest-that-is-put-back",
    "a-harvest-that-looks-too-early",
    "a-last-foul-is-put-right",
    "a-quanto-is-taken-as-it-lies",
    "a-stray-card-goes",
    "a-three-is-taken-by-one-of-its-cards",
    "a-whole-turn-passes",
    "nobody-knows-who-drew",
    "nothing-to-shuffle",
)


def scene(path):
    marks = [pytest.mark.long] * (path.stat().st_size > LONG_BYTES)
    return pytest.param(path, id=f"{path.parent.name}/{path.name.split('.')[0]}", marks=marks)


@pytest.mark.parametrize("path", [scene(path) for path in SCENES])
def test_a_stored_scene_is_refereed_rightly(path):
    script, seed = load_script(path)
    tally, match, _ = SeenGame(script, seed).referee()
    assert (match.ledger.scores, tally.falsely_accused, tally.unfinished) == (script.scores, 0, 0)
    if not path.name.startswith(ABOUT_THE_SCORES_ALONE):
        assert tally.visible_caught == tally.fouls_visible
        assert tally.questions <= 2
    if script.setup.game == "quanto":
        assert named_before_they_were_laid(script, match) == []


@pytest.mark.parametrize("path", [scene(path) for path in sorted(FOLDER.glob("*.json.gz"))])
def test_points_that_the_camera_missed_lead_to_a_count_and_to_no_accusation(path):
    script, seed = load_script(path)
    tally = SeenGame(script, seed).referee(answering=False).tally
    assert (tally.falsely_accused, tally.wrong_though_sure) == (0, 0)


def test_a_scene_that_is_stored_again_loads_the_same(tmp_path):
    script, seed = load_script(SCENES[0])
    store_script(tmp_path / "scene.json.gz", script, seed)
    again, seed_again = load_script(tmp_path / "scene.json.gz")
    assert (again.gestures, again.played, seed_again) == (script.gestures, script.played, seed)


def named_before_they_were_laid(script, match):
    laid_ms = {card: gesture.start_s * 1000 for gesture in reversed(script.gestures) for card in gesture.puts}
    logged = [(entry.at_ms, msgspec.json.encode(entry).decode()) for entry in match.ledger.entries]
    cards = laid_ms.keys() - script.laid_out.keys()
    return [
        card for card in cards if any(at_ms < laid_ms[card] and f'"{card}"' in text for at_ms, text in logged)
    ]
