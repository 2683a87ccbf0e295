"""Which buzzer stands at which seat, and pairing them by pressing."""

from collections.abc import Iterable, Sequence

from companion.table.evidence import SECOND
from web.views import Pairing

# A phone that was put down in mid-pairing must not keep the buzzers from the game.
PAIRING_TIMEOUT_NS = 120 * SECOND


class BuzzerSeats:
    def __init__(self, pins: Sequence[int], paired: Sequence[object], heard: Sequence[object] = ()) -> None:
        self._wired = tuple(pins)
        self.pins = self._completed([pin for pin in paired if isinstance(pin, int)])
        """By seat."""
        self.heard = frozenset(pin for pin in self._wired if pin in heard)
        """The pins that have ever been pressed. Until then, an open pin looks just like a buzzer."""
        self._seats = 0
        self._pressed: list[int] = []
        self._until_ns = 0

    @property
    def pairing(self) -> Pairing | None:
        if not self._seats:
            return None
        return Pairing(self._seats, len(self._pressed) + 1 if self.waits_for_press else None)

    @property
    def waits_for_press(self) -> bool:
        return len(self._pressed) < self._seats

    @property
    def wired_seats(self) -> tuple[int, ...]:
        return tuple(seat for seat, pin in enumerate(self.pins, 1) if pin in self.heard)

    def hear(self, pin: int) -> bool:
        """Note a press, and return whether it is the first on that pin."""
        is_new = pin in self._wired and pin not in self.heard
        self.heard |= {pin}
        return is_new

    def seat_of(self, pin: int) -> int | None:
        return self.pins.index(pin) + 1 if pin in self.pins else None

    def lit(self, live_seats: Iterable[int]) -> frozenset[int]:
        """While pairing, a buzzer lights up once it has its seat."""
        if self.waits_for_press:
            return frozenset(self._pressed)
        return frozenset(self.pins[seat - 1] for seat in live_seats if seat <= len(self.pins))

    def begin_pairing(self, seats: int, now_ns: int) -> None:
        self._seats, self._pressed = seats, []
        self._until_ns = now_ns + PAIRING_TIMEOUT_NS

    def pair(self, pin: int) -> bool:
        """Give this buzzer the next seat, unless it has one. Returns whether every seat now has a buzzer."""
        if pin in self._wired and pin not in self._pressed:
            self._pressed.append(pin)
        if self.waits_for_press:
            return False
        self.pins = self._completed(self._pressed)
        return True

    def tick(self, now_ns: int) -> None:
        if self._seats and now_ns > self._until_ns:
            self.begin_pairing(0, now_ns)

    def _completed(self, paired: Sequence[int]) -> tuple[int, ...]:
        """The other buzzers take the later seats. A pairing from before a rewiring is void."""
        return (
            tuple(dict.fromkeys([*paired, *self._wired])) if set(paired) <= set(self._wired) else self._wired
        )
