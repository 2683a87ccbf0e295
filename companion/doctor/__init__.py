"""Checks the camera, its picture, the buzzers and the computer, and says how to mend each."""

from companion.doctor.check import Check
from companion.doctor.examination import examine

__all__ = ["Check", "examine"]
