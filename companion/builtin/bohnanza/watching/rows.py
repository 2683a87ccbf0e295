"""The order of each row, as far as the camera has seen it for itself."""

import math
from collections import deque
from itertools import combinations, product

from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.table.evidence import SECOND, Placed, Presence
from companion.table.history import Clue, History

# Crooked cards whose slots differ by less than this may be either way round.
CLEAR_SLOTS = 0.55
# Longer than a wrong card lies before it is put back, and shorter than its way through a reshuffle.
AWAY_NS = 15 * SECOND
# A row that stays in its new order for this long keeps it.
REORDERED_NS = 20 * SECOND
# A row that is pushed together has come to rest within this time.
SETTLED_NS = 3 * SECOND
MOST_SHIFTS = 20


class Rows:
    """Remembers the pairs of cards that lay clearly one before the other. The first sight counts."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._pairs: dict[str, set[tuple[str, str]]] = {}
        self._away_ns: dict[tuple[str, str], int] = {}
        self._slots: dict[tuple[str, str], tuple[float, float]] = {}
        """By row and card: where it lay before it was last moved, and since."""
        self._came_alone_ns: dict[tuple[str, str], int] = {}
        """By row and card: when it first showed there, unless others came with it, as in a draw."""
        self._unsure: set[frozenset[str]] = set()
        """Pairs that may lie either way round, since the order that is known may itself be a foul."""
        self._swapped_ns: dict[str, int] = {}
        self._shifts: dict[str, deque[tuple[str, int]]] = {}
        """By row: the cards that were lately found in a new place, and when."""
        self._seen: dict[str, object] = {}
        self.swapped: dict[str, list[tuple[str, str]]] = {}
        """For each row, the pairs that now lie the other way round."""

    def follow(self, zone: str) -> None:
        row = self._history.evidence.zones[zone]
        if self._history.evidence.at_ns - self._swapped_ns.get(zone, math.inf) > REORDERED_NS:
            self.accept(zone)
        if row is self._seen.get(zone) or not row.settled:
            return
        self._seen[zone] = row
        lying = [placed for placed in self._history.lying(zone) if placed.presence is Presence.THERE]
        pairs = [
            (a.face.piece, b.face.piece) for a, b in combinations(lying, 2) if b.slot - a.slot > CLEAR_SLOTS
        ]
        self._forget_those_that_came_round(zone, {placed.face.piece for placed in row.pieces})
        self._note_places(zone, {placed.face.piece: placed.slot for placed in lying})
        known = self._pairs.setdefault(zone, set())
        self._doubt_first_sights(zone, lying, [(a, b) for a, b in pairs if not {(a, b), (b, a)} & known])
        turned = [(a, b) for a, b in pairs if (b, a) in known and {a, b} not in self._unsure]
        swapped = [(a, b) for a, b in turned if bean_of(a) != bean_of(b)]
        self.swapped[zone] = swapped
        if swapped:
            self._swapped_ns.setdefault(zone, self._history.evidence.at_ns)
        else:
            self._swapped_ns.pop(zone, None)
        for a, b in () if swapped else pairs:
            known.discard((b, a))
            known.add((a, b))

    def precedes(self, zone: str, card: str, other: str) -> bool:
        return (card, other) in self._pairs.get(zone, ())

    def was_shifted(self, clue: Clue) -> bool:
        """Whether its row was pushed together just then, which leaves some tags hidden."""
        shifts = self._shifts.get(clue.zone, ())
        return any(
            card != clue.piece and clue.earliest_ns <= at_ns <= clue.latest_ns + SETTLED_NS
            for card, at_ns in shifts
        )

    def accept(self, zone: str) -> None:
        """The order in which the row now lies stands."""
        self._unsure.update(map(frozenset, self.swapped.pop(zone, ())))
        self._pairs[zone], self._seen[zone] = set(), None
        self._swapped_ns.pop(zone, None)

    def _forget_those_that_came_round(self, zone: str, lying: set[str]) -> None:
        """A card that is back after long takes a new place. Until then, hindsight needs its old one."""
        now_ns, pairs = self._history.evidence.at_ns, self._pairs.get(zone, set())
        for card in {card for pair in pairs for card in pair}:
            if card not in lying:
                self._away_ns.setdefault((zone, card), now_ns)
            elif now_ns - self._away_ns.pop((zone, card), now_ns) > AWAY_NS:
                pairs -= {pair for pair in pairs if card in pair}
                self._slots.pop((zone, card), None)

    def _doubt_first_sights(self, zone: str, lying: list[Placed], pairs: list[tuple[str, str]]) -> None:
        """One card had just been carried past the other's place, and not to make room for a draw."""
        cards = {placed.face.piece: placed for placed in lying}
        for first, second in pairs:
            a, b = cards[first], cards[second]
            surfaced = any(other.slot > b.slot and other.since_ns < b.since_ns - SECOND for other in lying)
            moved_left = b.slot < self._slots[zone, first][0] < math.inf
            if (moved_left and surfaced) or self._slots[zone, second][0] < a.slot:
                self._unsure.add(frozenset((first, second)))

    def _note_places(self, zone: str, slots: dict[str, float]) -> None:
        new = [card for card in slots if (zone, card) not in self._slots]
        now_ns, known = self._history.evidence.at_ns, self._pairs.get(zone, set())
        self._came_alone_ns |= {(zone, card): now_ns for card in new if len(new) == 1}
        moved = []
        for card, slot in slots.items():
            _, last = self._slots.setdefault((zone, card), (math.inf, slot))
            if abs(slot - last) > CLEAR_SLOTS:
                self._slots[zone, card] = last, slot
                shifts = self._shifts.setdefault(zone, deque(maxlen=MOST_SHIFTS))
                shifts.append((card, now_ns))
                moved.append(card)
        if len(moved) == 1 and now_ns - self._came_alone_ns.get((zone, moved[0]), -math.inf) < SETTLED_NS:
            # It was still in the hand that brought it, so where it first showed says nothing.
            self._unsure.update(frozenset(pair) for pair in known if moved[0] in pair)
        for card, other in product(new, slots):
            if abs(slots[card] - self._slots[zone, other][0]) < CLEAR_SLOTS:
                self._unsure.add(frozenset((card, other)))
