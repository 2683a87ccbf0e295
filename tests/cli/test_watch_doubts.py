"""`watch` gives the right result, or names what makes it doubtful."""

import json
import shutil

import pytest
from click.testing import CliRunner
from PIL import Image

from companion.cli.watch import command
from companion.errors import CompanionError
from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from tests.referee.claims.scenes import JUMBLE, PINK, Scene
from tests.store.test_samples import SAMPLES


def watch(*arguments):
    done = CliRunner().invoke(command, [*map(str, arguments), "--json"], catch_exceptions=False)
    result = json.loads(done.stdout.splitlines()[0])
    assert all(warning["text"] in done.output for warning in result["warnings"])
    assert (result["sure"], done.exit_code) == ((False, 3) if result["warnings"] else (True, 0))
    return result["scores"], [warning["code"] for warning in result["warnings"]]


def photograph(script, folder, times_s, *, dated):
    stage, film = Stage(script), Film(script.setup, Optics(), 0, edition=1)
    for index, at_s in enumerate(times_s):
        exif = Image.Exif()
        if dated:
            exif[0x8769] = {0x9003: f"2026:03:04 19:30:{10 * index:02}"}
        Image.fromarray(film.frame(stage.at(at_s), at_s)).save(
            folder / f"{index}.jpg", quality=92, exif=exif.tobytes()
        )
    return folder


@pytest.fixture(scope="module")
def pink(tmp_path_factory):
    """Three photos, 10 s apart, of a table at which seat 1 has pink."""
    return photograph(Scene(PINK, JUMBLE).script, tmp_path_factory.mktemp("pink"), [1, 2, 3], dated=True)


def presses(folder, rows):
    (folder / "presses.csv").write_text(f"seconds,seat\n{rows}")
    return "--presses", folder / "presses.csv"


def test_dated_photos_need_no_rate_and_raise_no_doubt(pink, tmp_path):
    assert watch("bubble-bomb", pink, "--players", 2, *presses(tmp_path, "15,1")) == ([1, 0], [])


def test_a_press_after_the_end_is_refused(pink, tmp_path):
    with pytest.raises(CompanionError, match="a press at 15000 s, after the recording's end at 20 s"):
        watch("bubble-bomb", pink, "--players", 2, *presses(tmp_path, "15000,1"))


def test_presses_that_are_missing_unjudged_or_for_another_game_are_named(pink, tmp_path):
    assert watch("bubble-bomb", pink, "--players", 2) == ([0, 0], ["no-presses"])
    assert watch("bubble-bomb", pink, "--players", 2, *presses(tmp_path, "15,1\n17,2"))[1] == [
        "unjudged-presses"
    ]
    with pytest.raises(CompanionError, match="without buzzers"):
        watch("quanto", pink, "--players", 2, *presses(tmp_path, "15,1"))


def test_a_game_or_a_number_of_players_that_the_table_does_not_show_is_named(pink):
    assert watch("quanto", pink, "--players", 2)[1] == ["no-mats", "other-game"]
    assert "fewer-seats" in watch("bubble-bomb", pink, "--players", 3)[1]


def test_undated_photos_and_another_deck_are_named(tmp_path):
    script = write_script(set_up("bohnanza", 4, {"level": 2}), 1, fouls=False, edition=1)
    photograph(script, tmp_path, [40, 60], dated=False)
    assert {"recording-undated", "more-seats", "other-pieces"} <= {
        *watch("bohnanza", tmp_path, "--players", 3)[1]
    }
    assert "one-picture" in watch("bohnanza", tmp_path / "0.jpg", "--players", 4)[1]


@pytest.mark.parametrize(
    "flag", [["--players", 6], ["--fps", 5], ["--first-seat", 2], ["--set", "false-boom=point"]]
)
def test_a_flag_that_contradicts_a_phone_s_recording_is_refused_whatever_its_name(tmp_path, flag):
    shutil.copy(SAMPLES / "report-1.zip", tmp_path / "attachment")
    with pytest.raises(CompanionError, match=f"{flag[0]} does not fit this recording"):
        watch("bubble-bomb", tmp_path / "attachment", *flag)
