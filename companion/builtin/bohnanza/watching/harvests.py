"""Proposes the harvests that would explain cards that left a field or came to the discard pile.

A run is often completed and scooped up in one reach. Say three sour beans leave a field, where four pay, and
a fourth has just left the offer. The harvest is then tried with that card and without it, and each time also
with one or two that never showed. `unseen` says where those came from, and the rules say which is legal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from companion.builtin.bohnanza.rules.moves import (
    Harvest,
    Plant,
    Recognise,
    Relocate,
    Scoop,
    Uncover,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, Place, planted_on
from companion.builtin.bohnanza.rules.state import REVEALED_CARDS, Cards, Crop, State, is_last_pass, top_run
from companion.builtin.bohnanza.watching.case import ONE_REACH_NS, Case, Costs, Moves, whereabouts
from companion.builtin.bohnanza.watching.talers import was_paid
from companion.builtin.bohnanza.watching.unseen import Unseen, origins, unseen_cards
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, by_hand_of
from companion.table.evidence import SECOND
from companion.table.history import Clue, History
from companion.table.record import FETCHED_NS

# What happens within this time of a harvest is part of the same reach.
JUST_NOW_NS = 4 * SECOND
# Cards that lie this far apart on a field show every tag.
FANNED_SLOTS = 0.75
# Nobody puts a harvest back once so many more cards have been planted.
STANDS_AFTER = 3


def harvests(case: Case) -> Iterator[Explanation]:
    discards = [clue for clue in case.arrivals.values() if clue.zone == DISCARD.zone]
    moving = dict.fromkeys(map(bean_of, case.trails))
    for seat, player in enumerate(case.state.seats, 1):
        for number, cards in enumerate(player.fields, 1):
            if cards and bean_of(cards[-1]) in moving:
                yield from _Run(case, Place("field", seat, number), discards).harvests()
    for bean in moving:
        yield from _with_the_last_harvest(case, bean)
    harvested = (*case.state.pile.beans, *(bean for player in case.state.seats for bean in player.kept))
    for clue in discards:
        if case.place(clue.piece) == DISCARD:
            yield from _with_an_extra(case, clue)
        elif case.place(clue.piece).kind != "field":
            yield from _never_planted(case, clue)
        if case.place(clue.piece) == DECK and bean_of(clue.piece) in harvested:
            # It is a Taler that pays for a field, or an earlier harvest had it unseen and it has slipped out.
            crops = (crop for player in case.state.seats for crop in player.crops)
            on_top = any(
                c.bean == bean_of(clue.piece) and case.state.plantings - c.plantings < 2 for c in crops
            )
            paid = case.variant.cards_become_talers and case.variant.third_field
            yield Explanation(
                (), (clue,), (Cost.UNSEEN, Cost.UNUSUAL if on_top or paid else Cost.COINCIDENCE)
            )


class _Run:
    """The run on top of a field, and the signs that it was harvested."""

    def __init__(self, case: Case, field: Place, discards: Sequence[Clue]) -> None:
        self._case, self._field = case, field
        self._cards = top_run(planted_on(case.state, field))
        self._bean = case.variant.beans[bean_of(self._cards[0])]
        self._own = tuple(clue for card in self._cards for clue in case.trails.get(card, ()))
        self._left = any(clue.kind == "left" for clue in self._own)
        alike = [clue for clue in discards if bean_of(clue.piece) == self._bean.id]
        unplanted = [clue for clue in alike if case.place(clue.piece).kind != "field"]
        self._on_the_pile = [*unplanted, *(clue for clue in self._own if clue in discards)]
        self._signs = (*self._own, *unplanted)

    def harvests(self) -> Iterator[Explanation]:
        case, arrivals = self._case, self._case.arrivals.values()
        if not self._signs or any(clue.zone != DISCARD.zone for clue in self._own if clue in arrivals):
            return
        # Where two cards overshoot a run, one of the older ones may be left lying instead.
        stayed = [card for card in self._cards if self._has_stayed(card)]
        if len(stayed) > (self._bean.deck == "single" and len(self._cards) > 1):
            return
        by_ns = max(clue.latest_ns for clue in self._on_the_pile or self._own)
        for unseen in unseen_cards(case, self._bean.id, by_ns if self._on_the_pile else by_ns + FETCHED_NS):
            clues = (*self._own, *(clue for card in unseen.vanished for clue in case.trails[card]))
            size = len(self._cards) + unseen.size - len(stayed)
            if clues and self._is_worth_guessing(unseen, size):
                yield from self._harvests_with(unseen, size, clues, stayed)
        if self._on_the_pile and not stayed:
            yield from self._with_strays()

    def _with_strays(self) -> Iterator[Explanation]:
        """Cards of its kind were seen to leave the field with it, though the story never had them planted."""
        case, (_, seat, number) = self._case, self._field
        left = (c for c in case.history.clues if (c.kind, c.zone) == ("left", self._field.zone) and c.sure)
        along = dict.fromkeys(clue.piece for clue in left if any(map(clue.overlaps, self._own)))
        gone = (card for card in along if case.history.zone_of(card) in (None, DISCARD.zone))
        if strays := [card for card in gone if bean_of(card) == self._bean.id and case.place(card) == DECK]:
            moves = [move for card in strays for move in _planted_unseen(card, self._field)]
            costs = (Cost.STACKED,) * len(strays) + by_hand_of(seat, self._own)
            yield Explanation((*moves, Harvest(seat, number)), self._own, costs, only_if_legal=True)

    def _has_stayed(self, card: str) -> bool:
        history, zone = self._case.history, self._field.zone
        return card not in self._case.trails and (
            history.shows(card, zone) or history.outlasts(card, zone, self._signs[-1])
        )

    def _is_worth_guessing(self, unseen: Unseen, size: int) -> bool:
        """A card that never showed must earn a Taler, unless it is a single one at an open table."""
        pays = self._bean.talers_for(size) != self._bean.talers_for(size - 1)
        return pays or unseen.never_seen <= (not self._case.variant.hidden_hands)

    def _harvests_with(
        self, unseen: Unseen, size: int, clues: tuple[Clue, ...], stayed: list[str]
    ) -> Iterator[Explanation]:
        case, (_, seat, number) = self._case, self._field
        all_kept = case.variant.cards_become_talers and self._bean.talers_for(size) >= size
        discarded = all_kept or any(clue.zone == DISCARD.zone for clue in clues)
        costs = self._costs(unseen) + (() if discarded else _of_an_unseen_discard(case, clues[-1]))
        # A run goes to the discard pile in one reach.
        piled = [clue for clue in clues if (clue.kind, clue.zone) == ("came", DISCARD.zone)]
        costs += (Cost.COINCIDENCE,) * any(
            b.earliest_ns - a.latest_ns > JUST_NOW_NS for a in piled for b in piled
        )
        if not self._bean.talers_for(size) and was_paid(case.history, seat, clues):
            costs += (Cost.UNOWED,)
        # Where it would have paid anyway, only chance makes a card that never showed one of this kind.
        costs += (Cost.UNUSUAL,) * bool(unseen.never_seen and self._bean.talers_for(size - unseen.never_seen))
        if unseen.never_seen and not stayed:
            yield from self._with_a_buried_card(unseen, clues, costs)
        for first, cards, assumed in origins(case, seat, unseen, size, clues):
            if stayed and len(cards) < 2:
                continue
            moves: Moves = (Harvest(seat, number, cards[:-1] if stayed else cards),)
            if stayed:
                moves += Plant(seat, cards[-1], number), Recognise(cards[-1], stayed[0])
            # It can be a foul only if the run was seen to go, with at most one card straight from the deck.
            plain = not cards or (unseen.never_seen == unseen.size == 1 and not first)
            thin, second_try = not (plain and self._left and discarded), bool(first) and not unseen.never_seen
            yield Explanation((*first, *moves), clues, costs + assumed, thin, if_refused=second_try)

    def _costs(self, unseen: Unseen) -> Costs:
        case = self._case
        costs = (Cost.UNVISITED,) * (not self._left) + by_hand_of(self._field.seat, self._own)
        costs += case.doubts_of(unseen.vanished, self._signs[0])
        # Its top card was rather tried there, if that went back in a reach of its own.
        gone = sorted((c for c in self._own if c.kind == "left" and c.sure), key=lambda c: c.latest_ns)
        others_ns = min((c.earliest_ns for c in gone[1:]), default=0)
        costs += (Cost.COINCIDENCE,) * any(
            c.piece == self._cards[-1] and c.latest_ns < others_ns - 2 * SECOND for c in gone[:1]
        )
        joining = (c for c in case.arrivals.values() if c.zone == self._field.zone)
        costs += (Cost.OUT_OF_ORDER,) * any(
            c.precedes((self._on_the_pile or self._signs)[0]) for c in joining
        )
        if any(clue.seats for clue in self._signs):
            costs += self._costs_of_its_size(unseen.size)
        from_the_deck = unseen.never_seen or any(case.place(card) == DECK for card in unseen.vanished)
        return costs + (Cost.UNFETCHED,) * (not from_the_deck and self._drew_for_nothing)

    def _costs_of_its_size(self, brought: int) -> Costs:
        """People add to a run and harvest at once when that pays, and harvest for nothing to make room."""
        case, bean, size = self._case, self._bean, len(self._cards) + brought
        had_room = not all(case.state.seat(self._field.seat).fields)
        if case.variant.forced_harvest and not bean.talers_for(size) and (brought or had_room):
            return (Cost.COINCIDENCE,)
        left_ns = min((clue.earliest_ns for clue in case.clues if clue.zone == self._field.zone), default=0)
        laid = (
            clue for clue in case.history.clues.about(self._cards[-1], "came") if clue.zone != DISCARD.zone
        )
        just_added = bool(brought) or any(0 < left_ns - clue.latest_ns < JUST_NOW_NS for clue in laid)
        return (Cost.UNUSUAL,) * (just_added and size > bean.first_pay and size not in bean.pays)

    @cached_property
    def _drew_for_nothing(self) -> bool:
        """Whether the hand came from the deck, and laid no card down: then one went into the harvest."""
        case, turn, sign = self._case, self._case.state.turn, self._signs[0]
        if case.variant.hidden_hands or turn.seat != self._field.seat or turn.revealed >= REVEALED_CARDS:
            return False
        laid = (clue for clue in case.history.clues if clue.kind == "came" and clue.zone != DISCARD.zone)
        return bool(case.fetched(sign)) and not any(
            abs(clue.earliest_ns - sign.earliest_ns) < JUST_NOW_NS for clue in laid
        )

    def _with_a_buried_card(
        self, unseen: Unseen, clues: tuple[Clue, ...], costs: Costs
    ) -> Iterator[Explanation]:
        """A card was planted long ago, under another of its kind, and the story has it somewhere else."""
        case, (_, seat, number) = self._case, self._field
        card, *others = case.state.stand_ins((unseen.bean,) * unseen.never_seen)
        harvest, player = Harvest(seat, number, (*unseen.vanished, *others)), case.state.seat(seat)
        # After the last draw, a run that does not pay is rather being tidied away.
        out = case.history.backs.get(DECK.zone) == 0 and is_last_pass(case.variant, case.state)
        costs += case.untimely * (out and case.state.turn.drawn > 0)
        from_its_row = *_planted_unseen(card, self._field), harvest
        never_seen = (*costs, *(Cost.UNSEEN,) * unseen.never_seen, Cost.MOVE)
        evenly = case.fans.lie_evenly(self._field.zone, self._cards)
        if player.owed > 0 and not evenly:
            yield Explanation(from_its_row, clues, never_seen, only_if_legal=True)
        one_short = not others and len(self._cards) + unseen.size == self._bean.first_pay
        if case.variant.forced_harvest or evenly or not (one_short and self._overlaps):
            return
        # Where a field's cards overlap, any such slip of the referee's is likelier than an early harvest.
        if player.owed <= 0:
            yield Explanation(from_its_row, clues, (*never_seen, Cost.UNUSUAL), only_if_legal=True)
        for other in (c for cards in player.fields for c in cards if bean_of(c) == unseen.bean):
            if case.place(other) != self._field and not case.history.shows(other, case.place(other).zone):
                moves = Relocate(other, "field", seat, number), harvest
                yield Explanation(moves, clues, (*costs, Cost.STACKED, Cost.UNUSUAL), only_if_legal=True)
                break

    @cached_property
    def _overlaps(self) -> bool:
        """Whether its cards lay so close together that one more can have been among them."""
        slots = sorted(
            clue.slot for clue in self._own if clue.kind == "left" and clue.zone == self._field.zone
        )
        return len(slots) < len(self._cards) or any(b - a < FANNED_SLOTS for a, b in pairwise(slots))


def _planted_unseen(card: str, field: Place) -> Moves:
    return Uncover(field.seat, card), Relocate(card, "field", field.seat, field.field)


def _of_an_unseen_discard(case: Case, last: Clue) -> Costs:
    """Another card that came onto the discard pile at that time hides any that came with it."""
    others = (clue for clue in case.history.clues if clue.kind == "came" and clue.zone == DISCARD.zone)
    return (Cost.STACKED,) if any(map(last.overlaps, others)) else (Cost.UNVISITED, Cost.UNUSUAL)


def _with_the_last_harvest(case: Case, bean: str) -> Iterator[Explanation]:
    """A run that ripened may have been overshot: the extra card went with it, or another did."""
    state = case.state
    for seat, player in enumerate(state.seats, 1):
        crop = player.crop_of(bean)
        if crop is None or state.plantings - crop.plantings > 2:
            continue
        field = Place("field", seat, crop.field)
        on_top = top_run(planted_on(state, field)) if crop.field else ()
        lying = [card for card in on_top if bean_of(card) == bean and card in case.trails]
        for card in (*lying, *case.in_the_air(bean, case.history.evidence.at_ns)):
            trail = tuple(case.trails[card])
            if card in case.arrivals and trail[-1].zone != DISCARD.zone:
                continue
            stayed = [other for other in crop.cards if case.history.outlasts(other, field.zone, trail[-1])]
            if len(stayed) == 1 and card in lying:
                yield Explanation((Recognise(card, stayed[0]),), trail)
            elif len(stayed) == 1 and card in case.arrivals:
                moves = Plant(seat, card, crop.field), Recognise(card, stayed[0])
                yield Explanation(moves, trail, (Cost.STACKED,), only_if_legal=True)
            elif (not stayed or card in lying) and _went_with(case, trail, crop.cards, field):
                costs = (Cost.UNUSUAL, *by_hand_of(seat, trail), *case.timing_of((card,), seat))
                yield Explanation((Scoop(seat, (card,)),), trail, costs, only_if_legal=True)


def lying_crop(history: History, state: State, seat: int) -> Crop | None:
    """The seat's latest harvest, if it was one by rule and its top card still shows on the field."""
    crop = state.seat(seat).crop
    if crop and crop.field and whereabouts(state).get(crop.cards[-1]) == DISCARD:
        return crop if history.shows(crop.cards[-1], Place("field", seat, crop.field).zone) else None
    return None


def left_behind(history: History, state: State, clue: Clue) -> list[tuple[Place, str]]:
    """The cards that stayed on their field when this one of their ripe run left it, or was discarded."""
    stayed = []
    for seat, player in enumerate(state.seats, 1):
        crop = player.crop_of(bean_of(clue.piece))
        if not (crop and crop.field and clue.piece in crop.cards):
            continue
        field, at_ns = Place("field", seat, crop.field), clue.latest_ns + ONE_REACH_NS
        if (clue.kind, clue.zone) in (("left", field.zone), ("came", DISCARD.zone)):
            later = replace(clue, earliest_ns=at_ns, latest_ns=at_ns)
            others = (c for c in crop.cards if c != clue.piece and whereabouts(state).get(c) == DISCARD)
            stayed += [(field, card) for card in others if history.outlasts(card, field.zone, later)]
    return stayed


def _with_an_extra(case: Case, clue: Clue) -> Iterator[Explanation]:
    """A card that never showed overshot the run and went with it, so that one of the others could stay."""
    stayed, bean = left_behind(case.history, case.state, clue), bean_of(clue.piece)
    for field, extra in stayed if len(stayed) == 1 else ():
        for first, (card,), costs in origins(case, field.seat, Unseen(bean, (), 1), 0):
            moves = *first, Plant(field.seat, card, field.field), Recognise(card, extra)
            yield Explanation(moves, (clue,), costs, only_if_legal=True)


def _went_with(case: Case, trail: Sequence[Clue], cards: Cards, field: Place) -> bool:
    """Whether the card moved in the same reach in which these were laid on the field, or taken from it."""
    steps = (("came", field.zone), ("left", field.zone), ("came", DISCARD.zone))
    taking = [clue for clue in case.history.clues if clue.piece in cards and (clue.kind, clue.zone) in steps]
    # Nothing may have shown of them going, but then it was laid with them.
    laid = (c for c in case.history.clues.about(trail[-1].piece, "came") if c.zone == field.zone)
    return any(
        clue.earliest_ns - JUST_NOW_NS < one.latest_ns and one.earliest_ns < clue.latest_ns + SECOND
        for one in (trail[-1], *(laid if trail[-1].kind == "came" else ()))
        for clue in taking
    )


def _never_planted(case: Case, clue: Clue) -> Iterator[Explanation]:
    """A whole run went from the offer or from hands to the discard pile. The arm, or a Taler, says whose."""
    bean = case.variant.beans[bean_of(clue.piece)]
    for unseen in unseen_cards(case, bean.id, clue.latest_ns):
        unripe, needless_guess = (
            unseen.size < bean.first_pay,
            unseen.never_seen and unseen.size != bean.first_pay,
        )
        if (
            clue.piece not in unseen.vanished
            or needless_guess
            or (unripe and not case.variant.forced_harvest)
        ):
            continue
        clues = tuple(other for card in unseen.vanished for other in case.trails[card])
        for seat in range(1, case.variant.players + 1):
            costs = (Cost.UNSEEN, *by_hand_of(seat, (clue,)), *case.doubts_of(unseen.vanished, clue))
            costs += (Cost.COINCIDENCE,) * (unripe and bool(clue.seats))
            costs += (Cost.MOVE,) * 3 * (seat != case.state.turn.seat)
            for first, cards, assumed in origins(case, seat, unseen, unseen.size):
                yield Explanation(
                    (*first, Harvest(seat, 0, cards)), clues, costs + assumed, only_if_legal=True
                )


def standing_fouls(before: State, after: State) -> int:
    """How many runs that went too early have just come to stand. Most that really did are put back."""
    unripe = (crop for seat in after.seats for crop in seat.crops if not crop.talers)
    return sum(before.plantings < crop.plantings + STANDS_AFTER <= after.plantings for crop in unripe)


def needless_harvests(before: State, after: State) -> int:
    """How many fields were just harvested for nothing, and yet the next card went somewhere else."""
    return sum(
        crop is not None
        and not crop.talers
        and crop is new.crop
        and crop.plantings == before.plantings < after.plantings
        and not (crop.field and new.fields[crop.field - 1])
        for crop, new in zip((seat.crop for seat in before.seats), after.seats, strict=True)
    )
