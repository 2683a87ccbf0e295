import io
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image

from benchmarks.gpio.standin import ROOT
from companion.capture import Capture, supervisor
from companion.errors import CompanionError
from companion.kit.catalogue import every_tag
from companion.table.evidence import MS, SECOND
from companion.user_files.settings import CameraSettings
from tests.capture.cameras import Moody, freeze_in_mid_message, table_with
from tests.hardware.fake_picamera2 import Rig
from tests.hardware.waiting import wait_for

TEXTS = every_tag()[:8]


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(supervisor, "RETRY_DELAYS_S", (0.05,))
    monkeypatch.setattr(supervisor, "ANSWER_TIMEOUT_S", 60)
    monkeypatch.setattr(supervisor, "SILENCE_TIMEOUT_S", 60)


@contextmanager
def capturing(source, **settings):
    seen = SimpleNamespace(sightings=[], codes=[])
    with Capture(
        source,
        TEXTS,
        seen.sightings.append,
        lambda status: seen.codes.append(status.code),
        CameraSettings(**settings),
    ) as capture:
        yield capture, seen


def more_frames(seen, count=1):
    before = len(seen.sightings)
    wait_for(lambda: len(seen.sightings) >= before + count, "frames")
    return seen.sightings[before : before + count]


def test_it_keeps_stills_only_while_they_are_wanted(tmp_path):
    with capturing(Moody(tmp_path, TEXTS[3])) as (capture, seen):
        more_frames(seen, 3)
        assert capture.stills == ()
        capture.keep_stills(True)
        wait_for(lambda: capture.stills, "a still")
        assert Image.open(io.BytesIO(capture.stills[0].jpeg)).size == (640, 360)
        capture.keep_stills(False)
        more_frames(seen, 3)
        assert capture.stills == ()


def test_it_reads_tags_at_a_low_priority_and_hands_back_pictures(tmp_path):
    with capturing(Moody(tmp_path, TEXTS[3])) as (capture, seen):
        sighting = more_frames(seen, 5)[-1]
        picture = capture.picture(sighting.at_ns, width_px=320)
        recording = capture.record(1.0)
        worker = psutil.Process(int((tmp_path / "pid").read_text()))
        assert worker.nice() == min(19, os.nice(0) + supervisor.NICENESS)
        assert capture.picture(sighting.at_ns - 60 * SECOND) is None
    assert [tag.text for tag in sighting.reading.tags] == [TEXTS[3]]
    assert (picture.at_ns, picture.frame_size) == (sighting.at_ns, (640, 360))
    assert Image.open(io.BytesIO(picture.jpeg)).size == picture.size == (320, 180)
    stamps_ns = [frame.at_ns for frame in recording]
    assert len(stamps_ns) > 1 and stamps_ns == sorted(set(stamps_ns)) and recording[0].size == (640, 360)
    assert seen.codes == ["camera-starting", "camera-ok"]
    assert not worker.is_running()


def test_it_slows_down_while_no_game_is_on(tmp_path):
    with capturing(Moody(tmp_path, TEXTS[0]), idle_fps=2) as (capture, seen):
        capture.set_idle(True)
        first, *_, fifth = more_frames(seen, 5)
        assert fifth.at_ns - first.at_ns > 1500 * MS
        capture.set_idle(False)
        wait_for(lambda: capture.fps > 4, "a higher rate")


def test_a_camera_that_is_missing_crashes_or_hangs_is_reported_and_comes_back(tmp_path, monkeypatch):
    (tmp_path / "missing").touch()
    with capturing(Moody(tmp_path, TEXTS[0])) as (capture, seen):
        for mood, code in [
            ("missing", "camera-missing"),
            ("crash", "camera-crashed"),
            ("hang", "camera-stalled"),
        ]:
            with monkeypatch.context() as impatient:
                if mood == "hang":
                    impatient.setattr(supervisor, "SILENCE_TIMEOUT_S", 0.5)
                    more_frames(seen)
                (tmp_path / mood).touch()
                wait_for(lambda code=code: capture.status.code == code, code)
            assert capture.picture() is None
            (tmp_path / mood).unlink()
            more_frames(seen)
            assert capture.status.ok


def test_a_pi_camera_that_stops_and_cannot_be_stopped_is_restarted_and_keeps_sensor_time():
    with capturing(Rig(stops_after=3, late_ms=200).open) as (_, seen):
        wait_for(lambda: seen.sightings)
        assert time.monotonic_ns() - seen.sightings[-1].at_ns >= 200 * MS
        wait_for(lambda: len(seen.sightings) > 3)
    assert seen.codes[:4] == ["camera-starting", "camera-ok", "camera-stalled", "camera-ok"]


def test_a_process_that_freezes_in_the_middle_of_a_message_is_replaced(monkeypatch):
    monkeypatch.setattr(supervisor, "SILENCE_TIMEOUT_S", 1)
    monkeypatch.setattr(supervisor, "work", freeze_in_mid_message)
    with capturing("auto") as (capture, _):
        assert wait_for(lambda: capture.status.code == "camera-stalled")


def test_a_folder_plays_in_real_time_and_its_end_is_a_status(tmp_path):
    for number in range(4):
        Image.fromarray(table_with(TEXTS[number])).save(tmp_path / f"{number}.png")
    with capturing(str(tmp_path)) as (capture, seen):
        wait_for(lambda: capture.status.code == "camera-ended")
        assert capture.picture().at_ns == seen.sightings[-1].at_ns
    shown = {(each.at_ns - capture.first_frame_ns) / MS: each.reading.tags[0].text for each in seen.sightings}
    assert (shown[0], shown[300]) == (TEXTS[0], TEXTS[3])


def test_none_starts_no_process():
    with capturing("none") as (capture, seen):
        assert (seen.codes, capture.picture(), capture.record(1)) == (["camera-off"], None, [])


def test_a_camera_that_is_chosen_after_none_is_starting_and_not_off():
    with capturing("phone") as (capture, seen):
        for source, code in (("phone", "camera-phone-waiting"), ("none", "camera-off")):
            capture.use(source)
            wait_for(lambda code=code: seen.codes[-1] == code)
        before = len(seen.codes)
        capture.use("phone")
        assert wait_for(lambda: seen.codes[before:])[0] == "camera-starting"


def test_a_mistyped_source_is_refused_at_once():
    with pytest.raises(CompanionError, match=r"usb0.*usb:0"):
        Capture("usb0", TEXTS, print, print)


def test_a_hung_capture_process_does_not_outlive_a_killed_parent(tmp_path):
    (tmp_path / "hang").touch()
    program = (
        "import pathlib, sys; from companion.capture import Capture; from tests.capture.cameras import Moody;"
        f"Capture(Moody(pathlib.Path(sys.argv[1]), ''), {list(TEXTS)}, id, id).start(); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, tmp_path], cwd=ROOT, stdin=subprocess.PIPE
    ) as parent:
        worker = psutil.Process(
            int(wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text()))
        )
        parent.kill()

    def gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_for(gone, "the orphan to leave")
