import queue
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.kit.catalogue import every_tag
from hardware.cameras import CameraOptions, Frame, open_camera, source, usb
from hardware.status import DeviceError
from tests.capture.cameras import table_with
from tests.hardware.waiting import wait_for

UNPLUGGED, TORN = -1, -2


class Webcam:
    """OpenCV's view of a driver that queues every frame. A frame's grey level is its number."""

    def __init__(self):
        self.queued, self.settings, self.decoded = queue.SimpleQueue(), {}, 0
        self.number, self.stamp_ms, self.grabbed = 0, 0.0, 0

    def __call__(self, number, _api):
        self.opened = number == self.number
        return self

    def isOpened(self):
        return self.opened

    def set(self, name, value):
        self.settings[name] = value
        return True

    def get(self, name):
        return {cv2.CAP_PROP_POS_MSEC: self.stamp_ms}[name]

    def grab(self):
        self.grabbed = self.queued.get()
        return self.grabbed != UNPLUGGED

    def retrieve(self):
        if self.grabbed == TORN:
            raise cv2.error("imdecode")
        self.decoded += 1
        return True, np.full((4, 6, 3), self.grabbed, np.uint8)

    def release(self):
        self.opened = False

    def film(self, camera, *numbers):
        """Repeat these frames until the camera has read one."""
        done = threading.Event()

        def repeat():
            while not done.wait(0.005):
                for number in numbers:
                    self.queued.put(number)

        threading.Thread(target=repeat).start()
        try:
            return camera.read()
        finally:
            done.set()


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", webcam)
    monkeypatch.setattr(usb, "FRAME_TIMEOUT_S", 60)
    yield webcam
    webcam.queued.put(UNPLUGGED)


def test_a_slow_reader_gets_a_fresh_frame_and_the_rest_are_never_decoded(webcam):
    camera = open_camera("usb:0", CameraOptions())
    for number in range(1, 50):
        webcam.queued.put(number)
    wait_for(lambda: webcam.grabbed == 49)
    assert webcam.film(camera, 99).grey[0, 0] == 99
    assert webcam.decoded == 1


def test_it_asks_for_mjpg_before_full_hd(webcam):
    open_camera("usb:0", CameraOptions())
    assert list(webcam.settings.values()) == [cv2.VideoWriter.fourcc(*"MJPG"), 1920, 1080, 30]


def test_the_drivers_stamp_counts_only_if_it_is_on_our_clock(webcam, monkeypatch):
    monkeypatch.setattr(time, "monotonic_ns", lambda: 5_000_000_000)
    camera = open_camera("usb:0", CameraOptions())
    for webcam.stamp_ms, at_ns in [(4940.0, 4_940_000_000), (33.0, 5_000_000_000), (1.7e12, 5_000_000_000)]:
        assert webcam.film(camera, 1).at_ns == at_ns


def test_a_torn_frame_is_skipped(webcam):
    assert webcam.film(open_camera("usb:0", CameraOptions()), TORN, TORN, 7).grey[0, 0] == 7


def test_pulling_the_plug_is_an_error(webcam):
    with pytest.raises(DeviceError, match="camera-stalled"):
        webcam.film(open_camera("usb:0", CameraOptions()), UNPLUGGED)


def test_a_silent_webcam_is_an_error_and_not_a_hang(webcam, monkeypatch):
    monkeypatch.setattr(usb, "FRAME_TIMEOUT_S", 0.01)
    with pytest.raises(DeviceError, match="camera-stalled"):
        open_camera("usb:0", CameraOptions()).read()


def test_auto_finds_a_webcam_among_a_pis_codecs(webcam, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.setattr(source, "VIDEO_DEVICES", tmp_path)
    monkeypatch.setattr(source, "on_a_pi", lambda: False)
    (tmp_path / "video0").symlink_to("/devices/platform/codec/video0")
    with pytest.raises(DeviceError, match="camera-missing"):
        open_camera("auto", CameraOptions())
    webcam.number = 24
    (tmp_path / "video24").symlink_to("/devices/platform/usb1/1-1/video24")
    with closing(open_camera("auto", CameraOptions())) as camera:
        assert camera.name == "USB 24"


def test_a_laptops_own_camera_comes_last_and_a_metadata_device_not_at_all(monkeypatch, tmp_path):
    monkeypatch.setattr(source, "VIDEO_DEVICES", tmp_path / "class")
    (tmp_path / "class").mkdir()
    for number, name, index, removable in [
        (0, "HD Camera", 0, "fixed"),
        (2, "C920", 0, "removable"),
        (3, "C920", 1, "removable"),
    ]:
        port = tmp_path / "usb1" / name
        (node := port / "1.0" / "video4linux" / f"video{number}").mkdir(parents=True)
        (node / "device").symlink_to(port / "1.0")
        for file, text in ((port / "removable", removable), (node / "name", name), (node / "index", index)):
            file.write_text(f"{text}\n")
        (tmp_path / "class" / node.name).symlink_to(node)
    assert list(source.webcams().items()) == [(2, "C920"), (0, "HD Camera")]


def test_a_mac_lists_its_cameras_by_name_and_points_to_the_permission(webcam, monkeypatch):
    listed = [SimpleNamespace(index=0, name="FaceTime HD Camera"), SimpleNamespace(index=1, name="C920")]
    monkeypatch.setitem(
        sys.modules, "cv2_enumerate_cameras", SimpleNamespace(enumerate_cameras=lambda _: listed)
    )
    monkeypatch.setattr(sys, "platform", "darwin")
    assert list(source.webcams()) == [1, 0]
    with pytest.raises(DeviceError, match="camera-usb-forbidden"):
        open_camera("usb:1", CameraOptions())


@pytest.mark.parametrize(("lens_jumps", "autofocus"), [(False, 0), (True, 1)])
def test_a_webcam_stops_hunting_unless_that_loses_its_focus(webcam, lens_jumps, autofocus):
    lens, sharp = usb._Lens(webcam), table_with(every_tag()[0])
    for second in range(6):
        jumped = lens_jumps and webcam.settings.get(cv2.CAP_PROP_AUTOFOCUS) == 0
        lens.follow(Frame(second * 10**9, cv2.GaussianBlur(sharp, (0, 0), 4) if jumped else sharp))
    assert webcam.settings[cv2.CAP_PROP_AUTOFOCUS] == autofocus
