import queue
import sys
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraOptions, open_camera, source, usb
from hardware.status import DeviceError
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
