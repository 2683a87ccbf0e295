"""The process in which the computer thinks, so that no press or page waits for it. Any thread may call it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any

from hardware.priority import lower_priority


class Thinker:
    """It starts with the first thought, and again should it have died."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def __call__(self, work: Callable[[], Any]) -> Future[Any]:
        with self._lock:
            if self._pool is not None:
                with suppress(BrokenProcessPool):
                    return self._pool.submit(work)
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)
            return self._pool.submit(work)

    def close(self) -> None:
        with self._lock:
            if self._pool is not None:
                self._pool.shutdown(cancel_futures=True)


def _begin() -> None:
    # The camera's reader comes first. Ctrl+C reaches the table too, which ends this process.
    lower_priority(niceness=5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_table, daemon=True).start()


def _end_with_the_table() -> None:
    if table := multiprocessing.parent_process():
        table.join()
        os._exit(0)
