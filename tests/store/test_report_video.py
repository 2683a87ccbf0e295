"""A bug report that would be too large for a mail keeps its frames as a video."""

import zipfile
from pathlib import Path

import cv2
import pytest

from companion.errors import CompanionError
from companion.store import report
from companion.store.report import open_report, pack_report
from tests.vision.scenes import read, strewn

SAMPLE = Path(__file__).parents[2] / "fixtures" / "store" / "video-report-1.zip"


def test_it_fits_its_limit_and_keeps_every_frame_stamp_and_tag(tmp_path, monkeypatch):
    studio, truths = strewn()
    jpegs = [(index * 97_000_000, cv2.imencode(".jpg", studio.frame())[1].tobytes()) for index in range(20)]
    monkeypatch.setattr(report, "_MAILABLE_BYTES", limit := sum(len(jpeg) for _, jpeg in jpegs) // 8)
    (tmp_path / "report.zip").write_bytes(packed := pack_report(None, (), (), (), jpegs))
    frames = list(open_report(tmp_path / "report.zip").frames())
    assert len(packed) < limit + 1000
    assert [frame.at_ns for frame in frames] == [at_ns for at_ns, _ in jpegs]
    assert {len(read(frame.grey).tags) for frame in frames[::19]} == {len(truths)}


def test_the_stored_sample_opens_and_a_damaged_one_is_refused(tmp_path):
    assert [len(read(frame.grey).tags) for frame in open_report(SAMPLE).frames()] == [1, 1, 1]
    with zipfile.ZipFile(SAMPLE) as whole, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        cut.writestr("report.json", whole.read("report.json"))
        cut.writestr("frames.mp4", whole.read("frames.mp4")[:900])
    with pytest.raises(CompanionError, match="damaged"):
        list(open_report(tmp_path / "cut.zip").frames())
