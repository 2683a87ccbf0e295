"""The trails as the search reads them, and what of them a state does not yet account for."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from companion.games.quanto.cards import number_of
from companion.games.quanto.habits import too_late_for_refills
from companion.games.quanto.state import State
from companion.games.quanto.trails import GLANCE_NS, MIDDLE, NEVER, NOTICING_NS, OUTLASTED_NS, Trails, Visit


@dataclass(frozen=True)
class History:
    arrivals: tuple[Visit, ...] = ()
    """Each card's first visit to the display or the reveal zone."""
    landings: tuple[Visit, ...] = ()
    """Visits of cards to the seats."""
    tiles: tuple[Visit, ...] = ()
    """Visits of tiles to the seats."""
    middle: dict[str, Visit] = field(default_factory=dict)
    """Each card's last visit to the display or the reveal zone."""
    in_quanto: dict[str, Visit] = field(default_factory=dict)
    """Each card's visit to a Quanto."""
    newest_first: tuple[Visit, ...] = ()
    """Each card's first visit to any zone."""
    paid: tuple[int, tuple[str, ...]] | None = None
    """Who was last seen to be given a card, and the 1s that may have earned it."""
    late: frozenset[str] = frozenset()
    """Cards that came later than this table's refills do."""

    @cached_property
    def lingered(self) -> frozenset[str]:
        """The cards that have left the middle, and did not just come and go while nothing else happened."""
        times = [visit.at_ns for visit in reversed(self.newest_first)]
        stays = (*self.middle.values(), *self.in_quanto.values())
        departures = sorted(visit.left_ns for visit in stays if visit.sure)
        return frozenset(
            visit.card
            for visit in self.arrivals
            if visit.sure and not (last := self.middle[visit.card]).lying
            if _count_between(times, visit.at_ns, last.left_ns + NOTICING_NS) > 1
            or _count_between(departures, last.left_ns - GLANCE_NS, last.left_ns + GLANCE_NS) > 1
        )

    @cached_property
    def newest_laid_last(self) -> str | None:
        """The last card to reach the display, if it now ends a fan. Was it played, or taken?"""
        sure = [visit for visit in self.landings if visit.sure]
        if not sure or not self.arrivals or sure[-1].card != self.arrivals[-1].card:
            return None
        return sure[-1].card if sure[-1].place == "catch" and sure[-1].lying else None

    @cached_property
    def revealed(self) -> frozenset[str]:
        """The cards that first lay in the reveal zone."""
        return frozenset(visit.card for visit in self.arrivals if visit.place == "reveal" and visit.sure)

    @cached_property
    def accompanied(self) -> frozenset[str]:
        """The cards that came to a seat with others, or onto a pile, where the others do not show."""
        sure = [visit for visit in self.landings if visit.sure]
        glances = Counter((visit.at_ns, visit.seat) for visit in sure)
        return frozenset(v.card for v in sure if v.place == "score" or glances[v.at_ns, v.seat] > 1)

    @cached_property
    def lying(self) -> tuple[str, ...]:
        """The cards in the middle of the table."""
        return tuple(visit.card for visit in sorted(self.middle.values()) if visit.lying)


@dataclass(frozen=True)
class View:
    history: History
    waited_s: float = 0.0
    """`still_s` where a story may depend on it, and otherwise 0, which saves a search."""
    still_s: float = field(default=0.0, compare=False)
    ended: bool = False
    """The recording has."""
    deck_is_out: bool = False
    piles_changed_ns: tuple[int, ...] = field(default=(), compare=False)
    clear_seats: frozenset[int] = field(default=frozenset(), compare=False)
    """Whose catch and Quanto lie still; 0 is the display."""


def _count_between(times: list[int], first_ns: int, last_ns: int) -> int:
    return bisect_right(times, last_ns) - bisect_left(times, first_ns)


def history_of(trails: Trails, captured: frozenset[str], full_display: int) -> History:
    """What becomes of a captured card later is left out, since no story depends on it."""
    horizon_ns = trails.horizon_ns
    arrivals, landings, tiles, firsts = [], [], [], []
    middle = {}
    for card, trail in trails.of.items():
        if card.startswith("tile"):
            tiles += [visit for visit in trail if visit.seat and visit.at_ns < horizon_ns]
            continue
        visits = [visit for visit in trail if visit.at_ns < horizon_ns and visit.place != "deck"]
        if visits[1:] and not visits[0].sure and _was_only_shown(visits[0], visits[1], trails):
            del visits[0]
        for visit in visits:
            if horizon_ns <= visit.left_ns < NEVER:
                visit = visit._replace(left_ns=NEVER, covered=False)
            if visit.place not in MIDDLE:
                if card in captured and visit.place != "quanto":
                    landings.append(visit._replace(left_ns=NEVER))
                    break
                landings.append(visit)
                continue
            if card not in middle:
                arrivals.append(visit)
            middle[card] = visit
        firsts += visits[:1]
    arrivals.sort()
    paid = _paid(trails.payment, arrivals) if trails.payment else None
    newest_first = tuple(sorted(firsts, reverse=True))
    landings.sort()
    in_quanto = {visit.card: visit for visit in landings if visit.place == "quanto"}
    catches = (visit for trail in trails.of.values() for visit in trail if visit.place == "catch")
    late = too_late_for_refills(arrivals, middle.values(), catches, full_display)
    return History(
        tuple(arrivals), tuple(landings), tuple(sorted(tiles)), middle, in_quanto, newest_first, paid, late
    )


def _was_only_shown(glimpse: Visit, then: Visit, trails: Trails) -> bool:
    """A card that is carried from one place to the next is soon there, and nothing is laid meanwhile."""
    others = (visit for trail in trails.of.values() for visit in trail if visit.place in MIDDLE)
    return then.at_ns - glimpse.left_ns >= OUTLASTED_NS or any(
        visit.sure and glimpse.left_ns < visit.at_ns < then.at_ns - GLANCE_NS for visit in others
    )


def _paid(payment: tuple[int, int], arrivals: list[Visit]) -> tuple[int, tuple[str, ...]]:
    """A state remembers only its latest 1, so a payment says nothing once another has turned up."""
    paid_ns, seat = payment
    ones = [visit for visit in arrivals if number_of(visit.card) == 1 and visit.sure]
    return seat, tuple(visit.card for visit in ones if visit.at_ns == ones[-1].at_ns <= paid_ns)


class Pending:
    """What has happened on the table that a state knows nothing of."""

    def __init__(self, state: State, history: History) -> None:
        self.state, self.history = state, history
        self.captured = frozenset[str]().union(*state.captured)
        self.known = known = self.captured.union(state.face_up)
        self.owners = {
            card: seat for seat, held in enumerate(state.quantos, 1) if held for card in held.cards
        }
        self.newest = next((visit for visit in history.newest_first if visit.card in known), None)
        self.clock_ns = self.newest.at_ns if self.newest else -NEVER
        """When the latest card that the state knows came into view."""
        self.landings = [
            visit for visit in history.landings if visit.card not in self.captured and self._is_open(visit)
        ]
        self.landed = {visit.card for visit in self.landings}
        self.arrivals = [
            visit
            for visit in history.arrivals
            if visit.card not in known and (self.is_firm(visit) or self.left_ns(visit.card) >= self.clock_ns)
        ]

    @property
    def is_unfinished(self) -> bool:
        seats = range(1, len(self.state.quantos) + 1)
        return bool(self.vanished) or any(self.quanto_left_ns(seat) < NEVER for seat in seats)

    def is_firm(self, arrival: Visit) -> bool:
        """Otherwise the card is gone again, and was perhaps only shown."""
        last = self.history.middle[arrival.card]
        return last.lying or last.covered or (arrival.card in self.landed and last.left_ns >= self.clock_ns)

    def keeps_its_turn(self, arrival: Visit) -> bool:
        """Whether it probably belongs in the story, in the order in which it came."""
        return self.is_firm(arrival) or arrival.card in self.history.lingered

    def has_moved(self, revealed: str) -> bool:
        visit = self.history.middle.get(revealed)
        return visit is None or not visit.lying or visit.place == "display"

    def left_ns(self, card: str) -> int:
        """When it left the middle of the table."""
        visit = self.history.middle.get(card)
        return visit.left_ns if visit else NEVER

    @cached_property
    def vanished(self) -> list[Visit]:
        """Display cards that have left, and not for a fan where they could be seen; the first to go first."""
        fanned = {
            visit.card
            for visit in self.landings
            if visit.place != "score" and visit.at_ns - self.left_ns(visit.card) < OUTLASTED_NS
        }
        visits = (self.history.middle.get(card) for card in self.state.display if card not in fanned)
        return sorted(
            (visit for visit in visits if visit and not visit.lying), key=lambda visit: visit.left_ns
        )

    @cached_property
    def firm_ns(self) -> list[int]:
        """The glances in which something happened that a story must explain."""
        arrivals = {visit.at_ns for visit in self.arrivals if self.keeps_its_turn(visit)}
        return sorted(arrivals.union(visit.at_ns for visit in self.landings if visit.card in self.known))

    def quanto_left_ns(self, seat: int) -> int:
        """When the cards of that seat's Quanto were cleared away."""
        return max((stay.left_ns for stay in self._stays(seat)), default=NEVER)

    def tile_returned_ns(self, seat: int) -> int:
        """When that seat's tile left, unless the Quanto has grown since or the tile went to another."""
        held = self.state.quantos[seat - 1]
        tiles = [visit for visit in self.history.tiles if held and number_on(visit) == held.tile]
        grown_ns = max((stay.at_ns for stay in self._stays(seat)), default=0)
        return (
            tiles[-1].left_ns if tiles and tiles[-1].seat == seat and tiles[-1].left_ns > grown_ns else NEVER
        )

    def _stays(self, seat: int) -> list[Visit]:
        held = self.state.quantos[seat - 1]
        return [stay for card in (held.cards if held else ()) if (stay := self.history.in_quanto.get(card))]

    def _is_open(self, landing: Visit) -> bool:
        if landing.card in self.owners:
            # A long Quanto may spill into the catch, so a card counts as banked only after a stay in one.
            return landing.place != "quanto" and any(
                other.card == landing.card and other.at_ns < landing.at_ns and other.seat
                for other in self.history.landings
            )
        if landing.card in self.known:
            return True
        if landing.place == "score":
            # A card that was never seen played can turn up on a pile at any later time.
            return landing.at_ns >= self.clock_ns - OUTLASTED_NS and landing.left_ns >= self.clock_ns
        return landing.left_ns >= self.clock_ns


def number_on(tile: Visit) -> int:
    return int(tile.card.rpartition(".")[2])
