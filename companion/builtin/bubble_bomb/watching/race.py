"""Puts presses in order: who was first, who tied, and by how much."""

from collections.abc import Iterable, Sequence

from companion.builtin.bubble_bomb.watching.judge import Hearing
from companion.log.entries import Player, Runner
from companion.referee.referee import Press
from companion.table.evidence import MS, SECOND

# Presses on different pins can be delivered out of order by this much.
GATHER_NS = 30 * MS
# A phone's press comes over the Wi-Fi.
GATHER_LOOSE_NS = 120 * MS
# A press this soon after another belongs in the same photo finish.
PHOTO_FINISH_NS = SECOND


class Race:
    def __init__(self, players: Sequence[Player]) -> None:
        self.waiting: list[Hearing] = []
        self._recent: list[Press] = []
        self.change_players(players)

    def change_players(self, players: Sequence[Player]) -> None:
        self._head_starts_ns = [player.head_start_ms * MS for player in players]

    def enter(self, hearing: Hearing) -> None:
        self.waiting.append(hearing)
        self.waiting.sort(key=lambda waiting: self._time_ns(waiting.press))

    def remember(self, press: Press) -> bool:
        """Put a press in the photo finish, unless its seat is in it already."""
        self._recent = [other for other in self._recent if press.at_ns - other.at_ns < 3 * PHOTO_FINISH_NS]
        if any(other.seat == press.seat for other in self._around(press)):
            return False
        self._recent.append(press)
        return True

    def leaders(self, now_ns: int | None) -> list[Hearing]:
        """The first press and those tied with it, once no other can overtake it. With no time, none can."""
        if not self.waiting:
            return []
        first = self.waiting[0].press
        gather_ns = first.tie_ns + (GATHER_NS if first.exact else GATHER_LOOSE_NS)
        if now_ns is not None and now_ns < self._time_ns(first) + max(self._head_starts_ns) + gather_ns:
            return []
        tied: dict[int, Hearing] = {}
        for hearing in self.waiting:
            press = hearing.press
            if self._time_ns(press) - self._time_ns(first) <= max(press.tie_ns, first.tie_ns):
                tied.setdefault(press.seat, hearing)
        return list(tied.values())

    def take_runners_up(self, winner: Press) -> list[Hearing]:
        beaten = [late for late in self.waiting if late.press.at_ns - winner.at_ns < PHOTO_FINISH_NS]
        self.waiting = [hearing for hearing in self.waiting if hearing not in beaten]
        return beaten

    def photo_finish(self, press: Press) -> tuple[Runner, ...]:
        presses = sorted(self._around(press), key=self._time_ns)
        return tuple(
            Runner(other.seat, round((self._time_ns(other) - self._time_ns(presses[0])) / MS, 3), other.exact)
            for other in presses
        )

    def _around(self, press: Press) -> Iterable[Press]:
        return (other for other in self._recent if abs(other.at_ns - press.at_ns) < PHOTO_FINISH_NS)

    def _time_ns(self, press: Press) -> int:
        return press.at_ns - self._head_starts_ns[press.seat - 1]
