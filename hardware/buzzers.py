"""Buzzers: each is a push button between a GPIO pin and ground."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from hardware.debounce import DELIVERY_LIMIT_NS, MS, Debouncer
from hardware.status import Status

# A press is held back for this long, so that an earlier one on another pin is passed on before it.
GATHER_NS = 10 * MS
BUSY_LOOK_S = 0.002
IDLE_LOOK_S = 0.1


class Buzzers:
    """Passes on presses in the order of their stamps, from a thread of its own."""

    def __init__(
        self,
        pins: Mapping[int, Any],
        on_press: Callable[[int, int], None],
        on_status: Callable[[Status], None],
    ) -> None:
        """`pins` are gpiozero pins by number. `on_press` gets the number and the stamp in monotonic ns."""
        self._pins, self._on_press, self._on_status = pins, on_press, on_status
        self._edges: queue.SimpleQueue[tuple[int, int, bool] | None] = queue.SimpleQueue()
        self._gathered: list[tuple[int, int]] = []
        # gpiozero holds callbacks weakly.
        self._callbacks = {number: partial(self._enqueue, number) for number in pins}
        self._debouncers = {}
        for number, pin in pins.items():
            pin.input_with_pull("up")
            self._debouncers[number] = Debouncer(not pin.state, time.monotonic_ns())
            pin.when_changed = self._callbacks[number]
        self._thread = threading.Thread(target=self._run, name="buzzers", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._edges.put(None)
        self._thread.join()
        for pin in self._pins.values():
            pin.when_changed = None

    def _enqueue(self, number: int, ticks_s: float, level: int) -> None:
        """Runs on lgpio's thread, where one exception would silence every pin."""
        self._edges.put((number, round(ticks_s * 1e9), not level))

    def _run(self) -> None:
        try:
            while self._take_edges():
                self._look()
                self._pass_on()
                self._on_status(self._status())
        except Exception as error:  # Buzzers that die unseen would cost somebody a point.
            self._on_status(Status("gpio-failed", {"reason": str(error)}))

    def _take_edges(self) -> bool:
        """Wait for edges, and take all that there are. False once closed."""
        busy = self._gathered or any(each.closing_since_ns for each in self._debouncers.values())
        try:
            edge = self._edges.get(timeout=BUSY_LOOK_S if busy else IDLE_LOOK_S)
            while edge is not None:
                number, at_ns, down = edge
                self._gather(number, self._debouncers[number].edge(at_ns, down))
                edge = self._edges.get_nowait()
        except queue.Empty:
            return True
        return False

    def _look(self) -> None:
        for number, pin in self._pins.items():
            down = not pin.state
            if not self._edges.empty():
                return  # The level is news to the debouncer only once it has had the edges.
            self._gather(number, self._debouncers[number].look(time.monotonic_ns(), down))

    def _gather(self, number: int, pressed_ns: int | None) -> None:
        if pressed_ns is not None:
            self._gathered.append((pressed_ns, number))
            self._gathered.sort()

    def _pass_on(self) -> None:
        while self._gathered:
            at_ns, number = self._gathered[0]
            age_ns = time.monotonic_ns() - at_ns
            rivals = (each for other, each in self._debouncers.items() if other != number)
            doubt = not self._edges.empty() or any(rival.may_precede(at_ns) for rival in rivals)
            if age_ns < (DELIVERY_LIMIT_NS if doubt else GATHER_NS):
                return
            del self._gathered[0]
            self._on_press(number, at_ns)

    def _status(self) -> Status:
        now_ns = time.monotonic_ns()
        for number, debouncer in self._debouncers.items():
            if debouncer.noisy(now_ns):
                return Status("buzzer-noisy", {"pin": number})
            if debouncer.stuck(now_ns):
                return Status("buzzer-stuck", {"pin": number})
        return Status("buzzers-ok", {"count": len(self._pins)})
