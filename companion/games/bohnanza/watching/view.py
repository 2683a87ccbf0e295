"""The table in Bohnanza's terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from companion.games.bohnanza.fields import THIRD
from companion.games.bohnanza.places import DISCARD, Place
from companion.games.bohnanza.state import Cards, State
from companion.games.bohnanza.watching.talers import PaidUp
from companion.table.evidence import SECOND

# People pause this long between steps, but seldom with a card in the air.
WAITED_S = 3.0
# An arm that clears a field can hide for this long that a card has left a row as well.
TOGETHER_NS = 6 * SECOND
# A card can be seen to have left this long after it has arrived.
LATE_NEWS_NS = 2 * SECOND


@dataclass(frozen=True)
class Piles:
    deck: Literal["there", "empty", "unknown"] = "unknown"
    deck_runs_out: bool = False
    """It has been seen empty before, so a deck that shows does have cards."""
    shuffled_pass: int = 0
    """The pass at whose end the discard pile was seen to be taken up."""
    dumped: Cards = ()
    """What has lately turned up on the discard pile, the top card last."""
    changed_ns: int = field(default=0, compare=False)
    """When the discard pile last changed."""


@dataclass(frozen=True)
class View:
    places: Mapping[str, Place]
    """Where each card was last seen at rest, unless it is known to have left."""
    zones: Mapping[Place, Cards]
    """In order. A field also lists, where they lay, the cards that were lately harvested from it."""
    lay_on: Mapping[str, str] = field(compare=False)
    """For a card that was seen on a field: the one beneath it."""
    arrivals: Mapping[str, tuple[int, int]] = field(compare=False)
    """When each card came to its row, and its number among all that did."""
    departures: Mapping[str, tuple[int, int]] = field(compare=False)
    """At which moment and time each card last left its place in play, or was discarded if it had none."""
    planted_ns: Mapping[str, int] = field(compare=False)
    """When each card came to the field that it last lay on."""
    discarded_ns: Mapping[str, int] = field(compare=False)
    moment: int = field(compare=False)
    """Counts the times that the whole table was in view after a change."""
    gone: frozenset[str]
    """Seen to have left, and not seen since."""
    veiled: frozenset[str]
    """Covered, or out of sight beyond the mat: they may have left."""
    unlanded: frozenset[str]
    """Gone from a field with no change to the discard pile since."""
    returned: Mapping[str, int]
    """Harvested, and in play again since this many plantings."""
    overdue: frozenset[str]
    """Gone from a row since an earlier turn."""
    passed: Mapping[str, Place]
    """The offer or parking place that a card was seen to pass through."""
    unordered: frozenset[str]
    """Row cards that found no room on the mat, so that their place says nothing about their order."""
    excused: frozenset[str]
    """Row cards whose order may still be put straight."""
    talers: tuple[int, ...]
    """On each track, and in the full tens that were put aside."""
    full_tracks: frozenset[int]
    paid_up: tuple[PaidUp, ...] = field(compare=False)
    vouched: int = field(compare=False)
    """So many of the story's unseen cards have stood a while. No later harvest may claim their Talers."""
    refunds: frozenset[int] = field(compare=False)
    """The seats whose latest change of Talers was a fall."""
    trusted: frozenset[int]
    """The seats whose latest Talers came with much else that happened between two looks."""
    newcomers: frozenset[str] = field(compare=False)
    """Cards that came to their place since the table was last in view whole."""
    plain_trade: bool = field(compare=False)
    """All that has just happened is that one card went from a row to another seat."""
    markers: frozenset[int]
    """The seats whose marker shows a third field."""
    unpaid: frozenset[int]
    """The seats whose Talers have not been seen to fall by that field's price."""
    field_price: int
    pays_at_once: bool
    piles: Piles
    pass_number: int
    still_s: float
    tidying: bool
    calm: bool
    """Every zone has settled since the last change, so the view is of one moment and fit for guessing."""
    known: frozenset[str] = field(compare=False)
    """Out of sight now, but in the story so far for good reason: no other story may forget them."""
    newest: str
    """The card that came last, for as long as it may still be in somebody's hand."""
    askew: bool = field(compare=False)
    """That card lies between two slots."""
    latest: State = field(compare=False)
    """The state at the end of the story so far."""
    unsure: frozenset[Place] = field(compare=False)
    """Zones in which something moves or is hidden."""
    unlocated: tuple[int, ...]
    """Seats whose mats have not been found; 0 is the market."""
    strangers: Cards
    """Cards on the table that are not of this game's deck."""
    stackers: frozenset[int] = field(compare=False)
    piled: Mapping[str, int] = field(compare=False)
    """Cards on fields that may have hidden another as they came, and when that was."""

    @property
    def waited(self) -> bool:
        return self.still_s >= WAITED_S

    @cached_property
    def trailed(self) -> frozenset[str]:
        """Cards that were seen on a field."""
        return frozenset(
            card for place, cards in self.zones.items() if place.kind == "field" for card in cards
        )

    def left_at(self, run: Cards) -> tuple[int, int]:
        return max(
            (self.departures[card] for card in run if card in self.departures), default=(self.moment, 0)
        )

    def left_with(self, card: str, run: Cards) -> bool:
        """Whether a card was not seen in its place after a run had left."""
        return self.departures.get(card, (0, 0))[0] <= self.left_at(run)[0] and self.left_soon_after(
            card, run
        )

    def left_soon_after(self, card: str, run: Cards) -> bool:
        """Not if it lay on the discard pile while that run was still growing."""
        grown_ns = max((self.planted_ns.get(other, 0) for other in run), default=0)
        if self.discarded_ns.get(card, grown_ns) < grown_ns - TOGETHER_NS:
            return False
        run_ns = self.left_at(run)[1]
        return not run_ns or self.departures.get(card, (0, 0))[1] <= run_ns + TOGETHER_NS

    def came_after(self, card: str, run: Cards) -> bool:
        """Whether a card was planted well after a run had left."""
        return 0 < self.left_at(run)[1] < self.planted_ns.get(card, 0) - LATE_NEWS_NS

    def may_be_discarded(self, card: str) -> bool:
        """Whether the discard pile has changed since a card left its place."""
        return self.departures.get(card, (0, 0))[1] <= self.piles.changed_ns + LATE_NEWS_NS

    def may_lie_under(self, card: str, top: str) -> bool:
        """Whether a card left its place just as another was piled on a field."""
        if card not in self.gone or card not in self.departures or top not in self.piled:
            return False
        return -LATE_NEWS_NS <= self.piled[top] - self.departures[card][1] <= TOGETHER_NS

    def surplus(self, state: State, seat: int) -> int:
        """Talers showing beyond those earned; negative while some are owed. A field may be paid for before
        or after it is bought, and a full track shows no more."""
        held, shown = state.seat(seat), self.talers[seat - 1]
        surplus, bought = shown - max(held.talers, 0), len(held.fields) == THIRD
        if surplus > 0:
            return max(surplus - self.field_price * (bought and seat in self.unpaid), 0)
        if seat in self.full_tracks:
            return 0
        return min(surplus + self.field_price * (not bought and seat not in self.unpaid), 0)

    def has_left(self, card: str) -> bool:
        """In the air, or on the discard pile."""
        return card in self.gone or self.places.get(card) == DISCARD
