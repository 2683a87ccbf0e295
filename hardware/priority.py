"""Lets heavy work give way to presses and phones, on any operating system."""

import contextlib
import sys

import psutil

LOWEST_NICENESS = 19


def lower_priority(pid: int | None = None, niceness: int = 10) -> None:
    """Of that process, or of this one. On Linux, threads that it has already started keep theirs."""
    with contextlib.suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        if sys.platform == "win32":
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            process.nice(min(LOWEST_NICENESS, psutil.Process().nice() + niceness))
