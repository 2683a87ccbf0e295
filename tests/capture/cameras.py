"""Cameras for capture processes, which import this module."""

import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hardware.cameras import Frame
from hardware.status import DeviceError
from vision.tag import tag_modules


def table_with(text, px_per_module=4):
    tag = np.where(tag_modules(text), 30, 220).astype(np.uint8)
    tag = tag.repeat(px_per_module, axis=0).repeat(px_per_module, axis=1)
    grey = np.full((360, 640), 220, np.uint8)
    grey[100 : 100 + len(tag), 200 : 200 + len(tag)] = tag
    return grey


def freeze_in_mid_message(pipe, *_):
    os.write(pipe.fileno(), (1000).to_bytes(4, "big") + b"half")
    threading.Event().wait()


@dataclass
class Moody:
    """It films one tag, and does what a file in its folder is named for: missing, hang or crash."""

    folder: Path
    text: str
    name = "moody"

    def __call__(self):
        if (self.folder / "missing").exists():
            raise DeviceError("camera-missing")
        (self.folder / "pid").write_text(str(os.getpid()))
        return self

    def read(self):
        time.sleep(0.02)
        if (self.folder / "hang").exists():
            threading.Event().wait()
        if (self.folder / "crash").exists():
            os._exit(139)
        return Frame(time.monotonic_ns(), table_with(self.text))

    def close(self):
        threading.Event().wait()
