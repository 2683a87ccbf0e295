"""The real espeak-ng, and a stand-in for aplay that keeps what it is given."""

import io
import os
import subprocess
import sys
import wave
from contextlib import closing

import numpy as np
import pytest

from hardware import speaker as driver
from hardware.sounds import TUNES, sound_wav
from hardware.speaker import Speaker
from tests.hardware.waiting import PATIENCE_S, wait_for

APLAY = """#!/bin/sh
cd "$(dirname "$0")"
echo "$*" >>arguments
cat >"$(wc -l <arguments).wav"
if [ -e broken ]; then echo "audio open error: No such device" >&2; exit 1; fi
if [ -e slow ]; then exec sleep 600; fi
"""


@pytest.fixture
def speaker(tmp_path, monkeypatch):
    (tmp_path / "aplay").write_text(APLAY)
    (tmp_path / "aplay").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(driver, "SOUND_CARDS", tmp_path / "cards")
    with closing(Speaker(volume=100)) as speaker:
        yield speaker


def played(speaker, folder):
    assert speaker.wait(PATIENCE_S)
    return [path.read_bytes() for path in sorted(folder.glob("*.wav"))]


def loudness(wav):
    with wave.open(io.BytesIO(wav)) as file:
        return np.abs(np.frombuffer(file.readframes(10**6), "<i2").astype(int)).max()


def test_sounds_and_speech_play_in_order_in_the_language_and_at_the_volume(speaker, tmp_path):
    speaker.play("boom")
    speaker.say("Jürgen ist dran", "de")
    speaker.say("Jürgen ist dran", "en")
    speaker.wait(PATIENCE_S)
    speaker.volume = 25
    speaker.say("Jürgen ist dran", "de")
    boom, german, english, quiet = played(speaker, tmp_path)
    assert boom == sound_wav("boom", 100)
    assert german != english
    assert 0 < loudness(quiet) < loudness(german) / 2
    assert speaker.status.ok


@pytest.mark.parametrize("name", ["--version", "$(touch x); `y`", "<audio src='a'/> 🦊"])
def test_a_name_is_spoken_as_text(speaker, tmp_path, name):
    speaker.say(name, "en")
    command = ["espeak-ng", "--stdout", "-v", "en", "-s", "150", "--", name]
    expected = subprocess.run(command, capture_output=True, check=True).stdout
    assert len(played(speaker, tmp_path)[0]) == pytest.approx(len(expected), rel=0.05)


def test_a_name_cannot_hold_phonemes_or_commands(speaker, tmp_path):
    for text in ("[[hello]] \x010A you", "  hello    0A you"):
        speaker.say(text, "en")
    tricky, plain = played(speaker, tmp_path)
    assert tricky == plain


def test_cancel_stops_what_plays_and_forgets_what_waits(speaker, tmp_path):
    (tmp_path / "slow").touch()
    speaker.play("win")
    speaker.say("stale", "en")
    wait_for((tmp_path / "1.wav").exists)
    speaker.cancel()
    (tmp_path / "slow").unlink()
    speaker.play("turn")
    assert played(speaker, tmp_path)[1:] == [sound_wav("turn", 100)]
    assert speaker.status.ok


def test_volume_0_is_off(speaker, tmp_path):
    speaker.volume = 0
    speaker.play("boom")
    assert (played(speaker, tmp_path), speaker.status.code) == ([], "speaker-off")


def test_a_failing_player_is_reported_until_it_plays_again(speaker, tmp_path):
    (tmp_path / "broken").touch()
    speaker.play("tick")
    speaker.wait(PATIENCE_S)
    assert speaker.status.values == {"reason": "audio open error: No such device"}
    (tmp_path / "broken").unlink()
    speaker.play("tick")
    speaker.wait(PATIENCE_S)
    assert speaker.status.ok


@pytest.mark.parametrize(("path", "code"), [("", "speaker-no-voice"), ("empty", "speaker-no-player")])
def test_missing_programs_are_named(speaker, tmp_path, monkeypatch, path, code):
    monkeypatch.setenv("PATH", str(tmp_path / path))
    speaker.say("hello", "en")
    assert (played(speaker, tmp_path), speaker.status.code) == ([], code)


def test_a_pi_plays_on_its_usb_speaker_and_not_on_hdmi_or_a_webcam(speaker, tmp_path):
    (tmp_path / "cards").write_text(
        " 0 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0\n"
        " 1 [C920           ]: USB-Audio - HD Pro Webcam C920\n"
        " 2 [Device         ]: USB-Audio - USB2.0 Device\n"
    )
    for stream in ("card0/pcm0p", "card1/pcm0c", "card2/pcm0p"):
        (tmp_path / stream).mkdir(parents=True)
    speaker.play("tick")
    speaker.wait(PATIENCE_S)
    assert "--device=plughw:CARD=Device" in (tmp_path / "arguments").read_text()


@pytest.mark.parametrize(("sound_formats", "code"), [(0, "speaker-missing"), (1, "speaker-ok")])
def test_a_pi_5_without_a_speaker_says_so_unless_a_tv_takes_the_sound(speaker, tmp_path, sound_formats, code):
    (tmp_path / "cards").write_text(" 0 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0\n")
    (tmp_path / "card0" / "pcm0p").mkdir(parents=True)
    (tmp_path / "card0" / "eld#0").write_text(f"sad_count\t\t{sound_formats}\n")
    speaker.play("tick")
    assert (len(played(speaker, tmp_path)), speaker.status.code) == (sound_formats, code)


def test_a_mac_speaks_with_its_own_programs(tmp_path, monkeypatch):
    (tmp_path / "sample").write_bytes(sound_wav("win", 100))
    programs = {"say": 'cat >said; for last; do :; done; cp sample "$last"', "afplay": 'cp "$1" 1.wav'}
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin; cd {tmp_path}; {script}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    with closing(Speaker(100)) as speaker:
        speaker.say("-o Jürgen", "de")
        assert played(speaker, tmp_path) == [sound_wav("win", 100)]
    assert (tmp_path / "said").read_text() == "-o Jürgen"


@pytest.mark.parametrize("name", TUNES)
def test_each_sound_is_audible_and_does_not_clip(name):
    assert 10_000 < loudness(sound_wav(name, 100)) < 30_000
