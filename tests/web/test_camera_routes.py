"""Choosing a camera and sending frames, on a real table with a real capture process."""

import http.client
import json
import socket
import ssl
import threading
import time
from contextlib import closing
from urllib.parse import urlsplit

import av
import cv2
import numpy as np
import pytest

from benchmarks.live_table import free_port, settings_for
from companion.capture.phone import FrameGate
from companion.kit.catalogue import every_tag
from companion.service.api import cameras
from companion.service.real_table import open_table
from hardware.cameras.video import h264_decoder
from tests.capture.cameras import table_with
from tests.hardware.waiting import PATIENCE_S, wait_for
from web.app import create_app
from web.limits import FRAME_BYTES

TAG = every_tag()[5]


def jpeg(grey):
    return cv2.imencode(".jpg", grey)[1].tobytes()


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    with open_table(
        settings_for(tmp_path_factory.mktemp("data"), free_port()), "phone", lambda _: None
    ) as table:
        wait_for(lambda: table.state.devices.camera.status.code == "camera-phone-waiting")
        yield table


@pytest.fixture
def phone(table):
    client = create_app(table.service).test_client()
    client.get(f"/join/{table.service.keys().code}")
    assert client.post("/api/camera/choice", json={"id": "phone", "sender": "a"}).json["chosen"] == "phone"
    return client


def send(phone, data=None, ago_ms=50, media_type="image/jpeg", **stamp):
    stamp = {"sender": "a", "number": 1, "at_ms": phone.get("/api/camera/clock").json["ms"] - ago_ms} | stamp
    data = jpeg(table_with(TAG)) if data is None else data
    return phone.post("/api/camera/frames", query_string=stamp, data=data, content_type=media_type)


def test_a_frame_is_read_with_the_time_at_which_it_was_taken(table, phone):
    at_ms = round(time.monotonic() * 1000) - 5
    assert send(phone, at_ms=at_ms).json["clock_wrong"] is False
    latest = wait_for(lambda: table.state.camera_monitor.latest)
    assert ([tag.text for tag in latest.reading.tags], latest.at_ns) == ([TAG], at_ms * 1_000_000)


def h264(*greys):
    codec = av.CodecContext.create("libx264", "w")
    codec.height, codec.width = greys[0].shape
    codec.pix_fmt, codec.options = "yuv420p", {"tune": "zerolatency", "preset": "ultrafast"}
    return [bytes(*codec.encode(av.VideoFrame.from_ndarray(grey, "gray"))) for grey in greys]


def test_h264_is_read_until_a_frame_is_lost_and_again_from_the_next_key_frame(table, phone, monkeypatch):
    monkeypatch.setattr("companion.capture.phone.OVERTAKEN_DELTA_S", 0)
    other = every_tag()[6]
    key, second, _lost, fourth = h264(*map(table_with, (TAG, other, TAG, TAG)))
    for number, frame, is_read in ((1, key, True), (2, second, True), (4, fourth, False), (5, key, True)):
        before = table.state.camera_monitor.latest
        receipt = send(phone, frame, 0, "video/h264", number=number, key=frame is key).json
        table.service._inbox.call(lambda: None)
        latest = table.state.camera_monitor.latest
        assert (receipt["key_wanted"], latest is not before) == (not is_read, is_read)
        assert [tag.text for tag in latest.reading.tags] == [TAG if frame is key else other]


def test_h264_that_is_damaged_or_too_large_gives_no_picture():
    (key,) = h264(picture := table_with(TAG))
    assert h264_decoder(2 * picture.size)(key).shape == picture.shape
    assert h264_decoder(picture.size // 2)(key) is None
    assert h264_decoder(2 * picture.size)(key[: len(key) * 9 // 10]) is None
    assert h264_decoder(2 * picture.size)(b"not a picture") is None


@pytest.mark.parametrize("ago_ms", [60_000, -60_000])
def test_a_frame_from_another_clock_is_dropped(table, phone, ago_ms):
    before = table.state.camera_monitor.latest
    assert send(phone, ago_ms=ago_ms).json["clock_wrong"]
    assert table.state.camera_monitor.latest is before


@pytest.mark.parametrize(
    ("frame", "status", "code"),
    [
        ({"data": b"not a picture"}, 400, "not-jpeg"),
        ({"data": cv2.imencode(".png", table_with(TAG))[1].tobytes()}, 400, "not-jpeg"),
        ({"media_type": "text/plain"}, 415, "not-jpeg"),
        ({"data": bytes(FRAME_BYTES + 1)}, 413, "too-large"),
        ({"data": jpeg(np.zeros((4000, 4000), np.uint8))}, 413, "frame-size"),
        ({"data": jpeg(np.zeros((2, 2), np.uint8))}, 413, "frame-size"),
        ({"at_ms": "nan"}, 400, "malformed"),
        ({"sender": "another phone"}, 409, "stale"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_frame_is_refused_with_its_cause(phone, frame, status, code):
    response = send(phone, **frame)
    assert (response.status_code, response.json["code"]) == (status, code)


@pytest.mark.parametrize("source", ["rtsp://127.0.0.1:9/x", "/etc/passwd", "usb:77"])
def test_a_phone_can_choose_only_from_the_list(phone, source):
    assert (
        phone.post("/api/camera/choice", json={"id": source}).json["error"] == "That camera is not connected."
    )


def test_the_list_hides_a_streams_address_and_a_table_without_a_camera_keeps_its_webcams_off(monkeypatch):
    monkeypatch.setattr(cameras, "webcams", lambda: {2: "C920"})
    assert list(cameras._choices("rtsp://me:secret@127.0.0.1/x")) == ["configured", "auto", "usb:2", "phone"]
    assert list(cameras._choices("none")) == ["none", "phone"]


@pytest.mark.parametrize(
    ("configured", "remembered", "source"),
    [
        ("auto", {"camera": "usb:2"}, "usb:2"),
        ("auto", {"camera": "usb:3"}, "auto"),
        ("auto", {}, "auto"),
        ("pi", {"camera": "phone"}, "pi"),
        ("none", {"camera": "phone"}, "none"),
        ("none", {"camera-in-place-of-none": "phone"}, "phone"),
    ],
)
def test_a_choice_outlasts_a_restart(monkeypatch, configured, remembered, source):
    monkeypatch.setattr(cameras, "webcams", lambda: {2: "C920"})
    assert cameras.first_source(configured, remembered.get) == source


def test_a_frame_that_overtakes_another_waits_for_it(monkeypatch):
    monkeypatch.setattr("companion.capture.phone.OVERTAKEN_S", PATIENCE_S)
    sent, now_ns = [], time.monotonic_ns()
    gate = FrameGate(lambda frame: sent.append(frame.picture))
    second = threading.Thread(target=gate.pass_on, args=(2, now_ns, b"second"))
    second.start()
    second.join(0.05)
    gate.pass_on(1, now_ns - 1000, b"first")
    second.join()
    gate.pass_on(1, now_ns - 500, b"too late")
    assert sent == [b"first", b"second"]


def test_https_serves_only_the_camera_and_a_silent_caller_holds_nobody_up(table):
    with closing(http.client.HTTPConnection("127.0.0.1", table.port, timeout=PATIENCE_S)) as plain:
        plain.request("GET", f"/join/{table.service.keys().code}")
        (joined := plain.getresponse()).read()
        headers = {
            "Cookie": joined.getheader("Set-Cookie").partition(";")[0],
            "Content-Type": "application/json",
        }
        plain.request("POST", "/api/camera/link", "{}", headers)
        link = urlsplit(json.load(plain.getresponse())["url"])
    trusting = ssl.create_default_context(cafile=table.service.camera.certificate_file)
    trusting.check_hostname = False
    statuses = {}
    with (
        socket.create_connection(("127.0.0.1", link.port)),
        closing(
            http.client.HTTPSConnection("127.0.0.1", link.port, timeout=PATIENCE_S, context=trusting)
        ) as secure,
    ):
        for path in (link.path, "/api/camera/clock", "/api/events"):
            secure.request("GET", path)
            (response := secure.getresponse()).read()
            statuses[path] = response.status
    assert statuses == {"/pages/camera.html": 200, "/api/camera/clock": 403, "/api/events": 302}
    assert table.service.camera.certificate_file.stat().st_mode & 0o077 == 0


def test_a_table_that_stops_lets_a_waiting_frame_go(monkeypatch):
    monkeypatch.setattr("companion.capture.phone.READ_TIMEOUT_S", 10 * PATIENCE_S)
    sent = threading.Event()
    gate = FrameGate(lambda _frame: sent.set() or True)
    waiting = threading.Thread(target=gate.pass_on, args=(1, time.monotonic_ns(), b"unread"), daemon=True)
    waiting.start()
    sent.wait(PATIENCE_S)
    gate.close()
    waiting.join(PATIENCE_S)
    assert not waiting.is_alive()
