"""Videos and folders as people have them: each is read rightly, or its doubt is named."""

import time
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from companion.capture import open_recording
from companion.errors import CompanionError
from companion.table.evidence import MS
from companion.user_files.photos import open_photo
from hardware.cameras import Playback
from hardware.status import DeviceError
from tests.capture.test_recording import shade, summary

SAMPLE_HEIC = Path(__file__).parents[2] / "fixtures" / "reader" / "halves.heic"


def read(path, fps=None):
    doubts = []
    frames = summary(open_recording(path, fps, doubts.append))
    return frames, [doubt.code.removeprefix("recording-") for doubt in doubts]


def photo(path, level, taken=None, kind="JPEG", **more):
    """`taken` is the minutes and seconds of its time."""
    exif = Image.Exif()
    if taken:
        tags = {"fraction": 0x9291, "zone": 0x9011}
        exif[0x8769] = {0x9003: f"2026:03:04 19:{taken}"} | {tags[name]: more[name] for name in more}
    Image.fromarray(shade(level)).convert("RGB").save(path, kind, exif=exif.tobytes())


def film(path, times_s, codec="mpeg4", pixels="yuv420p", picture=None, **options):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=10)
        stream.width, stream.height, stream.pix_fmt = 64, 48, pixels
        for index, at_s in enumerate(times_s):
            noise = np.random.default_rng(index).integers(90, 110, (48, 64), np.uint8)
            frame = av.VideoFrame.from_ndarray(noise if picture is None else picture, "gray")
            frame = frame.reformat(format=pixels, src_color_range="JPEG", dst_color_range="MPEG")
            frame.pts, frame.time_base = round(at_s * 10), Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def tenths(count):
    return [index / 10 for index in range(count)]


def test_photos_are_timed_by_when_they_were_taken(tmp_path):
    photo(tmp_path / "1.jpg", 20, "30:00")
    photo(tmp_path / "2.jpg", 40, "30:12")
    photo(tmp_path / "3.avif", 60, "30:12", "AVIF")
    photo(tmp_path / "4.jpg", 80, "31:00", fraction="25")
    assert read(tmp_path) == ([(0, 20), (12_000, 40), (12_500, 60), (60_250, 80)], [])
    assert read(tmp_path, fps=0.5)[1] == []
    assert read(tmp_path, fps=10)[1] == ["photos-as-film"]


def test_photos_whose_counter_wrapped_are_put_in_order(tmp_path):
    photo(tmp_path / "IMG_9999.jpg", 20, "30:00", zone="+02:00")
    photo(tmp_path / "IMG_0001.jpg", 40, "00:10", zone="+01:30")
    assert read(tmp_path) == ([(0, 20), (10_000, 40)], ["reordered"])
    assert read(tmp_path, fps=1) == ([(0, 40), (1000, 20)], ["names-disagree"])


def test_a_photo_with_no_time_among_others_keeps_its_place(tmp_path):
    for name, level, taken in (("1", 20, "30:00"), ("2", 40, None), ("3", 60, "30:08")):
        photo(tmp_path / f"{name}.jpg", level, taken)
    assert read(tmp_path) == ([(0, 20), (8000, 40), (16_000, 60)], ["partly-dated"])


def test_pictures_are_told_by_content_and_other_footage_is_named(tmp_path):
    photo(tmp_path / "1", 20)
    photo(tmp_path / "2.jfif", 40)
    photo(tmp_path / "3.mp4", 60, kind="PNG")
    film(tmp_path / "2.mov", tenths(2))
    assert read(tmp_path, 1) == ([(0, 20), (1000, 40), (2000, 60)], [])
    assert read(tmp_path / "3.mp4") == ([(0, 60)], [])
    video = film(tmp_path / "4.mp4", tenths(2))
    assert read(tmp_path, 1)[1] == ["left-out"]
    assert len(read(video.rename(tmp_path / "film.jpg"))[0]) == 2


def test_heic_is_read_upright_and_named_when_it_is_cut_short(tmp_path):
    """The sample is stored on its side, and has its dark half on top when it is turned."""
    grey = open_photo(SAMPLE_HEIC)
    assert (grey.shape, grey[:40].mean() < 60, grey[-40:].mean() > 190) == ((96, 64), True, True)
    (tmp_path / "cut.heic").write_bytes(SAMPLE_HEIC.read_bytes()[:-20])
    with pytest.raises(CompanionError, match="cut short"):
        open_photo(tmp_path / "cut.heic")


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_video_that_is_cut_off_says_so_and_a_whole_one_does_not(tmp_path, name):
    video = film(tmp_path / name, tenths(60), **({"movflags": "faststart"} if name == "a.mp4" else {}))
    frames, doubts = read(video)
    assert (len(frames), doubts) == (60, [])
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 2 // 3])
    assert "cut-off" in read(video)[1]
    with pytest.raises(DeviceError, match="cut-off"):
        Playback(video, open_photo, started_ns=time.monotonic_ns() - 10**11).read()


def test_a_video_whose_index_was_never_copied_is_refused_with_the_cause(tmp_path):
    video = film(tmp_path / "a.mp4", tenths(60))
    video.write_bytes(video.read_bytes()[:3000])
    with pytest.raises(CompanionError, match="its end is missing"):
        open_recording(video)


def test_doubts_about_a_video_s_times_are_named(tmp_path):
    frames, doubts = read(film(tmp_path / "paused.mkv", [*tenths(20), 9, 9.1]))
    assert (frames[-1][0], doubts) == (9100, ["gap"])
    assert read(film(tmp_path / "a.mp4", tenths(3)), fps=30)[1] == ["other-fps"]
    raw = film(tmp_path / "a.mjpeg", tenths(30), "mjpeg", "yuvj420p")
    assert (read(raw)[1], read(raw, fps=5)[1], read(raw, fps=5)[0][-1][0]) == (["untimed"], [], 5800)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le", "bgr0"])
def test_a_video_s_grey_spans_the_whole_range_at_any_depth(tmp_path, pixels):
    ramp = np.tile(np.linspace(0, 255, 64).astype(np.uint8), (48, 1))
    (frame,) = open_recording(film(tmp_path / "a.mkv", [0], "ffv1", pixels, ramp))
    assert np.abs(frame.grey.astype(int) - ramp).max() <= 2


def test_a_video_is_turned_as_the_phone_was_held(tmp_path):
    picture = shade(200)
    picture[:, :32] = 20
    video = film(tmp_path / "a.mp4", [0], picture=picture)
    upright, turned = (
        np.array([a, b, 0, c, a], ">i4").tobytes() for a, b, c in ((1 << 16, 0, 0), (0, 1 << 16, -1 << 16))
    )
    video.write_bytes(turned.join(video.read_bytes().rsplit(upright, 1)))
    (frame,) = open_recording(video)
    assert (frame.grey.shape, frame.grey[:20].mean() < 60) == ((64, 48), True)


def test_a_playlist_does_not_get_other_files_opened(tmp_path):
    film(tmp_path / "a.mp4", tenths(3))
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    with pytest.raises(CompanionError, match="not a video"):
        open_recording(tmp_path / "list.mp4")


def test_as_a_camera_each_photo_is_shown_for_three_seconds(tmp_path, monkeypatch):
    now_ms = [0]
    monkeypatch.setattr(time, "monotonic_ns", lambda: now_ms[0] * MS)
    monkeypatch.setattr(time, "sleep", lambda seconds: now_ms.append(now_ms.pop() + round(seconds * 1000)))
    photo(tmp_path / "1.jpg", 20, "30:00")
    photo(tmp_path / "2.jpg", 40, "35:00")
    frames = summary(iter(Playback(tmp_path, open_photo).read, None))
    assert frames == [(at_ms, 20 if at_ms < 3000 else 40) for at_ms in range(0, 6000, 200)]
