"""The Pi camera's driver on the real picamera2 and libcamera, whose virtual camera shows a filmed table.

That camera has no sensor, lens or exposure, and this kernel may have no DMA heap. `open_virtual` makes up
for just that. Run it with `scripts/check-real picamera2`.
"""

import os
import queue
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2

from benchmarks.waiting import wait_for
from companion.capture import Capture
from companion.games.shelf import set_up
from companion.kit.catalogue import every_tag
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from hardware.cameras import CameraOptions, open_camera
from vision.reader import TagReader

SIZE = (2304, 1296)
CONFIGURATION = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
PICTURE = Path("/tmp/table.jpg")
CAMERA = """
"{id}":
  supported_formats:
  - width: {size[0]}
    height: {size[1]}
    frame_rates: [30, 30]
  frames:
    path: "{picture}"
  location: "CameraLocationFront"
  model: "{model}"
"""


def open_virtual():
    os.environ["LIBCAMERA_LOG_LEVELS"] = "*:FATAL"
    # For previews, raw files and threads' names.
    for name in ("pykms", "kms", "pidng", "pidng.camdefs", "pidng.core", "prctl"):
        sys.modules[name] = MagicMock()
    from libcamera import FrameBuffer, FrameMetadata
    from picamera2 import Picamera2, controls, dma_heap
    from picamera2.allocators import dmaallocator

    class Heap:
        def alloc(self, name, size):
            os.ftruncate(memory := os.memfd_create(name), size)
            return dma_heap.UniqueFD(memory)

        def close(self):
            pass

    def in_two_planes(planes):
        """It draws NV12 whatever is asked for. That begins with the same grey plane."""
        (grey,), colour = planes, FrameBuffer.Plane()
        grey.length = SIZE[0] * SIZE[1]
        colour.fd, colour.offset, colour.length = grey.fd, grey.length, grey.length // 2
        return FrameBuffer([grey, colour])

    in_two_planes.Plane = FrameBuffer.Plane
    dmaallocator.libcamera = SimpleNamespace(FrameBuffer=in_two_planes)
    dmaallocator.DmaHeap, dmaallocator.fcntl = Heap, MagicMock(**{"ioctl.return_value": 0})
    # It leaves a buffer's status unset, and picamera2 drops any frame that is not a success.
    FrameBuffer.metadata = SimpleNamespace(status=FrameMetadata.Status.Success)
    Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": SIZE}]
    # It lists FrameDurationLimits as one number, and is as fast as the computer.
    set_controls, process_requests = controls.Controls.set_controls, Picamera2.process_requests
    controls.Controls.set_controls = lambda self, given: set_controls(
        self,
        {name: given[name] for name in given.keys() - {"FrameDurationLimits"}}
        if isinstance(given, dict)
        else given,
    )

    def paced(self, display):
        # picamera2 would not use a buffer again that came back before `start` had returned.
        wait_for(lambda: self.started)
        time.sleep(0.1)
        process_requests(self, display)

    Picamera2.process_requests = paced
    camera = open_camera("pi", CameraOptions())
    assert "/usb" not in camera._camera.camera.id, "it opened the webcam"
    assert "sYCC" in str(camera._camera.camera_config["colour_space"]), "its grey lacks the full range"
    return camera


def main():
    script = write_script(set_up("bubble-bomb", 2), 1, edition=1)
    grey = Film(script.setup, Optics(size=SIZE), 1, edition=1).frame(Stage(script).at(0), 0)
    cv2.imwrite(str(PICTURE), cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    expected = {tag.text for tag in TagReader(every_tag()).read(grey).tags}
    CONFIGURATION.parent.mkdir(parents=True, exist_ok=True)
    # libcamera finds the webcam first, and picamera2 sorts it last.
    cameras = {"/base/axi/usb@200000-1:1.0": "C920", "/base/axi/i2c@88000/imx708@1a": "imx708"}
    CONFIGURATION.write_text(
        "".join(
            CAMERA.format(id=id, model=model, size=SIZE, picture=PICTURE) for id, model in cameras.items()
        )
    )
    sightings, statuses = queue.SimpleQueue(), queue.SimpleQueue()
    with Capture(open_virtual, every_tag(), sightings.put, statuses.put):
        _, status = statuses.get(), statuses.get(timeout=120)
        assert status.values == {"name": "imx708", "width": SIZE[0], "height": SIZE[1]}, status
        # Many more than it has buffers.
        seen = [sightings.get(timeout=120) for _ in range(30)]
        age_s = (time.monotonic_ns() - seen[-1].at_ns) / 1e9
    assert len(expected) > 40 and {tag.text for tag in seen[-1].reading.tags} == expected
    assert [each.at_ns for each in seen] == sorted({each.at_ns for each in seen}) and 0 < age_s < 10
    print(f"ok: 30 frames with {len(expected)} tags, stamped on the monotonic clock")


if __name__ == "__main__":
    main()
