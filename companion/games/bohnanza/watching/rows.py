"""When a row's order can be trusted."""

import math
from collections.abc import Sequence
from itertools import count

from companion.games.bohnanza.places import Place
from companion.games.bohnanza.watching.gist import SAME_SLOT, SLOTS, Stay
from companion.table.evidence import SECOND, Placed, ZoneEvidence

# Cards that reach a row this close together are one draw.
ONE_DRAW_NS = 6 * SECOND


class RowOrder:
    def __init__(self) -> None:
        self.arrivals: dict[str, tuple[int, int]] = {}
        self._overflowed: dict[Stay, float] = {}
        self._count = count()

    def note(self, row: ZoneEvidence, placed: Placed, *, drawn: bool) -> None:
        """A card has come to a row, or come back."""
        if drawn:
            self.arrivals[placed.face.piece] = placed.since_ns, next(self._count)
        if _is_full(row, placed) and not _goes_on(row, placed):
            self._overflowed[placed.face.piece, placed.since_ns] = placed.slot

    def doubts(
        self, lying: dict[Place, Sequence[Placed]], held: dict[str, Place]
    ) -> tuple[frozenset[str], frozenset[str]]:
        unordered, excused = set(), set()
        for row in (place for place in lying if place.kind == "row"):
            drawn = [placed.since_ns for placed in lying[row] if held.get(placed.face.piece) != row]
            for placed in lying[row]:
                card = placed.face.piece
                first_slot = self._overflowed.get((card, placed.since_ns))
                if first_slot is not None and abs(first_slot - placed.slot) < SAME_SLOT:
                    unordered.add(card)
                elif first_slot is not None:
                    self._overflowed[card, placed.since_ns] = math.inf
                if first_slot is not None or (
                    drawn and min(drawn) - self.arrivals.get(card, (0,))[0] < ONE_DRAW_NS
                ):
                    excused.add(card)
        return frozenset(unordered), frozenset(excused)


def _is_full(row: ZoneEvidence, newcomer: Placed) -> bool:
    """Whether the row had no room at its end when this card came."""
    slots = SLOTS[row.name]
    others = [placed for placed in row.pieces if placed is not newcomer]
    return len(others) >= slots or any(placed.slot > slots - 1.5 for placed in others)


def _goes_on(row: ZoneEvidence, newcomer: Placed) -> bool:
    """Whether it lies by itself, to the right of every card from an earlier draw."""
    return all(
        newcomer.slot - other.slot >= SAME_SLOT
        or (newcomer.since_ns - other.since_ns < ONE_DRAW_NS and other.slot - newcomer.slot >= SAME_SLOT)
        for other in row.pieces
        if other is not newcomer
    )
