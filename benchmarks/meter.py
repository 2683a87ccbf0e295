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
    """Resident, added up over the processes."""
    unshared_mb: float = 0.0
    """The same with the libraries that they share counted once, which is what the computer must hold."""


def usage(process, *, with_itself=True):
    """CPU seconds so far, ended children included; MB resident now; and how many of them count twice."""
    cpu_s, sizes = (
        sum(process.cpu_times()[0 if with_itself else 2 : 4]),
        [process.memory_info()] * with_itself,
    )
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            cpu_s += sum(child.cpu_times()[:4])
            sizes.append(child.memory_info())
    shared = sorted(getattr(size, "shared", 0) for size in sizes)
    return cpu_s, sum(size.rss for size in sizes) / 1e6, sum(shared[:-1]) / 1e6


@contextmanager
def metered(pid=None, every_s=0.04):
    """Gives a Cost that is filled in at the end. With no `pid`, of the processes that this one starts."""
    process, cost, done = psutil.Process(pid), Cost(), threading.Event()

    def sample():
        cpu_s, size_mb, twice_mb = usage(process, with_itself=pid is not None)
        cost.peak_mb = max(cost.peak_mb, size_mb)
        cost.unshared_mb = max(cost.unshared_mb, size_mb - twice_mb)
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
