"""A network camera, played by an MJPEG server on loopback."""

import base64
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraOptions, open_camera
from hardware.status import DeviceError
from tests.hardware.waiting import wait_for


class Streamer(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] != f"Basic {base64.b64encode(b'me:secret').decode()}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.send_header("Content-Length", "0")
            return self.end_headers()
        if self.path != "/video":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while self.server.level is not None:
                jpeg = cv2.imencode(".jpg", np.full((240, 320, 3), self.server.level or 0, np.uint8))[
                    1
                ].tobytes()
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")
                time.sleep(0.01)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Streamer) as server:
        server.level, server.address = 10, f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.level = None
        server.shutdown()


def test_it_gives_the_newest_frame_in_the_full_range_until_the_stream_ends(server):
    with closing(
        open_camera(f"http://me:secret@{server.address}/video", CameraOptions(delay_ms=300))
    ) as camera:
        first = camera.read()
        assert (camera.name, first.grey.shape, first.grey[0, 0]) == ("MJPEG", (240, 320), 10)
        assert time.monotonic_ns() - first.at_ns >= 300_000_000
        server.level = 255
        wait_for(lambda: camera.read().grey[0, 0] == 255)
        server.level = None
        with pytest.raises(DeviceError, match="camera-stream-stalled"):
            wait_for(lambda: not camera.read())


@pytest.mark.parametrize(
    ("address", "code"),
    [
        ("http://me:wrong@{}/video", "camera-stream-password"),
        ("http://me:secret@{}/other", "camera-stream-failed"),
    ],
)
def test_a_refusal_names_its_cause_and_not_the_address(server, address, code):
    with pytest.raises(DeviceError, match=code) as refusal:
        open_camera(address.format(server.address), CameraOptions())
    assert "me:" not in repr(refusal.value.status)
