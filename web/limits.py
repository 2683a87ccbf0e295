"""How much one phone may ask for."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

COMMAND_BYTES = 64 * 1024
# Some 50,000 matches. The file waits in the system's temporary folder, and is read a match at a time.
IMPORT_BYTES = 2000 * 1024 * 1024
# Each holds a server thread for as long as its phone takes.
EXPORTS_AT_ONCE = 4
HISTORY_PAGE = 30
# A 4K frame from a phone is about 1 MB.
FRAME_BYTES = 4 * 1024 * 1024
FRAME_PIXELS = 13_000_000
FRAME_SIDE_PX = range(120, 4097)
# A phone has up to three under way.
FRAMES_IN_FLIGHT = 4

# Each stream holds a server thread. Strangers have their own share, so they cannot use up the family's.
JOINED_STREAMS = 32
STRANGER_STREAMS = 24

# For each port. On Windows, one thread can wait for 512 sockets at most.
CONNECTIONS = 500
CONNECTIONS_PER_ADDRESS = 200
HEADER_BYTES = 32 * 1024
# A connection that sends nothing for this long, between requests or within one, is closed.
SILENT_S = 30
# A refused body up to this size is read to its end, or its sender would never hear the reason.
REFUSED_BODY_BYTES = 33 * 1024 * 1024

# Far more than a home network has, and a bound on memory where addresses are made up.
REMEMBERED_CALLERS = 4096


@dataclass(frozen=True)
class Rate:
    burst: int
    per_s: float


# A first load with a whole deck's pictures is some 200 requests.
REQUESTS = Rate(burst=600, per_s=100)
# Each command waits for the match loop and the SD card. Four children hammering keys stay below this.
COMMANDS = Rate(burst=200, per_s=30)
FRAMES = Rate(burst=60, per_s=30)
# Each change of camera starts a process.
CAMERA_CHOICES = Rate(burst=20, per_s=0.5)
WRONG_CODES = Rate(burst=5, per_s=1 / 12)
# Slower than asks expire, so that nobody can lie in wait for a knock all evening.
ASKS = Rate(burst=4, per_s=1 / 300)


class Allowance:
    """A token bucket for each caller."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = rate
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, caller: str) -> bool:
        with self._lock:
            tokens = self._tokens(caller)
            self._keep(caller, tokens - 1 if tokens >= 1 else tokens)
            return tokens >= 1

    def give_back(self, caller: str) -> None:
        with self._lock:
            self._keep(caller, self._tokens(caller) + 1)

    def _tokens(self, caller: str) -> float:
        tokens, then_s = self._buckets.pop(caller, (self._rate.burst, self._clock()))
        return min(self._rate.burst, tokens + (self._clock() - then_s) * self._rate.per_s)

    def _keep(self, caller: str, tokens: float) -> None:
        self._buckets[caller] = (tokens, self._clock())
        if len(self._buckets) > REMEMBERED_CALLERS:
            self._buckets.popitem(last=False)
