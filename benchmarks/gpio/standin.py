"""A GPIO chip without a Pi, for processes that run the real gpiozero and lgpio.

Start the process with the chip's `env`.
"""

import json
import mmap
import os
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from benchmarks.waiting import wait_for

LINES = 54
WATCHED = 3
RISING, FALLING = 1, 2
US, MS = 1_000, 1_000_000
ROOT = Path(__file__).parents[2]


class StandInChip:
    def __init__(self, folder, chips=None):
        """`chips` maps each chip's number to its label."""
        folder.mkdir(exist_ok=True)
        library, source = folder / "standin_chip.so", Path(__file__).with_name("standin_chip.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
        for number, label in ({0: "pinctrl-rp1"} if chips is None else chips).items():
            (folder / f"gpiochip{number}").write_text(label)
        (folder / "lines").write_bytes(b"\1" * LINES + bytes(3 * LINES))
        with (folder / "lines").open("r+b") as file:
            self._lines = mmap.mmap(file.fileno(), 0)
        self._pipes = {}
        for pin in range(28):
            os.mkfifo(folder / f"edges{pin}")
            self._pipes[pin] = os.open(folder / f"edges{pin}", os.O_RDWR)
        self.env = {**os.environ, "LD_PRELOAD": str(library), "STAND_IN_CHIP": str(folder)}

    def close(self):
        for pipe in self._pipes.values():
            os.close(pipe)
        self._lines.close()

    def wait_for_lines(self, pins):
        wait_for(lambda: all(self._lines[LINES + pin] == WATCHED for pin in pins), f"pins {pins}")

    def level(self, pin):
        return self._lines[pin]

    def overflows(self):
        """How often edges were lost because lgpio came too late for them."""
        return sum(self._lines[3 * LINES :])

    def hold_elsewhere(self, pin):
        self._lines[2 * LINES + pin] = 1

    def edge(self, pin, at_ns, level, reported_level=None):
        """The kernel may report a bouncing edge with the wrong level."""
        self._lines[pin] = level
        kind = RISING if (level if reported_level is None else reported_level) else FALLING
        os.write(self._pipes[pin], struct.pack("QIIII24x", at_ns, kind, pin, 0, 0))

    def play(self, edges):
        """Write each (at_ns, pin, level[, reported level]) when its time has come."""
        for at_ns, pin, *levels in sorted(edges):
            if (early_ns := at_ns - time.monotonic_ns()) > 0:
                time.sleep(early_ns / 1e9)
            self.edge(pin, at_ns, *levels)

    def press(self, *pins, apart_ms=1.0):
        """Bouncing presses, one after another, and their releases. Returns the first one's stamp."""
        first_ns = time.monotonic_ns() + 40 * MS
        starts_ns = [first_ns + round(place * apart_ms * MS) for place in range(len(pins))]
        self.play([edge for pin, at_ns in zip(pins, starts_ns, strict=True) for edge in tap(pin, at_ns)])
        return first_ns


def tap(pin, at_ns, held_ms=60, bounces_us=(200, 500, 1400, 3000)):
    """A press and its release; each has an even number of further edges at these offsets."""
    offsets_ns = [offset_us * US for offset_us in (0, *bounces_us)]
    closing_edges = [(at_ns + offset, pin, place % 2) for place, offset in enumerate(offsets_ns)]
    return closing_edges + [(edge_ns + held_ms * MS, pin, 1 - level) for edge_ns, _, level in closing_edges]


@contextmanager
def listening(chip, pins, lamps=(), cwd=ROOT):
    """Run a Panel on the chip, in a process of its own, and collect what it reports."""
    command = [sys.executable, "-m", "benchmarks.gpio.listener", json.dumps([pins, lamps])]
    heard = SimpleNamespace(presses=[], statuses=[], files=[])
    pipe, env = subprocess.PIPE, {**chip.env, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, env=env, cwd=cwd, stdin=pipe, stdout=pipe, text=True) as process:

        def collect():
            for line in process.stdout:
                kind, *values = json.loads(line)
                getattr(heard, kind).append(tuple(values))

        collector = threading.Thread(target=collect)
        collector.start()
        heard.tell = lambda *order: print(json.dumps(order), file=process.stdin, flush=True)
        try:
            wait_for(lambda: heard.statuses or process.poll() is not None, "the panel")
            yield heard
        finally:
            process.stdin.close()
            collector.join()
    assert process.returncode == 0
