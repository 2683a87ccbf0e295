"""An H.264 camera behind a real RTSP server, on loopback. Run it with `scripts/check-real rtsp`."""

import json
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

import av

from benchmarks.live_table import free_port
from hardware.cameras import CameraOptions, open_camera
from hardware.status import DeviceError
from tests.hardware.waiting import wait_for
from tests.vision.scenes import read, strewn


def publish(address, grey, begun, stop):
    with av.open(address, "w", format="rtsp", options={"rtsp_transport": "tcp"}) as output:
        stream = output.add_stream("libx264", 10, {"preset": "ultrafast", "tune": "zerolatency", "g": "10"})
        stream.height, stream.width = grey.shape
        while not stop.wait(0.1):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(grey, format="gray")))
            begun.set()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def refusal(address):
    try:
        open_camera(address, CameraOptions())
    except DeviceError as error:
        return error.status.code


def main(program, stack):
    folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
    user = {"user": "me", "pass": "secret", "permissions": [{"action": "publish"}, {"action": "read"}]}
    settings = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {
        "logLevel": "error",
        "rtspTransports": ["tcp"],
    }
    settings |= {"rtspAddress": f"127.0.0.1:{port}", "authInternalUsers": [user], "paths": {"table": {}}}
    (folder / "server.yml").write_text(json.dumps(settings))
    server = stack.enter_context(subprocess.Popen([program, folder / "server.yml"]))
    stack.callback(server.terminate)
    wait_for(lambda: is_listening(port), "the server", 0.1)
    studio, truths = strewn()
    address, begun, stop = f"rtsp://me:secret@127.0.0.1:{port}/table", threading.Event(), threading.Event()
    (camera_thread := threading.Thread(target=publish, args=(address, studio.frame(), begun, stop))).start()
    stack.callback(camera_thread.join)
    stack.callback(stop.set)
    assert begun.wait(60)
    with closing(open_camera(address, CameraOptions())) as camera:
        camera.read()
        time.sleep(2)
        frame = camera.read()
        assert time.monotonic_ns() - frame.at_ns < 1e9, "frames queue up"
        assert {tag.text for tag in read(frame.grey).tags} == {truth.text for truth in truths}
    assert refusal(address.replace("secret", "wrong")) == "camera-stream-password"
    print("ok: every tag through RTSP, the newest frame, and a wrong password named")


if __name__ == "__main__":
    with ExitStack() as opened:
        main(sys.argv[1], opened)
