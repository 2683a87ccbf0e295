"""Sources of grey frames: a Pi camera, a USB webcam, a video file and a folder of images."""

from hardware.cameras.camera import Camera, CameraOptions, Frame
from hardware.cameras.recording import ImageLoader, Playback, open_recording
from hardware.cameras.source import is_recording, open_camera

__all__ = [
    "Camera",
    "CameraOptions",
    "Frame",
    "ImageLoader",
    "Playback",
    "is_recording",
    "open_camera",
    "open_recording",
]
