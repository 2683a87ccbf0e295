"""One story's state beside its open clues: where each card was, and where it has been seen since."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from companion.builtin.bohnanza.rules.moves import GoOn, Lift, Move, Recognise, Reorder, Reshuffle, Uncover
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place, holdings
from companion.builtin.bohnanza.rules.state import Cards, State, deck_size, without
from companion.builtin.bohnanza.rules.variant import Variant
from companion.builtin.bohnanza.watching.rows import CLEAR_SLOTS, Rows
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, seat_and_name
from companion.table.evidence import SECOND
from companion.table.history import CARRIED_NS, Clue, History

# The count of the deck lags by the cards that are in the air, and with hidden hands by whole turns.
NEARLY_OUT, NEARLY_OUT_HIDDEN = 6, 20

# A hand that has begun a harvest has fetched its last card within this time.
ONE_REACH_NS = 5 * SECOND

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
        self, variant: Variant, history: History, rows: Rows, state: State, clues: Sequence[Clue]
    ) -> None:
        self.variant, self.history, self.rows, self.state, self.clues = variant, history, rows, state, clues
        self.places = whereabouts(state)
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

    def doubts_of(self, cards: Cards, clue: Clue) -> Costs:
        """What it assumes that these vanished cards moved just then. Many only lie under a neighbour."""
        costs: Costs = ()
        for trail in (self.trails[card] for card in cards):
            seen_to_go = any(one.kind in ("came", "left") and one.sure for one in trail)
            covered = trail[0].kind == "covered" and not seen_to_go
            long_ago = trail[-1].latest_ns < clue.earliest_ns - CARRIED_NS
            long_after = trail[0].earliest_ns > clue.latest_ns + ONE_REACH_NS
            costs += (Cost.UNUSUAL,) * (covered + long_ago * (1 + (not seen_to_go)) + 2 * long_after)
        return costs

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
        for first, assumed in self._sources(card, target, clues[-1]):
            yield Explanation((*first, *moves), clues, costs + assumed, thin or bool(assumed))
            for turn, missed in self._turns(card, target, clues[-1]):
                yield Explanation(
                    (*turn, *first, *moves), clues, costs + assumed + missed, True, if_refused=True
                )

    def _sources(self, card: str, target: Place, clue: Clue) -> Iterator[tuple[Moves, Costs]]:
        state, source = self.state, self.place(card)
        if source == Place("row", target.seat):
            yield from self._from_own_row(card, source, clue)
        elif source == DISCARD:
            yield from self._come_round(card)
        elif source != DECK or self.variant.hidden_hands:
            yield (), ()
        else:
            drawn = self.history.came_by(DECK.zone, clue)
            yield (), (Cost.UNFETCHED,) * (drawn is False)
            # Or its tag was hidden for as long as it lay in a row.
            odd = (Cost.UNUSUAL,) * (1 if drawn is None else 2 * drawn)
            for seat, player in enumerate(state.seats, 1) if target.kind != "row" else ():
                if player.owed > 0 and (target.seat in (seat, 0) or state.turn.seat in (seat, target.seat)):
                    yield (
                        (Uncover(seat, card),),
                        (Cost.UNUSUAL, *odd[1:]) if drawn is not False else (Cost.MOVE,),
                    )
                elif seat == target.seat or (
                    seat == state.turn.seat and drawn is False and not state.turn.drawn
                ):
                    traded = (Cost.UNUSUAL,) * (seat != target.seat)
                    yield (Uncover(seat, card),), (Cost.UNSEEN, *odd, *odd, *traded)

    def ahead_of(self, card: str) -> list[str]:
        """The cards of its row that lay clearly before it, at first sight and when it left."""
        row = self.place(card)
        left = next(
            (one for one in self.trails.get(card, ()) if one.kind == "left" and one.earliest_ns), None
        )
        slots = {placed.face.piece: placed.slot for placed in self.history.lying(row.zone)}
        return [
            other
            for other in self.state.seat(row.seat).row
            if self.rows.precedes(row.zone, other, card)
            and not (left and slots.get(other, -math.inf) > left.slot - CLEAR_SLOTS)
        ]

    def _from_own_row(self, card: str, row: Place, clue: Clue) -> Iterator[tuple[Moves, Costs]]:
        cards, ahead = self.state.seat(row.seat).row, self.ahead_of(card)
        if not ahead:
            first = (card, *without(cards, card))
            yield ((Reorder(row.seat, first, excused=True),) if first != cards else ()), ()
        elif any(self.history.outlasts(other, row.zone, clue) for other in ahead):
            order = (*ahead, *(other for other in cards if other not in ahead))
            yield ((Reorder(row.seat, order, excused=True),) if cards[0] == card else ()), ()
        else:
            rest = (card, *(other for other in cards if other != card and other not in ahead))
            seen_to_go = all(other in self.trails for other in ahead)
            # One of the same kind rather lies under it.
            alike = seen_to_go and bean_of(ahead[-1]) == bean_of(card)
            lifted = Lift(row.seat, tuple(ahead)), Reorder(row.seat, rest, excused=True)
            yield (
                lifted[: 1 + (next(c for c in cards if c not in ahead) != card)],
                (Cost.STACKED if seen_to_go else Cost.UNSEEN, *(Cost.UNUSUAL, Cost.UNUSUAL) * alike),
            )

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
    return (
        (source.kind == "field" and zone == OFFER)
        or (unplanted and (zone == OFFER or zone == Place("traded", source.seat)))
        or zone.kind
        in (
            "deck",
            "bank",
            "talers",
        )
    )
