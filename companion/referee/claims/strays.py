"""Notices a chip that went from one player to another without a trip through the centre."""

from companion.games.bubble_bomb.bombs import name_of
from companion.games.display import Prompt
from companion.games.game import Setup
from companion.table.evidence import MS, Evidence
from companion.wording import say

# Nobody swaps a chip into the centre, and somebody else out again, quicker than this.
QUICKEST_TRIP_NS = 1200 * MS


class Strays:
    def __init__(self, setup: Setup) -> None:
        self._seats = {f"seat{seat}.chips": seat for seat in setup.seats}
        self._last_with: dict[str, tuple[int, int]] = {}
        """For each chip that a player had last: the seat, and when it was last read there."""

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
                text = say("bubble-bomb.stray", chip=name_of(read.face.id), from_seat=from_seat, seat=seat)
                notices.append(Prompt("notice", "stray-chip", text, seat))
        return notices
