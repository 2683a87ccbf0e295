"""What the deck, the discard pile and the Taler tracks have shown over time."""

from collections import deque
from collections.abc import Mapping

from companion.games.bohnanza.layout import TRACK
from companion.games.bohnanza.places import DECK, DISCARD, Place
from companion.games.bohnanza.state import State, deck_size
from companion.games.bohnanza.variant import Variant
from companion.games.bohnanza.watching.view import Piles
from companion.table.evidence import SECOND, Evidence, Presence, ZoneEvidence
from companion.table.pieces import BACK

# The count of the deck lags by the cards that are in the air: two revealed and three drawn.
NEARLY_OUT = 5
# A card on the discard pile that no harvest explains is forgotten after some three turns.
NEWS_PLANTINGS = 14
# Talers that pay for a field reach the discard pile within this time of leaving the track.
PAYING_NS = 8 * SECOND
# So many Talers that came with their harvests make a habit; one in nine may come alone.
PROMPT_PAYMENTS = 3
# The engine's count is behind by no more than this when a harvest was partly unseen.
MOST_UNCOUNTED = 3


class Market:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self.changes_ns: deque[int] = deque(maxlen=8)
        """When the discard pile last changed."""
        self.talers = [0] * variant.players
        self.paid: set[int] = set()
        self.refunds: set[int] = set()
        self.trusted: frozenset[int] = frozenset()
        self._most_talers = [0] * variant.players
        self._aside = [0] * variant.players
        self._on_track = [0] * variant.players
        self._paid_ns: list[int] = []
        self._news: dict[tuple[str, int], int | None] = {}
        self._rises = {True: 0, False: 0}
        self._discard_ns = self._pass = 0
        self._deck_seen = self._deck_runs_out = False
        self._empty_pass = self._shuffled_pass = 0
        self._heap: tuple[str, ...] = ()

    @property
    def pays_at_once(self) -> bool:
        """Whether Talers come in the same look as their harvest, so that a missing one is evidence."""
        return (
            self._rises[True] >= PROMPT_PAYMENTS
            and self._rises[False] * PROMPT_PAYMENTS * 3 < self._rises[True]
        )

    @property
    def full_tracks(self) -> frozenset[int]:
        return frozenset(seat for seat, count in enumerate(self._on_track, 1) if count >= TRACK)

    def follow_talers(self, evidence: Evidence, state: State, *, jumped: bool) -> None:
        discard_ns = evidence.zones[DISCARD.zone].changed_ns
        with_a_harvest, self._discard_ns = discard_ns != self._discard_ns, discard_ns
        for seat in range(1, self._variant.players + 1):
            before = self.talers[seat - 1]
            self._count_talers(seat, evidence.zones[Place("talers", seat).zone], state.seat(seat).talers)
            if self.talers[seat - 1] != before:
                trusted = jumped and self.talers[seat - 1] > before
                if self.talers[seat - 1] > before:
                    self._rises[with_a_harvest] += 1
                self.trusted = self.trusted | {seat} if trusted else self.trusted - {seat}

    def follow(self, evidence: Evidence, state: State, places: Mapping[str, Place]) -> Piles:
        deck, discard = evidence.zones[DECK.zone], evidence.zones[DISCARD.zone]
        if discard.changed_ns and discard.changed_ns not in self.changes_ns:
            self.changes_ns.append(discard.changed_ns)
        self._deck_seen = self._deck_seen or bool(deck.pieces)
        empty = self._deck_seen and not deck.pieces
        self._watch_for_shuffle(state, discard, places, deck_empty=empty)
        return Piles(
            "empty" if empty else "there" if deck.pieces else "unknown",
            self._deck_runs_out,
            self._shuffled_pass,
            self._dumped(discard, state),
        )

    def _count_talers(self, seat: int, track: ZoneEvidence, earned: int) -> None:
        count = sum(
            placed.face.id == BACK and placed.presence is not Presence.COVERED for placed in track.pieces
        )
        count += self._put_aside(seat, count, earned)
        paying = (
            self._variant.third_field and self.talers[seat - 1] - count >= self._variant.third_field_price
        )
        if count < self.talers[seat - 1] and not paying:
            self.refunds.add(seat)
        elif count > self.talers[seat - 1]:
            self.refunds.discard(seat)
        self.talers[seat - 1] = count
        self._most_talers[seat - 1] = max(self._most_talers[seat - 1], count)
        fell = self._most_talers[seat - 1] - count >= self._variant.third_field_price
        if fell and self._variant.third_field and seat not in self.paid:
            self.paid.add(seat)
            self._paid_ns.append(track.changed_ns)

    def _put_aside(self, seat: int, count: int, earned: int) -> int:
        """Whoever fills their track puts those ten aside and starts again. The engine can tell how often."""
        before, self._on_track[seat - 1] = self._on_track[seat - 1], count
        # A track that is bare from the start may belong to somebody who never lays Talers out.
        if abs(count - before) >= TRACK // 2 or (count and not self._most_talers[seat - 1]):
            self._aside[seat - 1] = max(earned - count + MOST_UNCOUNTED, 0) // TRACK * TRACK
        return self._aside[seat - 1]

    def _watch_for_shuffle(
        self, state: State, discard: ZoneEvidence, places: Mapping[str, Place], *, deck_empty: bool
    ) -> None:
        number = state.pile.pass_number
        heap = tuple(placed.face.piece for placed in discard.pieces if placed.face.id != BACK)
        if deck_empty:
            self._empty_pass = number
        nearly_out = self._variant.hidden_hands or deck_size(self._variant, state)[0] <= NEARLY_OUT
        # A harvest that is put back empties the pile too.
        taken_up = not heap and any(
            card in state.pile.harvested and card not in places for card in self._heap
        )
        refilled = self._empty_pass == number and not deck_empty
        if refilled and nearly_out and (taken_up or heap[-1:] != self._heap[-1:] or not heap):
            self._shuffled_pass, self._deck_runs_out = number, True
        elif taken_up and nearly_out and not deck_empty and len(state.pile.beans) > 1:
            self._shuffled_pass = number
        if not deck_empty:
            self._heap, self._empty_pass = heap, 0

    def _dumped(self, discard: ZoneEvidence, state: State) -> tuple[str, ...]:
        stays = [(placed.face.piece, placed.since_ns) for placed in discard.pieces if placed.face.id != BACK]
        if state.pile.pass_number != self._pass:
            self._pass = state.pile.pass_number
            self._news = dict.fromkeys(stays)
        self._news = {stay: self._news.get(stay, state.plantings) for stay in stays}
        return tuple(
            card
            for (card, since_ns), plantings in self._news.items()
            if plantings is not None
            and state.plantings - plantings <= NEWS_PLANTINGS
            and not (
                self._variant.cards_become_talers
                and any(abs(since_ns - paid_ns) < PAYING_NS for paid_ns in self._paid_ns)
            )
        )
