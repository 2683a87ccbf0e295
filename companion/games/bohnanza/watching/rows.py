"""The order of each row, as far as the camera has seen it for itself."""

from itertools import combinations

from companion.games.bohnanza.rules.pieces import bean_of
from companion.table.evidence import SECOND, Presence
from companion.table.history import History

# Crooked cards whose slots differ by less than this may be either way round.
CLEAR_SLOTS = 0.55
# Longer than a wrong card lies before it is put back, and shorter than its way through a reshuffle.
AWAY_NS = 15 * SECOND


class Rows:
    """Remembers the pairs of cards that lay clearly one before the other. The first sight counts."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._pairs: dict[str, set[tuple[str, str]]] = {}
        self._away_ns: dict[tuple[str, str], int] = {}
        self._seen: dict[str, object] = {}
        self.swapped: dict[str, tuple[str, str] | None] = {}
        """For each row, two cards that now lie the other way round."""

    def follow(self, zone: str) -> None:
        row = self._history.evidence.zones[zone]
        if row is self._seen.get(zone) or not row.settled:
            return
        self._seen[zone] = row
        lying = [placed for placed in self._history.lying(zone) if placed.presence is Presence.THERE]
        pairs = [
            (a.face.piece, b.face.piece) for a, b in combinations(lying, 2) if b.slot - a.slot > CLEAR_SLOTS
        ]
        self._forget_the_departed(zone, {placed.face.piece for placed in row.pieces})
        known = self._pairs.setdefault(zone, set())
        swapped = [(a, b) for a, b in pairs if (b, a) in known and bean_of(a) != bean_of(b)]
        self.swapped[zone] = swapped[0] if swapped else None
        for a, b in () if swapped else pairs:
            known.discard((b, a))
            known.add((a, b))

    def precedes(self, zone: str, card: str, other: str) -> bool:
        return (card, other) in self._pairs.get(zone, ())

    def accept(self, zone: str) -> None:
        """The order in which the row now lies stands."""
        self._pairs[zone], self._seen[zone] = set(), None
        self.swapped.pop(zone, None)

    def _forget_the_departed(self, zone: str, lying: set[str]) -> None:
        """A card that has been away for long may come round again, to another place in the row."""
        now_ns, pairs = self._history.evidence.at_ns, self._pairs.get(zone, set())
        for card in {card for pair in pairs for card in pair}:
            if now_ns - self._away_ns.setdefault((zone, card), now_ns) > AWAY_NS:
                pairs -= {pair for pair in pairs if card in pair}
                del self._away_ns[zone, card]
            elif card in lying:
                del self._away_ns[zone, card]
