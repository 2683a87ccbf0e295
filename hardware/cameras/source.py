"""Finds the camera that a source names: `auto`, `pi` or `usb:N`."""

import re
import sys
from pathlib import Path

from hardware.cameras.camera import Camera, CameraOptions
from hardware.cameras.pi import PiCamera
from hardware.cameras.usb import UsbCamera
from hardware.header import on_a_pi
from hardware.status import DeviceError

VIDEO_DEVICES = Path("/sys/class/video4linux")
_USB = re.compile(r"(?:usb:|/dev/video)([0-9]{1,3})")


def is_recording(source: str) -> bool:
    """Whatever names no camera is the path of a video or a folder."""
    return source not in ("auto", "pi", "none") and not _USB.fullmatch(source)


def open_camera(source: str, options: CameraOptions) -> Camera:
    if usb := _USB.fullmatch(source):
        return UsbCamera(int(usb[1]), options)
    try:
        return PiCamera(options)
    except DeviceError as error:
        if source == "pi" or error.status.code not in ("camera-no-library", "camera-pi-missing"):
            raise
        lacks_library = error.status.code == "camera-no-library" and on_a_pi()
        trouble = error if lacks_library else DeviceError("camera-missing")
    for number in _webcams():
        try:
            return UsbCamera(number, options)
        except DeviceError as error:
            trouble = error
    raise trouble


def _webcams() -> list[int]:
    """A Pi has a dozen video devices that are codecs, and a replugged webcam may get a new number."""
    if sys.platform != "linux":
        return [0]
    on_usb = (node for node in VIDEO_DEVICES.glob("video*") if "/usb" in str(node.resolve()))
    return sorted(int(node.name.removeprefix("video")) for node in on_usb)
