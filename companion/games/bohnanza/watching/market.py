"""What the deck and the discard pile have shown over time."""

from collections import deque
from collections.abc import Mapping

from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, DISCARD, Place
from companion.games.bohnanza.state import State, deck_size
from companion.games.bohnanza.variant import Variant
from companion.games.bohnanza.watching.talers import Talers
from companion.games.bohnanza.watching.view import Piles
from companion.table.evidence import SECOND, Evidence, ZoneEvidence
from companion.table.pieces import BACK, BACK_FACE

# The count of the deck lags by the cards that are in the air: two revealed and three drawn.
NEARLY_OUT = 5
# With hidden hands it lags by a further five draws at most, of turns that were not told apart.
MISCOUNT = 15
# A card on the discard pile that no harvest explains is forgotten after some three turns.
NEWS_PLANTINGS = 14
# Talers that pay for a field reach the discard pile within this time of leaving the track.
PAYING_NS = 8 * SECOND


class Market:
    def __init__(self, variant: Variant, talers: Talers) -> None:
        self._variant, self._talers = variant, talers
        self.changes: deque[tuple[int, str | None]] = deque(maxlen=8)
        """When the discard pile last changed, and which bean then lay on top, if any."""
        self._news: dict[tuple[str, int], int | None] = {}
        self._pass = 0
        self._deck_seen = self._deck_runs_out = False
        self._empty_pass = self._shuffled_pass = 0
        self._heap: tuple[str, ...] = ()

    def follow(self, evidence: Evidence, state: State, places: Mapping[str, Place]) -> Piles:
        deck, discard = evidence.zones[DECK.zone], evidence.zones[DISCARD.zone]
        if discard.changed_ns and discard.changed_ns not in dict(self.changes):
            top = discard.pieces[-1].face if discard.pieces else BACK_FACE
            self.changes.append((discard.changed_ns, None if top.id == BACK else bean_of(top.piece)))
        self._deck_seen = self._deck_seen or bool(deck.pieces)
        empty = self._deck_seen and not deck.pieces
        self._watch_for_shuffle(state, discard, places, deck_empty=empty)
        return Piles(
            "empty" if empty else "there" if deck.pieces else "unknown",
            self._deck_runs_out,
            self._shuffled_pass,
            self._dumped(discard, state),
            discard.changed_ns,
        )

    def _watch_for_shuffle(
        self, state: State, discard: ZoneEvidence, places: Mapping[str, Place], *, deck_empty: bool
    ) -> None:
        number = state.pile.pass_number
        heap = tuple(placed.face.piece for placed in discard.pieces if placed.face.id != BACK)
        if deck_empty:
            self._empty_pass = number
        left, hidden = deck_size(self._variant, state)[0], self._variant.hidden_hands
        # A harvest that is put back empties the pile too.
        taken_up = not heap and any(
            card in state.pile.harvested and card not in places for card in self._heap
        )
        on_the_pile = len(state.pile.beans) + sum(len(crop.cards) for crop in state.pile.doubtful)
        refilled = self._empty_pass == number and not deck_empty
        if (
            refilled
            and (hidden or left <= NEARLY_OUT)
            and (taken_up or heap[-1:] != self._heap[-1:] or not heap)
        ):
            self._shuffled_pass, self._deck_runs_out = number, True
        elif taken_up and left <= NEARLY_OUT + MISCOUNT * hidden and not deck_empty and on_the_pile > 1:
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
                and any(abs(since_ns - paid_ns) < PAYING_NS for paid_ns in self._talers.bought_ns.values())
            )
        )
