"""Turns one buzzer's raw edges into presses, by the kernel's stamps. No I/O and no clock.

A bounce time in the library would stamp the last bounce, and so give the win to the cleaner switch.
Here a press is stamped with its first edge, and counts once the contact has stayed closed.
"""

from collections import deque

MS = 1_000_000

# Bounces are shorter than this, and so is noise on a long lead. The quickest slap is four times longer.
STEADY_NS = 5 * MS
# A release bounces too; nobody presses again this soon.
REARM_NS = 30 * MS
# No switch bounces for this long, so edges that go on are noise, and must not lend a press their stamp.
BOUNCE_LIMIT_NS = 30 * MS
# An edge that has not arrived after this time never will: the kernel dropped it, or gave it the wrong level.
DELIVERY_LIMIT_NS = 250 * MS
STUCK_NS = 10_000 * MS
# A lamp's switch makes a pulse or two. This many within the window are a wiring fault.
NOISY_PULSES = 20
NOISY_WINDOW_NS = 10_000 * MS


class Debouncer:
    """Turns a bouncing switch's edges into presses.

    Feed it every edge, and `look` at the pin's level now and then. Each returns a press's stamp.
    """

    def __init__(self, down: bool, now_ns: int) -> None:
        self.closing_since_ns: int | None = None
        """The first edge of what may become a press."""
        self._down = down
        self._last_ns = now_ns - REARM_NS
        self._pressed_ns = self._up_seen_ns = now_ns
        self._down_seen_ns: int | None = None
        self._disagreed_ns: int | None = None
        self._noise_ns: deque[int] = deque(maxlen=NOISY_PULSES)

    def edge(self, at_ns: int, down: bool) -> int | None:
        quiet_ns = at_ns - self._last_ns
        pressed_ns = None
        if self.closing_since_ns is None:
            if not self._down and quiet_ns >= REARM_NS:
                self.closing_since_ns = at_ns
            elif STEADY_NS <= quiet_ns < REARM_NS and at_ns - self._pressed_ns > DELIVERY_LIMIT_NS:
                self._noise_ns.append(at_ns)  # Mains hum.
        elif quiet_ns >= STEADY_NS and (self._down or self._was_seen_down(at_ns)):
            pressed_ns = self._confirm()
        elif quiet_ns >= STEADY_NS or at_ns - self.closing_since_ns > BOUNCE_LIMIT_NS:
            self._noise_ns.append(at_ns)
            self.closing_since_ns = at_ns
        self._down, self._last_ns = down, at_ns
        self._down_seen_ns = self._disagreed_ns = None
        return pressed_ns

    def look(self, now_ns: int, down: bool) -> int | None:
        """The level may be ahead of the edges, which come through a pipe and two threads."""
        if not down:
            self._up_seen_ns = now_ns
        if now_ns - self._last_ns < STEADY_NS:
            return None
        seen_down_before = self._down_seen_ns is not None
        if down == self._down:
            self._disagreed_ns = None
        elif self._disagreed_ns is None:
            self._disagreed_ns = now_ns
        elif now_ns - self._disagreed_ns >= DELIVERY_LIMIT_NS:
            self._down, self._disagreed_ns = down, None
        if down and not seen_down_before:
            self._down_seen_ns = now_ns
        if self.closing_since_ns is None or down != self._down:
            return None
        if down:
            # Only at the second look, by when the end of a mere pulse has arrived too.
            return self._confirm() if seen_down_before else None
        if now_ns - self._last_ns > DELIVERY_LIMIT_NS:
            self.closing_since_ns = self._down_seen_ns = None
            self._noise_ns.append(now_ns)
        return None

    def may_precede(self, at_ns: int) -> bool:
        """Whether a press before that time may yet come from this pin."""
        if self.closing_since_ns is not None:
            bouncing = self._down or at_ns - self._last_ns < STEADY_NS
            if bouncing and self.closing_since_ns <= at_ns:
                return True
        return self._disagreed_ns is not None and not self._down

    def stuck(self, now_ns: int) -> bool:
        return now_ns - max(self._up_seen_ns, self._last_ns) >= STUCK_NS

    def noisy(self, now_ns: int) -> bool:
        return len(self._noise_ns) == NOISY_PULSES and now_ns - self._noise_ns[0] < NOISY_WINDOW_NS

    def _was_seen_down(self, before_ns: int) -> bool:
        """The last bounce can carry the wrong level, for the kernel reads it after the interrupt."""
        return self._down_seen_ns is not None and self._down_seen_ns < before_ns

    def _confirm(self) -> int | None:
        pressed_ns, self.closing_since_ns = self.closing_since_ns, None
        self._pressed_ns = self._last_ns
        return pressed_ns
