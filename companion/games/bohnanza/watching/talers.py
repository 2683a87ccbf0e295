"""What the Taler tracks have shown over time."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.games.bohnanza.layout import TRACK
from companion.games.bohnanza.places import DISCARD, Place
from companion.games.bohnanza.state import Crop, Seat, State, is_stand_in
from companion.games.bohnanza.variant import Variant
from companion.table.evidence import SECOND, Evidence, Presence, ZoneEvidence
from companion.table.pieces import BACK

# So many Talers that came with their harvests make a habit; one in nine may come alone.
PROMPT_PAYMENTS = 3
# The engine's count is behind by no more than this when a harvest was partly unseen.
MOST_UNCOUNTED = 3
# Somebody who takes their Talers one by one has finished after this time.
TAKING_NS = 5 * SECOND
# A Taler may be taken just before the card that earns it is planted and scooped up.
TALER_FIRST_PLANTINGS = 2


class PaidUp(NamedTuple):
    """A seat took its Talers, and then had just as many as it had earned."""

    talers: int = 0
    cards: frozenset[str] = frozenset()
    """Of the harvests that were open then."""
    finished: bool = False
    """Otherwise it was a moment ago, and another Taler may yet follow."""

    def covers(self, held: Seat, crop: Crop) -> bool:
        return crop.cards[0] in self.cards and held.talers >= self.talers


@dataclass
class _Track:
    lying: int = 0
    aside: int = 0
    most: int = 0
    rose_ns: int | None = None
    taken: bool = False
    paid_up: PaidUp = PaidUp()  # noqa: RUF009  # A tuple cannot change.

    @property
    def shown(self) -> int:
        return self.lying + self.aside

    def count(self, lying: int, earned: int) -> None:
        """Whoever fills their track puts those ten aside and starts again. The engine can tell how often."""
        if abs(lying - self.lying) >= TRACK // 2 or (lying and not self.lying):
            # A bare track may have been tidied up, and a full one may have more piled on its last place.
            leeway = MOST_UNCOUNTED if 0 < lying < TRACK and self.most >= TRACK // 2 else 0
            self.aside = max(earned - lying + leeway, 0) // TRACK * TRACK
        self.lying = lying
        self.most = max(self.most, self.shown)


class Talers:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._tracks = {seat: _Track() for seat in range(1, variant.players + 1)}
        self.bought_ns: dict[int, int] = {}
        """When a seat's Talers fell by the price of a third field."""
        self.refunds: frozenset[int] = frozenset()
        self.trusted: frozenset[int] = frozenset()
        self._rises = {True: 0, False: 0}
        self._discard_ns = 0
        self._guessed: list[tuple[int, int]] = []
        """For each of the story's unseen cards: the count of plantings, and the time, when it came."""

    @property
    def shown(self) -> tuple[int, ...]:
        return tuple(track.shown for track in self._tracks.values())

    @property
    def full_tracks(self) -> frozenset[int]:
        return frozenset(seat for seat, track in self._tracks.items() if track.lying >= TRACK)

    @property
    def paid_up(self) -> tuple[PaidUp, ...]:
        return tuple(track.paid_up for track in self._tracks.values())

    @property
    def put_away(self) -> bool:
        """Whether two players have cleared their tracks."""
        return sum(not self._tracks[seat].lying for seat in self.refunds) > 1

    @property
    def pays_at_once(self) -> bool:
        """Whether Talers come in the same look as their harvest, so that a missing one is evidence."""
        return (
            self._rises[True] >= PROMPT_PAYMENTS
            and self._rises[False] * PROMPT_PAYMENTS * 3 < self._rises[True]
        )

    def vouched(self, state: State, now_ns: int) -> int:
        """How many of the story's unseen cards play has gone on over, with no Taler put back."""
        del self._guessed[state.unseen_cards :]
        since_ns = now_ns - TAKING_NS if self._was_paid_at_once(state) else now_ns
        self._guessed += [(state.plantings, since_ns)] * (state.unseen_cards - len(self._guessed))
        if any(self._tracks[seat].shown < state.seat(seat).talers for seat in self.refunds):
            return 0
        return sum(
            state.plantings - plantings >= TALER_FIRST_PLANTINGS or now_ns - at_ns >= TAKING_NS
            for plantings, at_ns in self._guessed
        )

    def follow(self, evidence: Evidence, state: State, *, jumped: bool) -> None:
        discard_ns = evidence.zones[DISCARD.zone].changed_ns
        with_a_harvest, self._discard_ns = discard_ns != self._discard_ns, discard_ns
        for seat, track in self._tracks.items():
            zone, before = evidence.zones[Place("talers", seat).zone], track.shown
            self._close_harvests(seat, state, evidence.at_ns)
            track.count(_backs_in(zone), state.seat(seat).talers)
            if track.shown > before:
                self._rises[with_a_harvest] += 1
                self.refunds -= {seat}
                self.trusted = self.trusted | {seat} if jumped else self.trusted - {seat}
                track.rose_ns, track.taken = zone.changed_ns, False
            elif track.shown < before:
                self.trusted -= {seat}
                if not self._is_price(before - track.shown):
                    self.refunds |= {seat}
                    track.rose_ns = None
            if self._is_price(track.most - track.shown):
                self.bought_ns.setdefault(seat, zone.changed_ns)

    def _was_paid_at_once(self, state: State) -> bool:
        """Whether a Taler has just followed a harvest that a card from a hidden hand must have joined."""
        return self._variant.hidden_hands and any(
            held.crop is not None
            and 0 < state.plantings - held.crop.plantings <= sum(map(is_stand_in, held.crop.cards))
            and self._tracks[seat].shown >= held.talers
            for seat, held in enumerate(state.seats, 1)
        )

    def _is_price(self, fall: int) -> bool:
        return self._variant.third_field and fall >= self._variant.third_field_price

    def _close_harvests(self, seat: int, state: State, now_ns: int) -> None:
        track, held = self._tracks[seat], state.seat(seat)
        if track.rose_ns is None:
            return
        if not track.taken and track.shown == held.talers:
            cards = frozenset(card for crop in held.crops for card in crop.cards)
            track.paid_up, track.taken = PaidUp(held.talers, cards), True
        if track.taken and now_ns - track.rose_ns >= TAKING_NS:
            track.paid_up, track.rose_ns = track.paid_up._replace(finished=True), None


def _backs_in(track: ZoneEvidence) -> int:
    return sum(placed.face.id == BACK and placed.presence is not Presence.COVERED for placed in track.pieces)
