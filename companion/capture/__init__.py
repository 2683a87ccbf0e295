"""Joins a camera to the tag reader, in a process that can be killed."""

from companion.capture.messages import CameraFactory, Picture
from companion.capture.recording import open_recording
from companion.capture.supervisor import Capture

__all__ = ["CameraFactory", "Capture", "Picture", "open_recording"]
