"""The speaker with a stand-in for Piper's program. scripts/check-real piper runs the real one."""

import os
import sys
from contextlib import closing

import pytest

from hardware import speaker as driver
from hardware.sounds import sound_wav
from hardware.speaker import Speaker
from tests.hardware.test_speaker import APLAY, played
from tests.hardware.waiting import PATIENCE_S, wait_for

PIPER = f"""#!{sys.executable}
import pathlib, sys, time
here, out = pathlib.Path(__file__).parents[1], pathlib.Path(sys.argv[sys.argv.index("--output-dir") + 1])
for line in sys.stdin:
    if "crash" in line:
        sys.exit(1)
    while (here / "slow").exists():
        time.sleep(0.01)
    (out / "1.wav").write_bytes((here / "sample").read_bytes())
    print(line, end="", file=(here / "heard").open("a"), flush=True)
    print("INFO:__main__:Wrote", out / "1.wav", file=sys.stderr, flush=True)
"""
SAMPLE = sound_wav("win", 100)


@pytest.fixture
def voices(tmp_path):
    (folder := tmp_path / "voices" / "bin").mkdir(parents=True)
    for path, text in ((folder / "piper", PIPER), (tmp_path / "aplay", APLAY)):
        path.write_text(text)
        path.chmod(0o755)
    (folder.parent / "en_US-some-medium.onnx").touch()
    (folder.parent / "sample").write_bytes(SAMPLE)
    return folder.parent


@pytest.fixture
def speaker(tmp_path, voices, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(driver, "PIPER_PATIENCE_S", PATIENCE_S)
    with closing(Speaker(100, "default", voices)) as speaker:
        yield speaker


def test_piper_makes_each_sentence_once_and_espeak_speaks_a_language_that_it_lacks(speaker, voices, tmp_path):
    speaker.prepare("Mia has 3. Boom!", "en")
    speaker.say("Boom! Your turn.", "en")
    speaker.say("Du bist dran.", "de")
    assert [wav == SAMPLE for wav in played(speaker, tmp_path)] == [True, True, False]
    assert (voices / "heard").read_text() == "Mia has 3. Boom!\nBoom!\nYour turn.\n"


def test_speech_does_not_wait_for_a_slow_piper_and_has_its_voice_next_time(
    speaker, voices, tmp_path, monkeypatch
):
    with monkeypatch.context() as impatient:
        impatient.setattr(driver, "PIPER_PATIENCE_S", 0.01)
        (voices / "slow").touch()
        speaker.say("Boom!", "en")
        assert speaker.wait(PATIENCE_S)
    (voices / "slow").unlink()
    wait_for((voices / "heard").exists)
    speaker.say("Boom!", "en")
    assert [wav == SAMPLE for wav in played(speaker, tmp_path)] == [False, True]


def test_a_piper_that_crashes_loses_no_sentence_and_is_started_again(speaker, tmp_path):
    speaker.say("crash", "en")
    speaker.say("Boom!", "en")
    assert [wav == SAMPLE for wav in played(speaker, tmp_path)] == [False, True]
    assert speaker.status.ok
