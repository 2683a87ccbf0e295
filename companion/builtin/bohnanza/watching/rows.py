"""The order of each row, as far as the camera has seen it for itself."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import combinations

from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.table.evidence import SECOND, Placed, Presence
from companion.table.history import Clue, History

# Crooked cards whose slots differ by less than this may be either way round.
CLEAR_SLOTS = 0.55
# Longer than a wrong card lies before it is put back, and shorter than its way through a reshuffle.
AWAY_NS = 15 * SECOND
# An order that has lasted this long, while play went on, is the row's own whatever came before.
LASTING_NS = 20 * SECOND
# A row that is pushed together has come to rest within this time.
SETTLED_NS = 3 * SECOND
MOST_SHIFTS = 20

Pair = tuple[str, str]


@dataclass
class _Order:
    """One card lay clearly before another."""

    trusted_ns: float
    """From then on, turning it round is a foul. Until then it may itself be one, and be put right."""
    seen_ns: int


@dataclass
class _Row:
    orders: dict[Pair, _Order] = field(default_factory=dict)
    in_view: list[Pair] = field(default_factory=list)
    swapped: list[Pair] = field(default_factory=list)
    swapped_ns: float = math.inf
    calm_ns: int = 0
    """An order that is first seen before then may belong to the latest swap."""
    slots: dict[str, float] = field(default_factory=dict)
    away_ns: dict[str, int] = field(default_factory=dict)
    shifts: deque[tuple[str, int]] = field(default_factory=lambda: deque(maxlen=MOST_SHIFTS))
    """The cards that were lately found in a new place, and when."""
    evidence: object = None

    def moved(self, lying: list[Placed]) -> list[str]:
        slots = ((placed.face.piece, placed.slot) for placed in lying)
        return [card for card, slot in slots if abs(slot - self.slots.get(card, slot)) > CLEAR_SLOTS]


class Rows:
    """Remembers the pairs of cards that lay clearly one before the other."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._rows: dict[str, _Row] = defaultdict(_Row)
        self._played_ns = 0

    def follow(self, zone: str) -> None:
        row, evidence = self._rows[zone], self._history.evidence.zones[zone]
        now_ns = self._history.evidence.at_ns
        if now_ns - row.swapped_ns > LASTING_NS:
            self.accept(zone)
        if evidence is row.evidence or not evidence.settled:
            return
        lying = [placed for placed in self._history.lying(zone) if placed.presence is Presence.THERE]
        moved = row.moved(lying)
        if len(moved) == 1 and not row.swapped and self._history.may_be_held(moved[0], evidence.changed_ns):
            return
        row.evidence = evidence
        for pair in row.orders.keys() & row.in_view:
            row.orders[pair].seen_ns = now_ns
        played = (c.latest_ns for c in self._history.clues if c.kind == "came" and not c.zone.endswith("row"))
        self._played_ns = max(self._played_ns, max(played, default=0))
        self._forget_those_that_came_round(row, {placed.face.piece for placed in evidence.pieces})
        drawn, handled = self._note_places(zone, lying)
        row.in_view = [
            (a.face.piece, b.face.piece) for a, b in combinations(lying, 2) if b.slot - a.slot > CLEAR_SLOTS
        ]
        # Of a change that was made out of sight, nobody knows when, or whether it was allowed.
        row.swapped = [
            (a, b)
            for a, b in row.in_view
            if (old := row.orders.get((b, a))) and bean_of(a) != bean_of(b)
            if self._has_lasted(old) and (now_ns - old.seen_ns < LASTING_NS or (a, b) in row.swapped)
        ]
        row.swapped_ns = min(row.swapped_ns, now_ns) if row.swapped else math.inf
        if row.swapped:
            row.calm_ns = now_ns + LASTING_NS
            return
        pairs = ((b.face.piece, a.face.piece) for a, b in combinations(lying, 2))
        turned = [pair for pair in pairs if row.orders.pop(pair, None)]
        trusted_ns = now_ns + LASTING_NS if turned or handled else row.calm_ns
        for pair in row.in_view:
            row.orders.setdefault(pair, _Order(0 if drawn.issuperset(pair) else trusted_ns, now_ns))

    def swapped(self, zone: str) -> list[Pair]:
        """The pairs that now lie the other way round."""
        return self._rows[zone].swapped

    def precedes(self, zone: str, card: str, other: str) -> bool:
        return (card, other) in self._rows[zone].orders

    def was_shifted(self, clue: Clue) -> bool:
        """Whether its row was pushed together just then, which leaves some tags hidden."""
        return any(
            card != clue.piece and clue.earliest_ns <= at_ns <= clue.latest_ns + SETTLED_NS
            for card, at_ns in self._rows[clue.zone].shifts
        )

    def accept(self, zone: str) -> None:
        """The order in which the row now lies stands, and putting it back is no new foul."""
        row, now_ns = self._rows[zone], self._history.evidence.at_ns
        row.orders = {
            pair: _Order(math.inf if pair in row.swapped else now_ns, now_ns) for pair in row.in_view
        }
        row.swapped, row.swapped_ns, row.evidence = [], math.inf, None

    def _has_lasted(self, order: _Order) -> bool:
        """A pause settles nothing: a card must have been played since the row came to lie so."""
        return order.trusted_ns <= min(order.seen_ns, self._played_ns + LASTING_NS)

    def _forget_those_that_came_round(self, row: _Row, lying: set[str]) -> None:
        """A card that is back after long takes a new place. Until then, hindsight needs its old one."""
        now_ns = self._history.evidence.at_ns
        for card in list(row.slots):
            if card not in lying:
                row.away_ns.setdefault(card, now_ns)
            elif now_ns - row.away_ns.pop(card, now_ns) > AWAY_NS:
                row.orders = {pair: order for pair, order in row.orders.items() if card not in pair}
                del row.slots[card]

    def _note_places(self, zone: str, lying: list[Placed]) -> tuple[set[str], bool]:
        """Gives the new cards that lie where they came, at the row's end, and whether more has happened."""
        row, history = self._rows[zone], self._history
        slots = {placed.face.piece: placed.slot for placed in lying}
        new, moved = slots.keys() - row.slots, row.moved(lying)
        last = max((slots[card] for card in slots.keys() - new), default=-math.inf)
        came = {c.piece: c for c in history.clues if (c.kind, c.zone) == ("came", zone)} if new else {}
        taken = (c.latest_ns for c in history.clues if (c.kind, c.zone) == ("left", zone))
        shifted_ns = max((*(at_ns for _, at_ns in row.shifts), *(taken if new else ())), default=0)
        # One that showed while the same hand moved or took others may have lain under them.
        astray = {
            card
            for card in new & came.keys()
            if abs(came[card].slot - slots[card]) > CLEAR_SLOTS or came[card].earliest_ns < shifted_ns
        }
        drawn = {card for card in new - astray if slots[card] > last}
        row.slots |= {card: slots[card] for card in (*new, *moved)}
        row.shifts.extend((card, history.evidence.at_ns) for card in moved)
        return drawn, bool(moved) or drawn != new
