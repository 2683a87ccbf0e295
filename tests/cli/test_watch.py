import json
import subprocess
import sys

import cv2
import pytest

from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from tests.referee.claims.scenes import JUMBLE, PINK, Scene

FPS = 5


def companion(*arguments):
    command = [sys.executable, "-m", "companion", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Seat 2 buzzes too early; seat 1 flips its last chip and has pink."""
    folder = tmp_path_factory.mktemp("recording")
    scene = Scene(PINK, JUMBLE)
    scene.start_flipped(1, 2)
    scene.script.now_s = 1.5
    scene.flip(1, 2)
    (folder / "presses.csv").write_text("seconds,seat\n1.0,2\n3.1,1\n")
    stage, optics = Stage(scene.script), Optics()
    film = Film(scene.script.setup, optics, 0, edition=1)
    (folder / "frames").mkdir()
    video = cv2.VideoWriter(str(folder / "game.avi"), cv2.VideoWriter_fourcc(*"MJPG"), FPS, optics.size)
    for index in range(4 * FPS):
        frame = film.frame(stage.at(index / FPS), index / FPS)
        video.write(cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR))
        cv2.imwrite(str(folder / "frames" / f"{index}.jpg"), frame)
    video.release()
    return folder


@pytest.mark.parametrize("source", [["game.avi"], ["frames", "--fps", FPS]])
def test_a_recording_is_refereed(recording, source):
    presses = ["--presses", recording / "presses.csv"]
    done = companion(
        "watch", "bubble-bomb", recording / source[0], *source[1:], "--players", 2, *presses, "--json"
    )
    result = json.loads(done.stdout)
    assert (result["game"], result["finished"], result["scores"], result["questions"]) == (
        "bubble-bomb",
        False,
        [1, 0],
        [],
    )
    assert (result["sure"], done.returncode) == (True, 0)
    assert [(move["seconds"], move["seat"]) for move in result["moves"]] == [(3.1, 1)]
    assert [(foul["seconds"], foul["seat"], foul["code"]) for foul in result["fouls"]] == [
        (1.0, 2, "false-boom")
    ]


def test_a_recording_of_another_game_is_pointed_out(recording):
    done = companion("watch", "quanto", recording / "game.avi", "--players", 2)
    assert "No mat of Quanto was seen" in done.stderr
    assert done.stdout.strip().endswith("Not finished, and not sure. Best guess: Seat 1: 0, Seat 2: 0")
    assert done.returncode == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["watch", "chess", "x", "--players", 2], 'no game called "chess"'),
        (["watch", "quanto", "x"], "--players"),
        (["watch", "quanto", "no-such-film.mp4", "--players", 2], "no-such-film.mp4"),
        (["watch", "quanto", "x", "--players", 2, "--fps", "nan"], "--fps"),
        (["simulate", "quanto", "--set", "partners"], "partners=VALUE"),
    ],
)
def test_a_mistake_gets_one_plain_message(arguments, message):
    done = companion(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_simulate_reports_the_promised_counts():
    done = companion(
        "simulate", "bubble-bomb", "--players", 2, "--games", 2, "--seed", 1, "--sightings", "--json"
    )
    counts = json.loads(done.stdout)
    assert {"moves", "false_fouls", "fouls_staged", "fouls_caught", "questions"} <= counts.keys()
    assert (counts["games"], counts["exact_scores"], counts["silently_wrong"]) == (2, 2, 0)
