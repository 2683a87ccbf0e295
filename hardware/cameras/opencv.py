"""Opens OpenCV's video sources without the remarks that it and FFmpeg would print beside our message."""

import os

import cv2

_FFMPEG_QUIET = "-8"
_OPENCV_SILENT = 0

# OpenCV reads this only once, when it first reads or writes a video.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)


def open_quietly(source: str | int, backend: int) -> cv2.VideoCapture:
    # Newer releases have moved the function.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_OPENCV_SILENT)
    return cv2.VideoCapture(source, backend)
