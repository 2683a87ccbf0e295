"""A table in a process of its own, and a phone that reaches it over loopback."""

import json
import math
import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

import numpy as np

from benchmarks.waiting import PATIENCE_S
from companion.cli.serving import stop_signal
from companion.service.joining.keys import KeyFile
from companion.service.real_table import open_table
from companion.user_files.settings import ServerSettings, Settings, SpeakerSettings

ROOT = Path(__file__).parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def settings_for(folder, port):
    return Settings(
        data_dir=str(folder), server=ServerSettings("127.0.0.1", port), speaker=SpeakerSettings(0)
    )


@contextmanager
def running(command, env=None, given=b"", **options):
    env = {**(env or os.environ), "PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, *map(str, command)], env=env, stdin=subprocess.PIPE, **options
    ) as process:
        try:
            process.stdin.write(given)
            process.stdin.close()
            yield process
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_S)
            finally:
                process.kill()


def companion(command, folder, port, *flags, **options):
    """The real command, on loopback, and with no settings of this computer's."""
    where = ["--host", "127.0.0.1", "--port", port, "--data-dir", folder]
    env = {**options.pop("env", os.environ), "COMPANION_SETTINGS": os.devnull}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return running(["-m", "companion", command, *where, *flags], env, **(quiet | options))


def in_process(work, env=None):
    """Call something that can be pickled, in a new Python."""
    return running(["-c", "import pickle, sys; pickle.load(sys.stdin.buffer)()"], env, pickle.dumps(work))


def serve(settings, camera, *, timed_by_frames=False, ages_file=None):
    """What `companion serve` does, with a camera of the benchmark's.

    `ages_file` gets each frame's stamp, and how old it was when the referee was done with it.
    """
    tables, ages_ns, stop = [], [], stop_signal()

    def frame_clock():
        latest = tables and tables[0].state.camera_monitor.latest
        return latest.at_ns if latest else 0

    clock = frame_clock if timed_by_frames else time.monotonic_ns
    with open_table(settings, camera, lambda _status: None, clock) as table:
        tables.append(table)
        see = table.state.see

        def see_timed(sighting):
            see(sighting)
            ages_ns.append((sighting.at_ns, time.monotonic_ns() - sighting.at_ns))

        if ages_file:
            table.state.see = see_timed
        stop.wait()
    if ages_file:
        np.save(ages_file, ages_ns)


def chromium(browser_type, *flags):
    """It reaches nothing but loopback."""
    flags += (
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
    )
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return closing(browser_type.launch(executable_path=program, args=flags))


class Phone:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def get(self, path):
        with self._opener.open(self.url + path, timeout=PATIENCE_S) as answer:
            body = answer.read()
        return json.loads(body) if answer.headers.get_content_type() == "application/json" else body

    def do(self, name, **fields):
        self.post("/api/commands", do=name, **fields)

    def post(self, path, **fields):
        return json.loads(self.send(path, json.dumps(fields).encode(), "application/json"))

    def send(self, path, body, media_type):
        request = urllib.request.Request(self.url + path, body, {"Content-Type": media_type})
        with self._opener.open(request, timeout=PATIENCE_S) as answer:
            return answer.read()

    def open(self, path, body=None, headers=()):
        """For what is too large to hold, and may take minutes."""
        return self._opener.open(urllib.request.Request(self.url + path, body, dict(headers)))

    def join(self, folder):
        self.wait_for(lambda _state: True)
        self.get(f"/join/{KeyFile(folder).read().code}")
        return self

    def start(self, setup):
        on_table = self.get("/api/state")["match"]
        self.do(
            "start", game=setup.game, players=[""] * setup.players, replaces=on_table, options=setup.options
        )

    def wait_for(self, condition):
        """The first state for which it holds. The table need not be up yet."""
        deadline_s = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline_s:
            with suppress(OSError, HTTPException):
                if condition(state := self.get("/api/state")):
                    return state
            time.sleep(0.02)
        raise TimeoutError("The table never got there")

    def listen(self):
        """Returns a list that fills with (arrival in ns, state) from the event stream, and its thread."""
        heard, stream = [], self._opener.open(f"{self.url}/api/events", timeout=PATIENCE_S)

        def read():
            with stream, suppress(OSError, HTTPException, ValueError):
                for line in stream:
                    at_ns = time.monotonic_ns()
                    if line.startswith(b"data:") and "play" in (state := json.loads(line[5:])):
                        heard.append((at_ns, state))

        thread = threading.Thread(target=read, daemon=True)
        thread.start()
        return heard, thread


def percentile(values, share):
    """By nearest rank."""
    return sorted(values)[max(0, math.ceil(share * len(values)) - 1)]
