"""One story's state beside its open clues: where each card was, and where it has been seen since."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from companion.builtin.bohnanza.rules.moves import GoOn, Lift, Move, Recognise, Reorder, Reshuffle, Uncover
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place, holdings
from companion.builtin.bohnanza.rules.state import Cards, State, deck_size, without
from companion.builtin.bohnanza.rules.variant import Variant
from companion.builtin.bohnanza.watching.fans import Fans
from companion.builtin.bohnanza.watching.rows import CLEAR_SLOTS, Rows
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, seat_and_name
from companion.table.clues import CARRIED_NS
from companion.table.evidence import SECOND
from companion.table.history import Clue, History
from companion.table.record import FETCHED_NS

# The count of the deck lags by the cards that are in the air, and with hidden hands by whole turns.
NEARLY_OUT, NEARLY_OUT_HIDDEN = 6, 20

# A hand that has begun a harvest has fetched its last card within this time.
ONE_REACH_NS = 5 * SECOND
# Of two neighbours whose slots differ by this, the first is nearly always the one ahead in the row.
LIKELY_SLOTS = 0.25

Moves = tuple[Move, ...]
Costs = tuple[Cost, ...]


@cache
def place_named(zone: str) -> Place:
    seat, name = seat_and_name(zone)
    kind = name.rstrip("123")
    return Place(kind, seat, int(name[len(kind) :] or 0))  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def whereabouts(state: State) -> dict[str, Place]:
    """Every card that is in play or on the discard pile. Any other is in the deck, or hidden."""
    shuffled_in = {card for crop in state.pile.doubtful for card in crop.cards}
    return {card: DISCARD for card in state.pile.harvested if card not in shuffled_in} | holdings(state)


def is_nearly_out(variant: Variant, state: State) -> bool:
    hidden = sum(max(seat.owed, 0) for seat in state.seats)
    return deck_size(variant, state)[0] - hidden <= (
        NEARLY_OUT_HIDDEN if variant.hidden_hands else NEARLY_OUT
    )


class Case:
    def __init__(
        self, variant: Variant, history: History, rows: Rows, fans: Fans, state: State, clues: Sequence[Clue]
    ) -> None:
        self.variant, self.history, self.rows, self.state, self.clues = variant, history, rows, state, clues
        self.fans, self.places = fans, whereabouts(state)
        self.trails: dict[str, list[Clue]] = {}
        """Each card's clues, up to the first that says where it went."""
        self.arrivals: dict[str, Clue] = {}
        for clue in clues:
            card = clue.piece
            if clue.kind != "backs" and card not in self.arrivals and not card.startswith("marker"):
                self.trails.setdefault(card, []).append(clue)
                if clue.kind == "came" and not is_a_stop(self.place(card), place_named(clue.zone)):
                    self.arrivals[card] = clue

    def place(self, card: str) -> Place:
        return self.places.get(card, DECK)

    def in_the_air(self, bean: str, by_ns: int) -> list[str]:
        """Cards of a kind that were yet to be planted, and had vanished by then or are among the discards."""
        return [
            card
            for card, trail in self.trails.items()
            if bean_of(card) == bean and self.place(card).kind != "field" and trail[0].earliest_ns <= by_ns
            if (trail[-1].zone == DISCARD.zone if card in self.arrivals else trail[-1].kind != "came")
        ]

    def tried_elsewhere(self, field: Place, bean: str) -> list[str]:
        """Cards of a kind that were on top of the seat's other fields, and have left them."""
        fields = enumerate(self.state.seat(field.seat).fields, 1)
        tops = (cards[-1] for number, cards in fields if cards and number != field.field)
        return [
            card
            for card in tops
            if bean_of(card) == bean and card in self.trails and card not in self.arrivals
        ]

    def doubts_of(self, cards: Cards, clue: Clue) -> Costs:
        """What it assumes that these vanished cards moved just then. Many only lie under a neighbour."""
        costs: Costs = ()
        for trail in (self.trails[card] for card in cards):
            seen_to_go = any(one.kind in ("came", "left") and one.sure for one in trail)
            seen_to_go &= trail[-1].kind == "came" or not self.rows.was_shifted(trail[-1])
            covered = (trail[0].kind == "covered" or self.rows.was_shifted(trail[0])) and not seen_to_go
            long_ago = trail[-1].latest_ns < clue.earliest_ns - ONE_REACH_NS or any(
                trail[-1].precedes(laid) and laid.latest_ns < clue.earliest_ns - SECOND // 2
                for laid in self.history.clues
                if laid.kind == "came" and place_named(laid.zone).field
            )
            long_after = trail[0].earliest_ns > clue.latest_ns + ONE_REACH_NS
            costs += (Cost.UNUSUAL,) * (covered + (long_ago and not seen_to_go))
            costs += self.untimely * (long_ago or long_after)
        return costs

    @property
    def untimely(self) -> Costs:
        """Between two photos, nothing shows in which step of a turn a card was moved."""
        return () if self.history.after_a_gap else (Cost.UNTIMELY,)

    def timing(self, giver: int, taker: int) -> Costs:
        """People plant from their own row before the reveal, and trade between that and the draw."""
        turn = self.state.turn
        if turn.open or not (giver and taker):
            return ()
        if giver == taker:
            return self.untimely * (giver == turn.seat and turn.revealed > 0)
        return self.untimely * (not turn.revealed or turn.drawn > 0)

    def timing_of(self, cards: Cards, taker: int) -> Costs:
        """The same for those of these cards that come from rows."""
        givers = {self.place(card).seat for card in cards if self.place(card).kind == "row"}
        return tuple(cost for giver in givers for cost in self.timing(giver, taker))

    def fetched(self, clue: Clue) -> bool | None:
        """Whether the hand behind a clue came from the deck. None if there is no telling."""
        history = self.history
        if history.came_by(DECK.zone, clue):
            return True
        # A deck that does not shift at least once a turn does not show when it is taken from.
        if history.nudges[DECK.zone] < self.state.turn.number or not (
            clue.seats or clue.earliest_ns < clue.latest_ns
        ):
            return None
        # A hand may also pause on its way, if it lays nothing else down.
        laid = (c.earliest_ns for c in history.clues if c.kind == "came" and c.precedes(clue))
        since_ns = min(max(laid, default=0) + FETCHED_NS // 2, clue.earliest_ns - FETCHED_NS)
        since_ns = max(since_ns, clue.earliest_ns - CARRIED_NS)
        maybe = any(
            other.zone == DECK.zone
            and since_ns < other.latest_ns
            and other.earliest_ns <= clue.latest_ns + FETCHED_NS // 3
            and other.may_share_an_arm(clue)
            for other in history.clues
        )
        return None if maybe else False

    def explain(
        self,
        card: str,
        target: Place,
        moves: Moves,
        clues: tuple[Clue, ...],
        costs: Costs = (),
        *,
        thin: bool = False,
    ) -> Iterator[Explanation]:
        """Each way in which the card can have come to be moved to the target by these moves."""
        for first, giver, assumed in self._sources(card, target, clues[-1]):
            timing = self.timing(giver, target.seat) if target.kind != "row" else ()
            yield Explanation((*first, *moves), clues, costs + assumed + timing, thin or bool(assumed))
            for turn, missed in self._turns(card, target, clues[-1]):
                yield Explanation(
                    (*turn, *first, *moves), clues, costs + assumed + missed + timing, True, if_refused=True
                )

    def _sources(self, card: str, target: Place, clue: Clue) -> Iterator[tuple[Moves, int, Costs]]:
        """What must have happened first, the seat out of whose row it came if any, and what that assumes."""
        state, source = self.state, self.place(card)
        if source == Place("row", target.seat):
            yield from (
                (moves, source.seat, costs) for moves, costs in self._from_own_row(card, source, clue)
            )
        elif source == DISCARD:
            yield from ((moves, 0, costs) for moves, costs in self._come_round(card))
        elif source != DECK or self.variant.hidden_hands:
            yield (), source.seat if source.kind == "row" else 0, ()
        else:
            drawn = self.fetched(clue)
            past_the_offer = (Cost.UNUSUAL,) * (target.kind in ("field", "traded"))
            yield (), 0, (Cost.UNFETCHED, *past_the_offer) * (drawn is False)
            # Or its tag was hidden for as long as it lay in a row.
            odd = (Cost.UNUSUAL,) * (1 if drawn is None else 2 * drawn)
            for seat, player in enumerate(state.seats, 1) if target.kind != "row" else ():
                if seat != target.seat and self.timing(seat, target.seat) and not state.turn.revealed:
                    continue
                if player.owed > 0 and (target.seat in (seat, 0) or state.turn.seat in (seat, target.seat)):
                    yield (Uncover(seat, card),), seat, odd or (Cost.MOVE,)
                elif seat == target.seat or (
                    seat == state.turn.seat and drawn is False and not state.turn.drawn
                ):
                    traded = (Cost.UNUSUAL,) * (seat != target.seat)
                    yield (Uncover(seat, card),), seat, (Cost.UNSEEN, *odd, *odd, *traded)

    def ahead_of(self, card: str, clue: Clue) -> list[str]:
        """The cards of its row that lay clearly before it, at first sight and when it left.

        One that only seemed to lie before it counts too, if it has not been read since the clue.
        """
        row = self.place(card)
        slots = {placed.face.piece: placed.slot for placed in self.history.lying(row.zone)}
        left = {
            one.piece: one.slot
            for one in self.clues
            if (one.kind, one.zone) == ("left", row.zone) and one.earliest_ns
        }
        own = left.get(card, math.inf)
        return [
            other
            for other in self.state.seat(row.seat).row
            if (
                self.rows.precedes(row.zone, other, card) and slots.get(other, -math.inf) <= own - CLEAR_SLOTS
            )
            or (
                (left | slots).get(other, math.inf) < own - LIKELY_SLOTS < math.inf
                and not self.history.outlasts(other, row.zone, clue)
            )
        ]

    def _from_own_row(self, card: str, row: Place, clue: Clue) -> Iterator[tuple[Moves, Costs]]:
        cards, ahead = self.state.seat(row.seat).row, self.ahead_of(card, clue)
        if not ahead:
            first = (card, *without(cards, card))
            yield ((Reorder(row.seat, first, excused=True),) if first != cards else ()), ()
        elif any(self.history.outlasts(other, row.zone, clue) for other in ahead):
            order = (*ahead, *(other for other in cards if other not in ahead))
            yield ((Reorder(row.seat, order, excused=True),) if cards[0] == card else ()), ()
        elif not any(place_named(self.arrivals[c].zone).field for c in ahead if c in self.arrivals):
            rest = (card, *(other for other in cards if other != card and other not in ahead))
            costs: Costs = (Cost.STACKED if all(other in self.trails for other in ahead) else Cost.UNSEEN,)
            # One of the same kind rather lies under it.
            costs += (Cost.COINCIDENCE, Cost.UNUSUAL) * (bean_of(ahead[-1]) == bean_of(card))
            lifted = Lift(row.seat, tuple(ahead)), Reorder(row.seat, rest, excused=True)
            yield lifted[: 1 + (next(c for c in cards if c not in ahead) != card)], costs

    def _come_round(self, card: str) -> Iterator[tuple[Moves, Costs]]:
        """A harvested card is in play: the pile was shuffled, or it was another of its kind that went."""
        state = self.state
        if state.pile.pass_number < self.variant.passes:
            costs = (Cost.UNUSUAL,) if is_nearly_out(self.variant, state) else (Cost.UNEXPLAINED,)
            yield (Reshuffle((), seen=False),), costs
        just_shuffled = state.pile.pass_number > 1 and len(state.pile.harvested) < NEARLY_OUT
        other = Recognise(card, state.stand_ins((bean_of(card),))[0])
        yield (other,), (Cost.UNSEEN,) if just_shuffled else (Cost.UNSEEN, Cost.UNSEEN, Cost.FORGOTTEN)

    def _turns(self, card: str, target: Place, clue: Clue) -> Iterator[tuple[Moves, Costs]]:
        """Ways in which the turn may have moved on unseen."""
        state, source = self.state, self.place(card)
        if self.variant.hidden_hands or source == OFFER or source.kind == "traded":
            return
        active, players = state.turn.seat, len(state.seats)
        for seat in dict.fromkeys((active, state.next_seat, target.seat or active)):
            skipped = (Cost.FORGOTTEN, Cost.UNSEEN, Cost.UNSEEN) * max((seat - active) % players - 1, 0)
            skipped += (Cost.FORGOTTEN,) * (seat != active and not state.turn.drawn)
            # A turn begins with a card from the row, so that one has vanished.
            front = state.seat(seat).row[:1]
            stays = front != (card,) and any(self.history.shows(one, f"seat{seat}.row") for one in front)
            skipped += (Cost.UNSEEN,) * (seat != active and stays and state.seat(seat).owed <= 0)
            if seat != active:
                yield (GoOn(seat),), (Cost.UNUSUAL, *skipped)
            player, row = state.seat(seat), Place("row", seat)
            if player.row and (seat != active or not state.turn.planted):
                unseen = player.owed > 0 or (
                    player.row[0] != card and not self.history.outlasts(player.row[0], row.zone, clue)
                )
                yield (GoOn(seat, planted=1),), (Cost.UNSEEN if unseen else Cost.UNEXPLAINED, *skipped)


def is_a_stop(source: Place, zone: Place) -> bool:
    """People lay a card of their own down in the middle, or beside their row, while they haggle."""
    unplanted = source.kind in ("row", "traded", "loose")
    beside_its_row = unplanted and zone == Place("traded", source.seat)
    return beside_its_row or (zone == OFFER and (unplanted or source.kind == "field"))
