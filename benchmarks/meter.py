"""What a piece of work costs: wall time, CPU time and peak memory, over a process and all its children."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass
class Cost:
    wall_s: float = 0.0
    cpu_s: float = 0.0
    """Good to the system's tick, which is 10 ms."""
    peak_mb: float = 0.0
    """Resident, with shared libraries counted once for each process."""


def usage(process, *, with_itself=True):
    """CPU seconds so far, ended children included, and MB resident now."""
    times = process.cpu_times()
    cpu_s, size = sum(times[0 if with_itself else 2 : 4]), with_itself * process.memory_info().rss
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            cpu_s, size = cpu_s + sum(child.cpu_times()[:4]), size + child.memory_info().rss
    return cpu_s, size / 1e6


@contextmanager
def metered(pid=None, every_s=0.04):
    """Gives a Cost that is filled in at the end. With no `pid`, of the processes that this one starts."""
    process, cost, done = psutil.Process(pid), Cost(), threading.Event()

    def sample():
        cpu_s, size_mb = usage(process, with_itself=pid is not None)
        cost.peak_mb = max(cost.peak_mb, size_mb)
        return cpu_s

    def keep_sampling():
        while not done.wait(every_s):
            sample()

    sampler, before_s = threading.Thread(target=keep_sampling), sample()
    sampler.start()
    started_s = time.monotonic()
    try:
        yield cost
    finally:
        cost.wall_s = time.monotonic() - started_s
        done.set()
        sampler.join()
    cost.cpu_s = sample() - before_s
