"""Notices a chip that went from one player to another without a trip through the centre."""

from companion.builtin.bubble_bomb.rules.bombs import fit_bubble_bomb, fitting, name_of
from companion.builtin.bubble_bomb.rules.pieces import BOMBS, HAND
from companion.games.display import Prompt
from companion.games.game import Setup
from companion.table.evidence import MS, Evidence
from companion.wording import say

# Nobody swaps a chip into the centre, and somebody else out again, quicker than this.
QUICKEST_TRIP_NS = 1200 * MS
# The chip that is given for a Banzai may arrive this long before the one that is taken.
BANZAI_SWAP_NS = 3000 * MS

_TILES = frozenset(bomb.id for bomb in BOMBS)


class Strays:
    def __init__(self, setup: Setup) -> None:
        self._seats = {f"seat{seat}.chips": seat for seat in setup.people}
        self._last_with: dict[str, tuple[int, int]] = {}
        """For each chip that a player had last: the seat, and when it was last read there."""
        self._allows_banzai = bool(setup.options.get("banzai"))
        self._maybe_banzai: list[tuple[int, tuple[int, int], Prompt]] = []
        """Until when, which two seats, and what to say if neither has a match by then."""

    def observe(self, evidence: Evidence) -> list[Prompt]:
        notices = []
        centre = evidence.zones["centre"]
        for piece, read in evidence.glimpses.items():
            seat = self._seats.get(read.zone or "")
            if seat is None:
                if read.at_rest or read.zone == "centre":
                    self._last_with.pop(piece, None)
                continue
            if not read.at_rest:
                continue
            from_seat, left_ns = self._last_with.get(piece, (seat, 0))
            self._last_with[piece] = seat, evidence.at_ns
            no_trip = centre.changed_ns < left_ns or evidence.at_ns - left_ns < QUICKEST_TRIP_NS
            if from_seat != seat and no_trip:
                key = "bubble-bomb.stray-no-banzai" if self._allows_banzai else "bubble-bomb.stray"
                text = say(key, chip=name_of(read.face.id), from_seat=from_seat, seat=seat)
                notice = Prompt("notice", "stray-chip", text, seat)
                if self._allows_banzai:
                    self._maybe_banzai.append((evidence.at_ns + BANZAI_SWAP_NS, (from_seat, seat), notice))
                else:
                    notices.append(notice)
        return notices + self._no_banzai(evidence)

    def _no_banzai(self, evidence: Evidence) -> list[Prompt]:
        """A Banzai gives one of the two players a match."""
        waiting = [swap for swap in self._maybe_banzai if not any(_has_match(evidence, at) for at in swap[1])]
        self._maybe_banzai = [swap for swap in waiting if swap[0] > evidence.at_ns]
        return [notice for until_ns, _, notice in waiting if until_ns <= evidence.at_ns]


def _has_match(evidence: Evidence, seat: int) -> bool:
    chips = [placed.face.id for placed in evidence.zones[f"seat{seat}.chips"].pieces]
    bombs = (placed.face.id for placed in evidence.zones["bombs"].pieces if placed.face.piece in _TILES)
    return len(chips) == HAND and bool(fit_bubble_bomb(chips) or fitting(chips, bombs))
