"""A card entered by hand is just "a 7", and the log picks an id. The copy on the table then goes by it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from companion.games.quanto.cards import is_unseen, look_of
from companion.games.quanto.state import State
from companion.table.evidence import Evidence, Placed, ZoneEvidence


class Twins:
    def __init__(self, cards: Sequence[str]) -> None:
        self._cards = cards
        self._ids: dict[str, str] = {}
        """Printed id to the id in the log, where they differ."""
        self._known: frozenset[str] | None = None
        self._seen: set[str] = set()
        self._elsewhere: set[str] = set()
        """Entered by hand and not found on the table, so their printed copies may still be in play."""

    def pair_up(self, evidence: Evidence, state: State, glimpsed: Iterable[str]) -> list[tuple[str, str]]:
        """Find the cards that the log got by hand. Returns the pairs of ids that have changed places."""
        known = state.known
        swaps: list[tuple[str, str]] = []
        lying = [
            (zone.name, self._ids.get(placed.face.piece, placed.face.piece))
            for zone in evidence.zones.values()
            for placed in zone.pieces
            if not placed.held
        ]
        self._seen.update(card for _, card in lying if card not in self._elsewhere)
        # After a restart, only the face-up cards can be looked for.
        entered = frozenset(state.face_up) if self._known is None else known - self._known
        self._known = known
        if entered - self._seen:
            self._seen.update(entered.intersection(glimpsed))
        for card in sorted(card for card in entered - self._seen if not is_unseen(card)):
            spare = (other for _, other in lying if other not in known and look_of(other) == look_of(card))
            twin = next((other for other in spare if all(other not in swap for swap in swaps)), None)
            if twin is None:
                self._elsewhere.add(card)
            else:
                swaps.append(self._swap(card, twin))
        for zone, card in lying:
            if card in self._elsewhere and card not in state.face_up and not zone.endswith("score"):
                self._elsewhere.discard(card)
                swaps += [self._swap(card, twin) for twin in list(self._never_seen(card, known))[:1]]
        return swaps

    def renamed(self, evidence: Evidence) -> Evidence:
        if not self._ids:
            return evidence
        return replace(evidence, zones={name: self._zone(zone) for name, zone in evidence.zones.items()})

    def _never_seen(self, card: str, known: frozenset[str]) -> Iterator[str]:
        same = (other for other in self._cards if look_of(other) == look_of(card))
        return (other for other in same if other not in known and other not in self._seen)

    def _swap(self, one: str, other: str) -> tuple[str, str]:
        exchange = {one: other, other: one}
        ids = {card: self._ids.get(card, card) for card in self._cards}
        self._ids = {card: new for card, old in ids.items() if (new := exchange.get(old, old)) != card}
        self._seen = {exchange.get(card, card) for card in self._seen}
        return one, other

    def _zone(self, zone: ZoneEvidence) -> ZoneEvidence:
        if not any(placed.face.piece in self._ids for placed in zone.pieces):
            return zone
        return replace(zone, pieces=tuple(map(self._placed, zone.pieces)))

    def _placed(self, placed: Placed) -> Placed:
        card = self._ids.get(placed.face.piece)
        return placed if card is None else placed._replace(face=replace(placed.face, id=card, piece=card))
