"""The computer's hidden hands: what they hold, and how people are asked for what is missing."""

from collections.abc import Callable
from typing import Any, NamedTuple

from companion.games.coach import Coach
from companion.games.display import Form, Picks, Prompt
from companion.log.ledger import Ledger
from companion.match.seat.announced import SAYS
from companion.match.seat.open_hand import (
    TOLD,
    as_told,
    card_field,
    free_copies,
    is_just_told,
    lying_in,
    unplayed,
)
from companion.table.evidence import Evidence, ZoneEvidence
from companion.table.layout import Layout
from companion.table.pieces import BACK
from companion.wording import say

_ADD, _RETELL = "add-cards", "tell-cards"


class Held(NamedTuple):
    cards: tuple[str, ...] = ()
    missing: int = 0
    is_seen: bool = False
    """By the camera. Otherwise people told it."""
    can_do_without: bool = False
    """The camera may have miscounted, so it plays on if nobody brings the missing cards."""


class Hands:
    """Where there is `evidence`, it is that of a camera which sees the table now."""

    def __init__(
        self, coach: Coach[Any, Any], ledger: Ledger[Any, Any], layout: Callable[[], Layout]
    ) -> None:
        self._coach, self._ledger, self._layout = coach, ledger, layout
        self._seats = coach.setup.computer_seats if coach.game.hides_hands(coach.setup) else {}
        self._held: dict[int, tuple[int, ZoneEvidence | None, Held]] = {}

    @property
    def zones(self) -> dict[int, str]:
        """By seat: where its hand lies face up."""
        return {seat: zone for seat in self._seats if (zone := self._coach.hand_zone(self._layout(), seat))}

    def of(self, seat: int, evidence: Evidence | None) -> Held:
        if seat not in self._seats:
            return Held()
        zone = evidence.zones.get(self.zones.get(seat, "")) if evidence else None
        logged, known = len(self._ledger.entries), self._held.get(seat)
        if known is None or known[0] != logged or known[1] is not zone:
            known = self._held[seat] = logged, zone, self._work_out(seat, zone)
        return known[2]

    def request(self, seat: int, evidence: Evidence | None) -> Prompt:
        held = self.of(seat, evidence)
        if held.is_seen:
            text = say(
                "computer.lay-hand", seat=seat, count=held.missing, place=self._coach.place(self.zones[seat])
            )
            actions = (self._form(_RETELL, seat, len(held.cards) + held.missing),)
        else:
            text = say("computer.tell-hand", seat=seat, count=held.missing)
            actions = (self._form(_ADD, seat, held.missing),)
        return Prompt("step", TOLD, text, seat, actions=actions, urgent=True, spoken=True)

    def retelling(self, seat: int | None, evidence: Evidence | None) -> tuple[Form, ...]:
        """The way to mend a hand that was told wrongly."""
        held = self.of(seat or 0, evidence)
        return (
            (self._form(_RETELL, seat, len(held.cards)),) if seat and held.cards and not held.is_seen else ()
        )

    def tell(self, action_id: str, picks: Picks) -> bool:
        """False if the action is none of these forms."""
        name, _, seat = action_id.partition(":")
        if name in (_ADD, _RETELL):
            kept = self.of(int(seat), None).cards if name == _ADD else ()
            cards = free_copies(self._coach, self._ledger.state, (*kept, *picks["cards"]))
            self._ledger.remember(TOLD, int(seat), pieces=cards)
        return name in (_ADD, _RETELL)

    def _form(self, name: str, seat: int, count: int) -> Form:
        field = card_field(self._coach, self._ledger.state, say("computer.which-cards"), count, count)
        title = say("computer.add-cards" if name == _ADD else "computer.tell-cards", seat=seat)
        return Form(f"{name}:{seat}", title, (field,), at_hand=name == _ADD)

    def _work_out(self, seat: int, zone: ZoneEvidence | None) -> Held:
        state = self._ledger.state
        told = as_told(self._coach, self._ledger, seat)
        if zone is None or not zone.located or (BACK not in told and is_just_told(self._ledger, seat)):
            return Held(tuple(card for card in told if card != BACK), told.count(BACK))
        cards = lying_in(self._coach, state, zone)
        if sizes := self._coach.moves.hand_sizes(state):
            # A new card may hide its neighbour's tag. What it held at its last move, it still holds.
            said = (
                one.pieces for one in reversed(self._ledger.entries) if (one.code, one.seat) == (SAYS, seat)
            )
            cards = tuple(dict.fromkeys((*cards, *unplayed(self._coach, state, next(said, ())))))
            return Held(cards[: sizes[seat - 1]], max(sizes[seat - 1] - len(cards), 0), True, bool(cards))
        # The rules do not count this hand, and the log may have missed some of its draws and trades.
        return Held(cards, 0 if cards else len(told), is_seen=True, can_do_without=True)
