"""How a table fans its fields. Where it does so evenly, a wide gap shows a card whose tag is hidden."""

from collections.abc import Iterable
from statistics import median

from companion.table.history import History

# The step is taken from this many cards at least.
FEWEST_STEPS = 4
# Cards that lie closer than this are stacked, and leave no gaps.
STACKED_SLOTS = 0.3
# A gap has room for a card if it is wider than usual by this share of a step, and by so many deviations.
WIDER, DEVIATIONS = 0.6, 2.5
# One that is within this share of a step of the usual has none.
EVEN = 0.45
# Nobody lays cards more evenly than this, and a field's first has no neighbour to go by.
LEAST_DEVIATION_SLOTS, LEAST_FIRST_DEVIATION_SLOTS = 0.08, 0.2
# A card is under three slots long. One this far beyond a field's others does not lie on that field.
APART_SLOTS = 4.5
# Turns a median deviation into a standard one.
_NORMAL = 1.48


class Fans:
    def __init__(self, history: History) -> None:
        self._history = history
        self._gaps: dict[tuple[str, str], float] = {}
        """By field and card: how many slots lay between it and the card beneath."""
        self._firsts: dict[tuple[str, str], float] = {}
        """The slots of those that had none beneath."""
        self._since_ns: dict[tuple[str, str], int] = {}
        self._seen: dict[str, object] = {}

    def follow(self, zone: str) -> None:
        field = self._history.evidence.zones.get(zone)
        if field is self._seen.get(zone):
            return
        self._seen[zone], beneath = field, None
        for placed in self._history.lying(zone):
            key = zone, placed.face.piece
            if self._since_ns.get(key) != placed.since_ns:
                self._since_ns[key] = placed.since_ns
                self._gaps.pop(key, None)
                self._firsts[key] = placed.slot
            if beneath is not None:
                self._firsts.pop(key, None)
            gaps = self._firsts if key in self._firsts else self._gaps
            gap = placed.slot - (beneath or 0.0)
            old = gaps.setdefault(key, gap)
            gaps[key] = min(gap, old)
            # It was first read before the hand had slid it into its place.
            for clue in self._history.clues.about(key[1], "came") if gap < old - STACKED_SLOTS else ():
                self._history.clues.reconsider_from(clue)
            beneath = placed.slot

    def lies_apart(self, zone: str, card: str) -> bool:
        """Then it is rather held over the field's far end, or belongs to a neighbour."""
        return self._gaps.get((zone, card), 0.0) > APART_SLOTS

    def lie_evenly(self, zone: str, cards: Iterable[str]) -> bool:
        """Whether each was seen one step from the card beneath, so that no other can be among them."""
        if (step := self._step()) is None:
            return False
        keys = ((zone, card) for card in cards)
        extras = (
            self._firsts[key] if key in self._firsts else self._gaps.get(key, 0.0) - step for key in keys
        )
        return all(abs(extra) < EVEN * step for extra in extras)

    def has_room_beneath(self, zone: str, card: str) -> bool:
        gaps, key = self._gaps.values(), (zone, card)
        if (step := self._step()) is None:
            return False
        if key in self._firsts:
            extra = self._firsts[key]
            deviation = max(_NORMAL * median(map(abs, self._firsts.values())), LEAST_FIRST_DEVIATION_SLOTS)
        else:
            extra = self._gaps.get(key, step) - step
            deviation = max(_NORMAL * median(abs(gap - step) for gap in gaps), LEAST_DEVIATION_SLOTS)
        return max(WIDER * step, DEVIATIONS * deviation) < extra < (1 + WIDER) * step

    def _step(self) -> float | None:
        """In slots. None at a table that stacks its fields, or has hardly begun."""
        step = median(self._gaps.values()) if len(self._gaps) >= FEWEST_STEPS else 0.0
        return step if step >= STACKED_SLOTS else None
