"""Checks the camera, its picture, the buzzers and the computer, and says how to mend each."""
