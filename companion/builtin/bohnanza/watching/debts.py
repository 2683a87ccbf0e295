"""What each clue costs a story that has not explained it."""

from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place, planted_on
from companion.builtin.bohnanza.rules.state import State, is_last_pass
from companion.builtin.bohnanza.rules.variant import Variant
from companion.builtin.bohnanza.watching.case import is_a_stop, is_nearly_out, place_named, whereabouts
from companion.builtin.bohnanza.watching.harvests import left_behind
from companion.builtin.bohnanza.watching.rows import Rows
from companion.builtin.bohnanza.watching.talers import (
    is_an_afterthought,
    surplus,
    was_paid,
)
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.watcher import Debt
from companion.table.evidence import SECOND
from companion.table.history import Clue, History

FREE = Debt(0.0, 0.0)
LAID = Debt(4.0, PRICES[Cost.UNEXPLAINED] + 1)
# A harvest's cards reach the discard pile just before or after they are missed on their field.
DISCARDED = Debt(1.5, 10.0)
# A card in the air may be in a hand for long, or under a white sleeve.
IN_THE_AIR, UNDER_ANOTHER = Debt(0.5, 4.0), Debt(0.1, 0.3)
# But nothing leaves a field except in a harvest, and what was turned up or traded has to be planted.
OFF_ITS_PLACE = Debt(0.5, 6.0)
TIDYING = Debt(0.7, 0.7)
# Few begin to tidy up this soon after the last card is planted, and many harvest.
HASTY_NS, HASTY = 4 * SECOND, Debt(0.5, PRICES[Cost.UNUSUAL])
# Talers are often late or piled, so one too few says little.
TALER_SHORT = 1.5
# After the end, so many Talers more than the score show that a harvest was missed.
MOST_MISSED = 2


class Debts:
    def __init__(self, variant: Variant, history: History, rows: Rows) -> None:
        self._variant, self._history, self._rows = variant, history, rows

    def of(self, state: State, clue: Clue) -> Debt | None:
        zone = place_named(clue.zone)
        if clue.kind == "backs":
            return self._of_backs(state, zone, clue)
        if bean_of(clue.piece) not in self._variant.beans:
            bought = any(p.face.shows.get("bought") for p in self._history.lying(clue.zone))
            due = clue.kind == "came" and bought and zone.seat and len(state.seat(zone.seat).fields) == 2
            return DISCARDED if due and not state.over else None
        place = whereabouts(state).get(clue.piece, DECK)
        if not state.dealt and zone.kind == "row":
            return FREE if clue.kind == "came" else None
        tidying = state.over and clue.latest_ns >= self.planted_ns(state)
        if place == DISCARD and clue.sure and not state.over and left_behind(self._history, state, clue):
            return OFF_ITS_PLACE
        if clue.kind != "came":
            if place != zone or zone == DISCARD:
                return None
            if tidying:
                return HASTY if self.is_hasty(state, clue) else None
            under = clue.kind == "covered" or (zone.field and self._lay_under_another(state, zone, clue))
            under = (under and not (zone.field and clue.sure)) or self._rows.was_shifted(clue)
            return UNDER_ANOTHER if under else IN_THE_AIR if zone.kind == "row" else OFF_ITS_PLACE
        if place == zone:
            return None
        if self.lingers(state, clue.piece, zone):
            return IN_THE_AIR
        if tidying:
            put_away = zone == DISCARD or (
                place.kind in ("field", "discard") and zone.kind not in ("field", "row")
            )
            growers = [place.seat] if place.field else _growers(state, bean_of(clue.piece))
            harvested = any(was_paid(self._history, seat, (clue,)) for seat in growers)
            return TIDYING if put_away and not harvested else DISCARDED
        if is_a_stop(place, zone):
            return FREE
        return DISCARDED if zone == DISCARD else LAID if clue.sure else IN_THE_AIR

    def is_hasty(self, state: State, clue: Clue) -> bool:
        """Whether a card that the last harvest counts on its field left there straight after the end."""
        field = place_named(clue.zone)
        taken = clue.kind == "left" and field.field and whereabouts(state).get(clue.piece) == field
        return bool(taken) and clue.earliest_ns - HASTY_NS < self.planted_ns(state) <= clue.latest_ns

    def _lay_under_another(self, state: State, field: Place, clue: Clue) -> bool:
        cards = planted_on(state, field)
        above = cards[cards.index(clue.piece) + 1 :]
        return bool(above) and self._history.came_ns(clue.zone).get(above[0], 0) <= clue.latest_ns

    def lingers(self, state: State, card: str, zone: Place) -> bool:
        """A run that was harvested by rule may lie on its field for a while yet, or stop on its way."""
        crops = [seat.crop for seat in state.seats] if zone == OFFER else []
        crops += [state.seat(zone.seat).crop] if zone.field else []
        return whereabouts(state).get(card) == DISCARD and any(
            crop and card in crop.cards and state.plantings - crop.plantings < (4 if zone.field else 1)
            for crop in crops
        )

    def _of_backs(self, state: State, zone: Place, clue: Clue) -> Debt | None:
        if state.over and zone == DECK:
            return DISCARDED if clue.count and not is_last_pass(self._variant, state) else None
        if state.over:
            return (
                DISCARDED if 0 < surplus(self._history, state, zone.seat, clue.count) <= MOST_MISSED else None
            )
        if zone == DECK:
            refilled = len(self._history.backs_log[clue.zone]) > 2 and self._may_shuffle(state)
            return FREE if not clue.count else IN_THE_AIR if refilled else None
        more = surplus(self._history, state, zone.seat, clue.count)
        if more > 0:
            return Debt(1.5, PRICES[Cost.UNEXPLAINED] - 1 + more)
        if is_an_afterthought(self._history, state, clue):
            return Debt(1.5, PRICES[Cost.FOUL] + PRICES[Cost.UNUSUAL])
        return Debt(0.3, TALER_SHORT) if more and clue.count else None

    def _may_shuffle(self, state: State) -> bool:
        return not is_last_pass(self._variant, state) and is_nearly_out(self._variant, state)

    def planted_ns(self, state: State) -> int:
        """When the story's latest card was planted."""
        came = (clue for clue in self._history.clues if clue.kind == "came" and "field" in clue.zone)
        planted = (c for c in came if whereabouts(state).get(c.piece, DECK).kind in ("field", "discard"))
        return max((clue.earliest_ns for clue in planted), default=0)


def _growers(state: State, bean: str) -> list[int]:
    """The seats in whose harvest such a bean can have gone, if it was planted and scooped up in one reach."""
    tops = ((seat, cards[-1:]) for seat, player in enumerate(state.seats, 1) for cards in player.fields)
    return [seat for seat, top in tops if bean in map(bean_of, top)]
