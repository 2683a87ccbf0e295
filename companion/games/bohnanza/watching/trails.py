"""Which field each card last lay on, so that a harvest can be told again after its cards have gone."""

from collections.abc import Iterable, Mapping, Sequence

from companion.games.bohnanza.places import Place, holdings
from companion.games.bohnanza.state import Cards, State
from companion.table.evidence import Placed

# A field's harvested cards are remembered for as long as their moves may be revised: some three turns.
TRAIL_PLANTINGS = 16


def lately_harvested(state: State) -> Cards:
    return state.pile.harvested[-TRAIL_PLANTINGS * 2 :]


class Trails:
    def __init__(self) -> None:
        self._fields: dict[str, tuple[Place, int, int]] = {}
        """The field, since when the card lay there, and the game's count of plantings when last seen."""
        self.lay_on: dict[str, str] = {}
        self._pass = 0

    @property
    def planted_ns(self) -> dict[str, int]:
        return {card: since_ns for card, (_, since_ns, _) in self._fields.items()}

    def follow_passes(self, state: State) -> None:
        """Where a card lay before it was shuffled in says nothing about its next harvest."""
        if state.pile.pass_number > self._pass:
            out = holdings(state).keys() | state.pile.harvested
            self._fields = {card: trail for card, trail in self._fields.items() if card in out}
        self._pass = state.pile.pass_number

    def note(self, field: Place, placed: Placed, plantings: int, beneath: str | None) -> None:
        """`beneath` is None if it cannot be told just now."""
        self._fields[placed.face.piece] = field, placed.since_ns, plantings
        if beneath is not None:
            self.lay_on[placed.face.piece] = beneath

    def forget(self, card: str) -> None:
        self._fields.pop(card, None)
        self.lay_on.pop(card, None)

    def orders(
        self, lying: Mapping[Place, Sequence[Placed]], gone: Iterable[str], plantings: int
    ) -> dict[Place, Cards]:
        """Each zone's cards, with those that are `gone` put back where they lay."""
        orders = {place: [(c.since_ns, c.face.piece) for c in cards] for place, cards in lying.items()}
        for card in gone:
            if card in self._fields:
                field, arrived_ns, seen_at = self._fields[card]
                if plantings - seen_at <= TRAIL_PLANTINGS:
                    order = orders[field]
                    later = (index for index, (since_ns, _) in enumerate(order) if since_ns > arrived_ns)
                    order.insert(next(later, len(order)), (arrived_ns, card))
        return {place: tuple(card for _, card in order) for place, order in orders.items()}
