"""Cameras whose frames another process films, so that a table's memory and CPU time hold no simulator."""

import time
from contextlib import suppress

import numpy as np

from companion.table.evidence import MS, SECOND
from hardware.cameras import Frame

# A Camera Module 3 reads its whole sensor out in this time.
READ_OUT_NS = 18 * MS


class PipedCamera:
    """Takes every frame from a named pipe."""

    name = "piped camera"

    def __init__(self, path, size):
        self._pipe, self._shape = path.open("rb"), size[::-1]

    @staticmethod
    def send(pipe, at_ns, grey):
        pipe.write(at_ns.to_bytes(8) + grey.tobytes())
        pipe.flush()

    def read(self):
        stamp, grey = self._pipe.read(8), np.empty(self._shape, np.uint8)
        return Frame(int.from_bytes(stamp), grey) if self._pipe.readinto(grey) == grey.size else None


class NewestFrameCamera:
    """Takes the frame that is in a file, as a real camera drops those that nobody fetched."""

    name = "simulated camera"

    def __init__(self, path, size):
        self._path, self._shape, self._last_ns = path, size[::-1], 0

    def read(self):
        while True:
            with suppress(FileNotFoundError), self._path.open("rb") as file:
                if (at_ns := int.from_bytes(file.read(8))) > self._last_ns:
                    self._last_ns = at_ns
                    return Frame(at_ns, np.fromfile(file, np.uint8).reshape(self._shape))
            time.sleep(0.003)


def hand_over(path, at_ns, grey):
    """To a NewestFrameCamera, once a sensor would have read it out."""
    path.with_suffix(".draft").write_bytes(at_ns.to_bytes(8) + grey.data)
    time.sleep(max(0, at_ns + READ_OUT_NS - time.monotonic_ns()) / SECOND)
    path.with_suffix(".draft").replace(path)
