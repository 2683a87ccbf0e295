"""Everything on the header: buzzers, and their lamps (an LED and 330 ohms from a pin to ground)."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from hardware.buzzers import Buzzers
from hardware.header import open_header
from hardware.status import DeviceError, Status


class Panel:
    """The buzzers and their lamps.

    Never raises: without pins there is still a game, and `status` says what is wrong.

    Start it before other threads, since loading lgpio changes the working directory for a moment.
    """

    def __init__(
        self,
        pins: Sequence[int],
        lamp_pins: Sequence[int],
        on_press: Callable[[int, int], None],
        on_status: Callable[[Status], None],
    ) -> None:
        """Pins have their BCM numbers; the nth lamp belongs to the nth buzzer."""
        self.status = Status("buzzers-off")
        self._pins, self._lamp_pins = pins, lamp_pins
        self._on_press, self._on_status = on_press, on_status
        self._lamps: dict[int, Any] = {}
        self._buttons: dict[int, Any] = {}
        self._lit: frozenset[int] = frozenset()
        self._opened = contextlib.ExitStack()

    def start(self) -> None:
        if not self._pins:
            self._on_status(self.status)
            return
        try:
            self._open()
        except Exception as error:  # gpiozero and lgpio share no root error.
            self.close()
            failed = Status("gpio-failed", {"reason": str(error)})
            self._report(error.status if isinstance(error, DeviceError) else failed)

    def light(self, buzzer_pins: Iterable[int]) -> None:
        """Light these buzzers' lamps, and no others."""
        lit = frozenset(buzzer_pins)
        for pin in (lit ^ self._lit) & self._lamps.keys():
            self._lamps[pin].state = pin in lit
        self._lit = lit

    def down(self) -> list[int]:
        """The buzzers whose contact is closed right now."""
        return [number for number, pin in self._buttons.items() if not pin.state]

    def close(self) -> None:
        self.light(())
        self._lamps, self._buttons = {}, {}
        self._opened.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> None:
        header = open_header()
        self._opened.callback(header.close)
        for buzzer_pin, lamp_pin in zip(self._pins, self._lamp_pins, strict=False):
            lamp = _claim(header, lamp_pin)
            lamp.output_with_state(False)
            self._lamps[buzzer_pin] = lamp
        self._buttons = {number: _claim(header, number) for number in self._pins}
        self._opened.callback(Buzzers(self._buttons, self._on_press, self._report).close)
        self._report(Status("buzzers-ok", {"count": len(self._pins)}))

    def _report(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self._on_status(status)


def _claim(header: Any, number: int) -> Any:
    import lgpio

    try:
        return header.pin(number)
    except lgpio.error as error:
        raise DeviceError("gpio-busy", pin=number) from error
