import time

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.capture import open_recording
from companion.errors import CompanionError
from companion.table.evidence import MS
from companion.user_files.photos import open_photo
from hardware.cameras import Playback


def shade(level):
    return np.full((48, 64), level, np.uint8)


def write_video(path, levels, fps):
    draft = path.with_name(f"draft{path.suffix}")
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    video = cv2.VideoWriter(str(draft), codec, fps, (64, 48))
    for level in levels:
        video.write(cv2.cvtColor(shade(level), cv2.COLOR_GRAY2BGR))
    video.release()
    return draft.rename(path)


def summary(frames):
    """Each frame's time in ms, and its grey level to the nearest 20."""
    return [(round(frame.at_ns / MS), 20 * round(frame.grey.mean() / 20)) for frame in frames]


def test_a_folder_is_read_in_natural_order_without_the_files_that_systems_add(tmp_path):
    for name, level in {"Bild 10.PNG": 60, "bild 2.jpg": 40, "Bild 1.webp": 20, "Bild 100 ü.png": 80}.items():
        Image.fromarray(shade(level)).save(tmp_path / name)
    for clutter in ("._Bild 1.webp", ".DS_Store", "Thumbs.db", "presses.csv"):
        (tmp_path / clutter).write_text("clutter")
    (tmp_path / "more.png").mkdir()
    assert summary(open_recording(tmp_path)) == [(0, 20), (100, 40), (200, 60), (300, 80)]
    assert summary(open_recording(tmp_path, fps=4))[-1] == (750, 80)


def test_an_image_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(shade(100)).save(tmp_path / "1.jpg", exif=exif)
    assert next(open_recording(tmp_path)).grey.shape == (64, 48)


@pytest.mark.parametrize("name", ["game.avi", "tcp:Spiel für 100%d.mp4"])
def test_a_video_gives_every_frame_at_its_own_time(tmp_path, name):
    video = write_video(tmp_path / name, [20, 60, 100, 140], fps=25)
    assert summary(open_recording(video)) == [(0, 20), (40, 60), (80, 100), (120, 140)]
    assert summary(open_recording(video, fps=2))[-1] == (1500, 140)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.mp4", None, "no video or folder"),
        (".", None, "holds no images"),
        ("empty.mp4", b"", "not a video"),
        ("letter.mp4", b"Dear all", "not a video"),
        ("notes.txt", b"Dear all\n" * 500, "not a video"),
        ("broken.png", b"\x89PNG", "broken.png"),
    ],
)
def test_what_is_no_recording_gets_one_message(tmp_path, capfd, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CompanionError, match=message):
        list(open_recording(tmp_path / name))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf")])
def test_an_impossible_rate_is_refused(tmp_path, fps):
    with pytest.raises(CompanionError, match="frames a second"):
        open_recording(tmp_path, fps)


def test_a_slow_reader_of_a_playing_video_gets_fresh_frames(tmp_path, monkeypatch):
    now_ms = [1000]
    monkeypatch.setattr(time, "monotonic_ns", lambda: now_ms[0] * MS)
    playback = Playback(write_video(tmp_path / "game.avi", range(100), fps=25), open_photo)
    ages_ms = []
    while frame := playback.read():
        ages_ms.append(now_ms[0] - frame.at_ns / MS)
        now_ms[0] += 250
    assert len(ages_ms) == 16 and max(ages_ms) < 40


def test_a_quick_video_is_thinned_only_where_that_is_allowed_and_keeps_its_last_frame(tmp_path):
    video = write_video(tmp_path / "game.avi", range(0, 240, 20), fps=50)
    frames = open_recording(video, may_skip=lambda at_ns: not 90 * MS < at_ns < 130 * MS)
    assert summary(frames) == [(ms, ms) for ms in (0, 60, 100, 120, 180, 220)]
    assert len(list(open_recording(video, fps=10, may_skip=lambda _: True))) == 12
