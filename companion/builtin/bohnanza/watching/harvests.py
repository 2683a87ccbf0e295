"""Harvests, whose last cards are often scooped up unseen, and the Talers that tell how large they were."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile

from companion.builtin.bohnanza.rules.moves import (
    Credit,
    Harvest,
    Lift,
    Plant,
    Pocket,
    Recognise,
    Relocate,
    Scoop,
    Uncover,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, Place
from companion.builtin.bohnanza.rules.state import REVEALED_CARDS, Cards, State, top_run
from companion.builtin.bohnanza.watching.case import Case, Costs, Moves, place_named
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, by_hand_of
from companion.table.evidence import SECOND
from companion.table.history import FETCHED_NS, Clue, History

MOST_EXTRA, MOST_NEVER_SEEN = 3, 2
# Somebody who takes their Talers one by one has finished after this time.
TAKING_NS = 3 * SECOND
JUST_NOW_NS = 4 * SECOND
# Most take their Taler within this time of the harvest.
PAID_NS = 20 * SECOND


def surplus(history: History, state: State, seat: int, count: int) -> int:
    """How many more Talers show than the seat has. Whoever fills their track puts those ten aside."""
    player = state.seat(seat)
    more = count - player.talers - player.unearned
    zone = Place("talers", seat).zone
    track = history.evidence.zones[zone].printed_slots
    filled = any(earlier >= track for _, earlier in history.backs_log.get(zone, ()))
    return (more + track // 2) % track - track // 2 if filled and more < 0 and 0 < count < track else more


def unpaid_harvests(history: History, state: State) -> int:
    """How many seats have taken no Taler for their last harvest, at a table that takes them at once."""
    zones = [Place("talers", seat).zone for seat in range(1, len(state.seats) + 1)]
    unpaid = 0
    for zone, player in zip(zones, state.seats, strict=True):
        cards = player.crop.cards if player.crop and player.crop.talers else ()
        gone_ns = _harvested_ns(history, cards)
        if history.evidence.at_ns - gone_ns > PAID_NS:
            unpaid += not any(
                clue.zone == zone and clue.latest_ns > gone_ns - TAKING_NS for clue in history.clues
            )
    paid = sum(history.nudges[zone] for zone in zones)
    return unpaid if 2 * paid >= sum(player.talers for player in state.seats) else 0


def _harvested_ns(history: History, cards: Cards) -> float:
    """Infinity if the clues do not go back that far."""
    going = (c for c in history.clues if c.piece in cards and (c.kind, c.zone) != ("left", DISCARD.zone))
    return max((clue.earliest_ns for clue in going), default=math.inf)


def is_an_afterthought(history: History, clue: Clue) -> bool:
    """Whether a seat that had taken its Talers takes one more, though nothing has left its fields since."""
    log = [entry for entry in history.backs_log[clue.zone] if entry[0] < clue.latest_ns]
    track = history.evidence.zones[clue.zone].printed_slots
    since_full = list(takewhile(lambda count: count < track, (count for _, count in reversed(log))))
    if not 0 < max(since_full, default=0) < clue.count or clue.latest_ns - log[-1][0] < TAKING_NS:
        return False
    known = history.forgotten_ns <= log[-1][0]
    seat = place_named(clue.zone).seat
    return known and not any(
        other.kind not in ("backs", "nudged")
        and other.latest_ns > log[-1][0]
        and other.earliest_ns < clue.latest_ns + TAKING_NS
        for other in history.clues
        if other.zone == DISCARD.zone or place_named(other.zone).seat == seat
    )


def harvests(case: Case) -> Iterator[Explanation]:
    discards = [clue for clue in case.arrivals.values() if clue.zone == DISCARD.zone]
    moving = dict.fromkeys(map(bean_of, case.trails))
    for seat, player in enumerate(case.state.seats, 1):
        for number, cards in enumerate(player.fields, 1):
            if cards and bean_of(cards[-1]) in moving:
                yield from _of_a_field(case, Place("field", seat, number), top_run(cards), discards)
    for bean in moving:
        yield from _with_the_last_harvest(case, bean)
    for clue in discards:
        if case.place(clue.piece).kind != "field":
            yield from _never_planted(case, clue)
        if case.place(clue.piece) == DECK and bean_of(clue.piece) in (
            *case.state.pile.beans,
            *(b for s in case.state.seats for b in s.kept),
        ):
            # An earlier harvest had it unseen, or it is a Taler that pays for a field.
            yield Explanation((), (clue,), (Cost.UNSEEN, Cost.UNUSUAL))


def _of_a_field(case: Case, field: Place, run: Cards, discards: Sequence[Clue]) -> Iterator[Explanation]:
    bean = case.variant.beans[bean_of(run[0])]
    own = tuple(clue for card in run for clue in case.trails.get(card, ()))
    on_the_pile = [
        clue for clue in discards if bean_of(clue.piece) == bean.id and case.place(clue.piece).kind != "field"
    ]
    if not (signs := (*own, *on_the_pile)) or any(
        c.zone != DISCARD.zone for c in own if c in case.arrivals.values()
    ):
        return
    stayed = [
        card
        for card in run
        if card not in case.trails
        and (case.history.shows(card, field.zone) or case.history.outlasts(card, field.zone, signs[-1]))
    ]
    if len(stayed) > (bean.deck == "single" and len(run) > 1):
        return
    left = any(clue.kind == "left" for clue in own)
    on_the_pile += [clue for clue in own if clue in discards]
    drew = _drew_for_nothing(case, field.seat, signs)
    for extra, more in _extras(
        case, bean.id, max(clue.latest_ns for clue in on_the_pile or own) + FETCHED_NS * (not on_the_pile)
    ):
        clues = (*own, *(clue for card in extra for clue in case.trails[card]))
        if not clues:
            continue
        size = len(run) + len(extra) + more
        if (
            more
            and bean.talers_for(size) == bean.talers_for(size - 1)
            and (more > 1 or case.variant.hidden_hands)
        ):
            continue
        all_kept = case.variant.cards_become_talers and bean.talers_for(size) >= size
        discarded = all_kept or any(clue.zone == DISCARD.zone for clue in clues)
        costs = (Cost.UNVISITED,) * (not left) + by_hand_of(field.seat, own) + case.doubts_of(extra, signs[0])
        if not discarded:
            costs += (Cost.STACKED,) if _was_discarded_on(case, clues) else (Cost.UNVISITED, Cost.UNUSUAL)
        costs += (
            _of_its_size(case, field, size, brought=size > len(run)) if any(c.seats for c in signs) else ()
        )
        costs += (Cost.UNFETCHED,) * (drew and not more and all(case.place(c) != DECK for c in extra))
        if more and not stayed and case.state.seat(field.seat).owed > 0:
            yield from _with_a_hidden_card(case, field, (bean.id,) * more, extra, clues, costs)
        for first, unseen, assumed in _brought(case, field.seat, bean.id, extra, more, size, clues):
            moves: Moves = (*first, Harvest(field.seat, field.field, unseen))
            if stayed and len(unseen) < 2:
                continue
            if stayed:
                # Two cards overshot the run, and one of the older ones was left lying instead.
                last = unseen[-1]
                moves = (
                    *first,
                    Harvest(field.seat, field.field, unseen[:-1]),
                    Plant(field.seat, last, field.field),
                    Recognise(last, stayed[0]),
                )
            yield Explanation(
                moves,
                clues,
                costs + assumed,
                (bool(unseen) and (more != 1 or bool(first or extra))) or not (left and discarded),
                if_refused=bool(first) and not more,
            )


def _of_its_size(case: Case, field: Place, size: int, *, brought: bool) -> Costs:
    """People add to a run and harvest at once when that pays, and harvest for nothing to make room."""
    fields = case.state.seat(field.seat).fields
    bean, top = case.variant.beans[bean_of(fields[field.field - 1][-1])], fields[field.field - 1][-1]
    laid = [clue for clue in case.history.clues if clue.kind == "came" and clue.zone != DISCARD.zone]
    left_ns = min((c.earliest_ns for c in case.clues if c.zone == field.zone), default=0)
    just_added = brought or any(c.piece == top and 0 < left_ns - c.latest_ns < JUST_NOW_NS for c in laid)
    if case.variant.forced_harvest and not bean.talers_for(size) and (brought or not all(fields)):
        return (Cost.COINCIDENCE,)
    return (Cost.UNUSUAL,) * (just_added and size > bean.first_pay and size not in bean.pays)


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


def _drew_for_nothing(case: Case, seat: int, signs: Sequence[Clue]) -> bool:
    """Whether the hand came from the deck, and no card came from there: then one went into the harvest."""
    turn, history = case.state.turn, case.history
    if case.variant.hidden_hands or turn.seat != seat or turn.revealed >= REVEALED_CARDS:
        return False
    return bool(history.came_by(DECK.zone, signs[0])) and not any(
        clue.kind == "came"
        and clue.zone != DISCARD.zone
        and abs(clue.earliest_ns - signs[0].earliest_ns) < JUST_NOW_NS
        for clue in history.clues
    )


def _with_a_hidden_card(
    case: Case, field: Place, beans: Cards, extra: Cards, clues: tuple[Clue, ...], costs: Costs
) -> Iterator[Explanation]:
    """A card that never showed in its row was planted long ago, under another of its kind."""
    card, *others = case.state.stand_ins(beans)
    moves = Uncover(field.seat, card), Relocate(card, "field", field.seat, field.field)
    harvest = Harvest(field.seat, field.field, (*extra, *others))
    yield Explanation((*moves, harvest), clues, (*costs, *(Cost.UNSEEN,) * len(beans), Cost.MOVE), True)


def _was_discarded_on(case: Case, clues: Sequence[Clue]) -> bool:
    """Whether another card came onto the discard pile at that time, which hides any that came with it."""
    return any(
        other.kind == "came" and other.zone == DISCARD.zone and other.overlaps(clues[-1])
        for other in case.history.clues
    )


def _extras(case: Case, bean: str, by_ns: int) -> Iterator[tuple[Cards, int]]:
    """Which vanished cards of the kind may have gone with a harvest, and how many that never showed."""
    flying = case.in_the_air(bean, by_ns)[-MOST_EXTRA:]
    for size in range(len(flying), -1, -1):
        for extra in combinations(flying, size):
            for more in range(MOST_NEVER_SEEN + 1 if size == len(flying) or not size else 1):
                yield extra, more


def _brought(
    case: Case, seat: int, bean: str, extra: Cards, more: int, size: int, clues: Sequence[Clue] = ()
) -> Iterator[tuple[Moves, Cards, Costs]]:
    """Where the unseen cards came from: the deck, a hand, or a row in which they lay hidden."""
    state, first_pay = case.state, case.variant.beans[bean].first_pay
    rows = [*state.seat(seat).row, *(card for player in state.seats for card in player.row)]
    extra = tuple(sorted(extra, key=lambda card: rows.index(card) if card in rows else len(rows)))
    loose = [
        card for player in state.seats for card in player.loose if bean_of(card) == bean and card not in extra
    ][:more]
    unseen = (*extra, *loose, *state.stand_ins((bean,) * (more - len(loose))))
    # Nobody shows the card from a hidden hand that makes a run ripe, and no run goes before it is.
    needed = case.variant.hidden_hands and not case.variant.forced_harvest and size <= first_pay
    costs = (Cost.GLIMPSED if needed else Cost.UNSEEN,) * (more - len(loose)) + (Cost.UNUSUAL,) * len(loose)
    from_the_deck = more > len(loose) and clues and not case.variant.hidden_hands
    unfetched = from_the_deck and all(case.history.came_by(DECK.zone, clue) is False for clue in clues)
    yield (), unseen, costs + (Cost.UNFETCHED,) * bool(unfetched)
    if own := tuple(card for card in extra if card in state.seat(seat).row):
        yield (Lift(seat, own),), unseen, (*costs, Cost.UNUSUAL)
    for owner, player in enumerate(state.seats, 1) if more > len(loose) else ():
        # It left a row while an arm or another card hid its tag.
        zone = Place("row", owner).zone
        hidden = [
            c for c in player.row if bean_of(c) == bean and c not in extra and not case.history.shows(c, zone)
        ]
        if hidden and (owner == seat or state.turn.seat in (owner, seat)):
            lift = (Lift(seat, (hidden[0],)),) if owner == seat else ()
            yield lift, (*unseen[:-1], hidden[0]), (*costs, Cost.UNUSUAL)
    new = [card for card in unseen if case.place(card) == DECK]
    for owner, player in enumerate(state.seats, 1):
        if new and player.owed > 0 and (owner == seat or state.turn.seat in (owner, seat)):
            yield (
                (Uncover(owner, new[0]),),
                (new[0], *(c for c in unseen if c != new[0])),
                (*costs, Cost.UNUSUAL),
            )


def _with_the_last_harvest(case: Case, bean: str) -> Iterator[Explanation]:
    """A run that ripened may have been overshot: the extra card went with it, or another did."""
    state = case.state
    for seat, player in enumerate(state.seats, 1):
        crop = player.crop_of(bean)
        if crop is None or state.plantings - crop.plantings > 2:
            continue
        field = Place("field", seat, crop.field)
        lying = [card for card in case.trails if bean_of(card) == bean and case.place(card) == field]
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
            elif not stayed and _went_with(case, trail, crop.cards):
                yield Explanation(
                    (Scoop(seat, (card,)),),
                    trail,
                    (Cost.UNUSUAL, *by_hand_of(seat, trail)),
                    only_if_legal=True,
                )


def _went_with(case: Case, trail: Sequence[Clue], cards: Cards) -> bool:
    """Whether the card is among the discards, or vanished while these were being taken there."""
    taking = [clue for clue in case.history.clues if clue.piece in cards][-len(cards) :]
    return trail[-1].kind == "came" or any(not clue.precedes(trail[-1]) for clue in taking)


def _never_planted(case: Case, clue: Clue) -> Iterator[Explanation]:
    """A whole run went from the offer or from hands to the discard pile. The arm, or a Taler, says whose."""
    bean = case.variant.beans[bean_of(clue.piece)]
    for extra, more in _extras(case, bean.id, clue.latest_ns):
        size = len(extra) + more
        if (
            clue.piece not in extra
            or (more and size != bean.first_pay)
            or (size < bean.first_pay and not case.variant.forced_harvest)
        ):
            continue
        clues = tuple(other for card in extra for other in case.trails[card])
        for seat in range(1, case.variant.players + 1):
            for first, unseen, assumed in _brought(case, seat, bean.id, extra, more, size):
                costs = (Cost.UNSEEN, *assumed, *by_hand_of(seat, (clue,)), *case.doubts_of(extra, clue))
                costs += (Cost.COINCIDENCE,) * (size < bean.first_pay and bool(clue.seats))
                costs += (Cost.MOVE,) * 3 * (seat != case.state.turn.seat)
                yield Explanation((*first, Harvest(seat, 0, unseen)), clues, costs, only_if_legal=True)


def talers(case: Case, clue: Clue) -> Iterator[Explanation]:
    """A Taler too many: an earlier harvest was larger than it looked, one was missed, or it is a foul."""
    state, seat = case.state, place_named(clue.zone).seat
    more, player = surplus(case.history, state, seat, clue.count), state.seat(seat)
    if more <= 0:
        return
    log = [entry for entry in case.history.backs_log[clue.zone] if entry[0] < clue.latest_ns]
    paid_up = surplus(case.history, state, seat, log[-1][1] if log else 0) >= 0
    paid_up &= not log or clue.earliest_ns - log[-1][0] > TAKING_NS
    larger = False
    for crop in player.crops:
        just_now = 0 <= clue.latest_ns - _harvested_ns(case.history, crop.cards) < PAID_NS
        unpaid = not any(at_ns > clue.latest_ns - PAID_NS for at_ns, _ in log)
        if paid_up and log and not (just_now and unpaid) and (crop.talers or crop is not player.crop):
            continue
        bean = case.variant.beans[crop.bean]
        for count in range(1, MOST_NEVER_SEEN + 1):
            if bean.talers_for(len(crop.cards) + count) > crop.talers and player.crop_of(crop.bean) is crop:
                larger |= count == 1
                for first, unseen, costs in _brought(
                    case, seat, crop.bean, (), count, len(crop.cards) + count
                ):
                    yield Explanation(
                        (*first, Scoop(seat, unseen)), (), (*costs, Cost.UNUSUAL), only_if_legal=True
                    )
                break
    blind = not paid_up or (player.crops and not log and case.variant.hidden_hands)
    costs = (Cost.UNSEEN, Cost.UNSEEN, Cost.UNUSUAL) if blind else (Cost.UNEXPLAINED,)
    costs = (Cost.UNSEEN, Cost.UNUSUAL, Cost.MOVE) if larger else costs
    # Between two photos a whole harvest may come and go.
    with_it = [c for c in case.history.clues if c.kind == "came" and c.earliest_ns == clue.earliest_ns]
    yield Explanation((Credit(seat),), (), (Cost.UNSEEN, Cost.UNUSUAL) if len(with_it) > 1 else costs)
    if len(with_it) <= 1:
        yield Explanation((Pocket(seat, more),), (clue,))
