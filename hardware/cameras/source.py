"""Finds the camera that a source names: `auto`, `pi`, `usb:N` or a stream's address."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from hardware.cameras.camera import Camera, CameraOptions
from hardware.cameras.pi import PiCamera
from hardware.cameras.usb import BACKEND, UsbCamera
from hardware.header import on_a_pi
from hardware.status import DeviceError

VIDEO_DEVICES = Path("/sys/class/video4linux")
_USB = re.compile(r"(?:usb:|/dev/video)([0-9]{1,3})")
_STREAM = re.compile(r"(rtsps?|https?)://", re.IGNORECASE)
_BUILT_IN = re.compile(r"integrated|built-in|internal|facetime|macbook|front|user facing", re.IGNORECASE)


def is_recording(source: str) -> bool:
    """Whatever names no camera is the path of a video or a folder."""
    return (
        source not in ("auto", "pi", "phone", "none") and not _USB.fullmatch(source) and not is_stream(source)
    )


def is_stream(source: str) -> bool:
    return bool(_STREAM.match(source))


def open_camera(source: str, options: CameraOptions) -> Camera:
    if usb := _USB.fullmatch(source):
        return UsbCamera(int(usb[1]), options)
    if is_stream(source):
        from hardware.cameras.stream import StreamCamera  # FFmpeg takes a Pi a second to load.

        return StreamCamera(source, options)
    try:
        return PiCamera(options)
    except DeviceError as error:
        no_library = error.status.code in ("camera-no-library", "camera-broken-library")
        if source == "pi" or not (no_library or error.status.code == "camera-pi-missing"):
            raise
        trouble = error if on_a_pi() else DeviceError("camera-missing")
    for number in webcams():
        try:
            return UsbCamera(number, options)
        except DeviceError as error:
            trouble = error
    raise trouble


def webcams() -> dict[int, str]:
    """Their names by number. A laptop's own camera faces the player, so it comes last."""
    if sys.platform == "linux":
        found = _linux_webcams()
    else:
        from cv2_enumerate_cameras import enumerate_cameras

        found = [(False, camera.index, camera.name) for camera in enumerate_cameras(BACKEND)]
    ranked = sorted((fixed or bool(_BUILT_IN.search(name)), number, name) for fixed, number, name in found)
    return {number: name for _, number, name in ranked}


def _linux_webcams() -> list[tuple[bool, int, str]]:
    """A Pi has a dozen video devices that are codecs, and each webcam a second one for its metadata."""
    return [
        (
            _attribute(node / "device/../removable") == "fixed",
            int(node.name.removeprefix("video")),
            _attribute(node / "name") or node.name,
        )
        for node in VIDEO_DEVICES.glob("video*")
        if "/usb" in str(node.resolve()) and _attribute(node / "index") in ("0", "")
    ]


def _attribute(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace").strip()
    return ""
