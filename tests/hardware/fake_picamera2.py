"""A strict stand-in for picamera2, which cannot be imported without libcamera.

It follows the source of 0.3.38, and refuses what the real one refuses or quietly gets wrong.
"""

import enum
import sys
import threading
import time
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

from hardware.cameras import CameraOptions, open_camera

PADDING, COLOUR = 1, 2
SCENE = 200
# For each model: the whole sensor, its binned mode, a mode that crops, and whether it has a focus motor.
MODELS = {
    "imx708_wide": ((4608, 2592), (2304, 1296), (1536, 864), True),
    "imx219": ((3280, 2464), (1640, 1232), (1920, 1080), False),
    "imx477": ((4056, 3040), (2028, 1520), (1332, 990), False),
    "ov5647": ((2592, 1944), (1296, 972), (1920, 1080), False),
    "imx296": ((1456, 1088), (1456, 1088), (728, 544), False),
}
AfModeEnum = enum.Enum("AfModeEnum", "Manual Auto Continuous")
AeFlickerModeEnum = enum.Enum("AeFlickerModeEnum", "Off Manual Auto")
AeExposureModeEnum = enum.Enum("AeExposureModeEnum", "Normal Short Long")
ColorSpace = SimpleNamespace(Sycc=lambda: "sYCC", Rec709=lambda: "Rec709")


@dataclass
class Rig:
    """What is plugged in and how it behaves, and afterwards what was asked of it."""

    model: str | None = "imx708_wide"
    opening_error: type[Exception] | None = None
    memory_for_buffers: int = 6
    focuses: bool = True
    late_ms: int = 0
    scene: int = SCENE
    focusings: int = 0
    stops_after: int | None = None
    configured: list = field(default_factory=list)
    controls: dict = field(default_factory=dict)
    cropped: bool = False
    frames: int = 0
    lent: int = 0
    jobs_waiting: int = 0

    def modules(self):
        camera = type("Picamera2", (_Picamera2,), {"rig": self})
        controls = SimpleNamespace(
            AfModeEnum=AfModeEnum, AeFlickerModeEnum=AeFlickerModeEnum, AeExposureModeEnum=AeExposureModeEnum
        )
        return {
            "picamera2": SimpleNamespace(Picamera2=camera, MappedArray=_MappedArray),
            "libcamera": SimpleNamespace(controls=controls, ColorSpace=ColorSpace),
        }

    @property
    def exposure_us(self):
        """Indoors. It is cut to the frame's time."""
        automatic = 10_000 if self.controls.get("AeExposureMode") == AeExposureModeEnum.Short else 30_000
        return min(self.controls.get("ExposureTime", automatic), self.controls["FrameDurationLimits"][1])

    def open(self):
        """A camera factory, for a capture process."""
        sys.modules.update(self.modules())
        return open_camera("pi", CameraOptions(size=(640, 360)))


class _Picamera2:
    rig: Rig

    @classmethod
    def global_camera_info(cls):
        webcam = {"Model": "C920", "Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0", "Num": 0}
        ribbon = {"Model": cls.rig.model, "Id": "/base/axi/pcie@120000/rp1/i2c@88000/cam@1a", "Num": 1}
        return [ribbon, webcam] if cls.rig.model else [webcam]

    def __init__(self, camera_num=0):
        if self.rig.opening_error:
            raise self.rig.opening_error("Camera __init__ sequence did not complete.")
        assert "/usb" not in self.global_camera_info()[camera_num]["Id"], "that is the webcam"
        self.sensor_resolution, self._binned, self._crop, motor = MODELS[self.rig.model]
        names = ["FrameDurationLimits", "ExposureTime", "AeFlickerMode", "AeFlickerPeriod", "AeExposureMode"]
        self.camera_controls = dict.fromkeys(names + ["AfMode", "AfTrigger", "LensPosition"] * motor)
        self.camera_config, self._started = {}, False

    def create_video_configuration(
        self, main, raw, buffer_count=6, controls=(), sensor=(), colour_space=None
    ):
        return {
            "colour_space": colour_space or ColorSpace.Rec709(),
            "main": main,
            "buffer_count": buffer_count,
            "controls": dict(controls),
            "sensor": dict(sensor),
        }

    def configure(self, config):
        assert not self._started and config["main"]["format"] == "YUV420"
        if config["buffer_count"] > self.rig.memory_for_buffers:
            raise OSError(12, "Cannot allocate memory")
        (width, height), mode = config["main"]["size"], config["sensor"].get("output_size", self._crop)
        assert width % 2 == height % 2 == 0 and width <= mode[0]
        other_shape = abs(width / height - mode[0] / mode[1]) > 0.01
        self.rig.cropped = other_shape or mode not in (self.sensor_resolution, self._binned)
        self.camera_config = config
        self.rig.configured.append(config)
        self.rig.controls = {}  # Configuring forgets controls that were set before.
        self.set_controls(config["controls"])

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.rig.controls.update(controls)

    def start(self):
        self._started = True

    def autofocus_cycle(self, wait=None):
        assert self._started and isinstance(wait, float)
        self.set_controls({"AfMode": AfModeEnum.Auto, "AfTrigger": "Start"})
        self.rig.focusings += 1
        return self.rig.focuses

    def capture_request(self, wait=None):
        assert self._started and not self.rig.jobs_waiting
        if self.rig.frames == self.rig.stops_after or self.rig.lent >= self.camera_config["buffer_count"]:
            threading.Event().wait(wait / 100 if isinstance(wait, float) else None)
            self.rig.jobs_waiting += 1
            raise TimeoutError
        time.sleep(0.01)
        self.rig.frames += 1
        self.rig.lent += 1
        return _Request(self.rig, self.camera_config["main"]["size"], self.camera_config["colour_space"])

    def cancel_all_and_flush(self):
        self.rig.jobs_waiting = 0

    def stop(self):
        if self.rig.frames == self.rig.stops_after:
            threading.Event().wait()
        self._started = False

    close = stop


class _Request:
    def __init__(self, rig, size, colour_space):
        width, height = size
        grey = rig.scene if colour_space == ColorSpace.Sycc() else 16 + rig.scene * 219 // 255
        self.buffer = np.full((height * 3 // 2, (width // 128 + 1) * 128), PADDING, np.uint8)
        self.buffer[:height, :width], self.buffer[height:] = grey, COLOUR
        self._rig, self._stamp_ns = rig, time.monotonic_ns() - rig.late_ms * 1_000_000

    def get_metadata(self):
        assert self.buffer is not None
        return {"SensorTimestamp": self._stamp_ns}

    def release(self):
        if self.buffer is None:
            raise RuntimeError("CompletedRequest: lock now has negative ref_count")
        self.buffer[:] = 0  # The camera writes into it again.
        self.buffer = None
        self._rig.lent -= 1


class _MappedArray:
    def __init__(self, request, stream):
        assert stream == "main"
        self.array = request.buffer

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.array = None
