"""Who fans their fields, and who stacks them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from companion.games.bohnanza.places import Place
from companion.games.bohnanza.watching.gist import SAME_SLOT, SLOTS
from companion.table.evidence import Placed, Presence


class Fans:
    def __init__(self) -> None:
        self._fanned: dict[int, set[str]] = defaultdict(set)
        self._stacked: dict[int, set[str]] = defaultdict(set)

    @property
    def ever_seen(self) -> bool:
        return any(self._fanned.values())

    @property
    def stackers(self) -> frozenset[int]:
        return frozenset(seat for seat in self._stacked if not self._fans(seat))

    def note(self, seat: int, field: Sequence[Placed]) -> None:
        there = [placed for placed in field if placed.presence is Presence.THERE]
        self._fanned[seat].update(placed.face.piece for placed in there[1:])

    def was_replaced(self, seat: int, card: str, *, harvested: bool) -> bool:
        """Another card lies where this one lay. Whether this one has gone, or is stacked beneath it."""
        if harvested and self._fans(seat, but=card):
            self._stacked[seat].discard(card)
            return True
        self._stacked[seat].add(card)
        return False

    def piled(self, lying: Mapping[Place, Sequence[Placed]]) -> dict[str, int]:
        """The cards on fields that may have hidden another as they came, and when that was."""
        stackers = self.stackers
        return {
            placed.face.piece: placed.since_ns
            for place, cards in lying.items()
            if place.kind == "field"
            for index, placed in enumerate(cards)
            if place.seat in stackers
            or placed.slot > SLOTS[place.zone] - 1.5
            or (index and abs(placed.slot - cards[index - 1].slot) < SAME_SLOT)
        }

    def _fans(self, seat: int, but: str = "") -> bool:
        """Whether this player mostly fans their fields; until they have shown it, whether the others do."""
        fanned, stacked = self._fanned[seat], self._stacked[seat] - {but}
        if fanned or stacked:
            return len(fanned) >= len(stacked)
        return sum(map(len, self._fanned.values())) >= sum(
            len(cards - {but}) for cards in self._stacked.values()
        )
