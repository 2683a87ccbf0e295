"""Whose final score is in doubt, and the count under the camera that settles it."""

from collections.abc import Iterable, Iterator
from typing import Generic

from companion.games.game import Move, State
from companion.referee.turns.watcher import Watcher
from companion.table.evidence import SECOND

# A score is in doubt if a story with another came this near.
NEAR = 1.6
# After some guesses every score is, unless the table confirms it. After many, not even that is trusted.
SOME_GUESSES, MANY_GUESSES = 3, 6
# A count under the camera must hold for this long: people spread their cards a few at a time.
COUNTED_NS = 4 * SECOND


class LastCount(Generic[State, Move]):
    def __init__(self, watcher: Watcher[State, Move], seats: Iterable[int]) -> None:
        self._watcher, self._seats = watcher, tuple(seats)
        self.doubted: set[int] = set()
        self.waiting: list[int] | None = None
        """From the end of the game on: the seats whose score is yet to be confirmed."""
        self._over_ns = 0
        self._counts: dict[int, tuple[int | None, int]] = {}

    def play_goes_on(self, state: State) -> None:
        self.waiting = None
        self.doubted = {seat for seat in self.doubted if not self._watcher.confirms(state, seat)}

    def begin(self, state: State, guesses: int, over_ns: int) -> None:
        self._over_ns = over_ns
        blind = guesses >= SOME_GUESSES or not self._watcher.sees_every_point()
        self.waiting = [
            seat
            for seat in self._seats
            if guesses >= MANY_GUESSES
            or ((blind or seat in self.doubted) and not self._watcher.confirms(state, seat))
        ]

    def confirm(self) -> None:
        """People have said that the scores are right as they stand."""
        self.waiting, self.doubted = [], set()

    def counted(self, state: State, now_ns: int) -> Iterator[tuple[int, int]]:
        """The seats whose spread-out score has now held still for long enough, each with its count."""
        for seat in (waiting := self.waiting or [])[:]:
            count = self._watcher.spread_out(state, seat, self._over_ns)
            if self._counts.setdefault(seat, (count, now_ns))[0] != count:
                self._counts[seat] = count, now_ns
            elif count is not None and now_ns - self._counts[seat][1] >= COUNTED_NS:
                waiting.remove(seat)
                yield seat, count
