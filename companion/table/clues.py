"""What has happened on the table, in order of time. Hindsight may sort a clue in, or take one out."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

from companion.table.evidence import SECOND
from companion.table.pieces import BACK

# After this long with no clue, nobody is in the middle of a move.
PAUSE_NS = 8 * SECOND
# A piece that is away for longer than this, between two zones, has been somewhere else meanwhile.
CARRIED_NS = 8 * SECOND

Kind = Literal["came", "left", "hidden", "covered", "backs", "nudged", "shown", "pause"]


@dataclass(frozen=True, eq=False, slots=True)
class Clue:
    """A piece `came` to rest in a zone, `left` it, has been `hidden` there for a while, or was `covered`
    by another. The number of `backs` in a zone changed, or one was `nudged`. A card was `shown` in a hand.
    There was a `pause`."""

    kind: Kind
    piece: str
    zone: str
    earliest_ns: int
    latest_ns: int
    seats: frozenset[int] = frozenset()
    """Whose hand may have done it. Empty if no arm was seen."""
    sure: bool = True
    """False for a card that came in a hand and was covered before the hand left, and for one that has left
    only by the look of blank paper."""
    slot: float = 0.0
    count: int = 0

    def precedes(self, other: "Clue") -> bool:
        return self.latest_ns < other.earliest_ns

    def overlaps(self, other: "Clue") -> bool:
        return not (self.precedes(other) or other.precedes(self))

    def may_share_an_arm(self, other: "Clue") -> bool:
        return not (self.seats and other.seats) or bool(self.seats & other.seats)


class Clues(list[Clue]):
    """A list that remembers from where on it has changed, so that its reader can go back to there."""

    unchanged = 0
    """How many of the first clues are as they were. The reader sets it again."""

    def sort_in(self, clue: Clue) -> None:
        index = bisect_right(self, clue.earliest_ns, key=lambda other: other.earliest_ns)
        # One piece's clues stay in the order in which they were seen.
        own = (after for after in range(len(self), index, -1) if self[after - 1].piece == clue.piece)
        index = index if clue.piece == BACK else next(own, index)
        self.insert(index, clue)
        self.reconsider_from(clue)

    def take_out(self, *clues: Clue | None) -> None:
        for clue in clues:
            if clue is not None and clue in self:
                self.reconsider_from(clue)
                self.remove(clue)

    def reconsider_from(self, clue: Clue) -> None:
        self.unchanged = min(self.unchanged, self.index(clue))

    def about(self, piece: str, *kinds: Kind) -> list[Clue]:
        return [clue for clue in self if clue.piece == piece and clue.kind in kinds]
