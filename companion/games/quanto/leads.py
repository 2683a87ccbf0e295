"""The moves that the table suggests from one state."""

from collections.abc import Iterator, Sequence

from companion.games.quanto import weights
from companion.games.quanto.cards import UNSEEN, is_unseen, unseen
from companion.games.quanto.play import ACTION_DUE, next_seat
from companion.games.quanto.state import Cards, Deal, Discard, GoOn, Move, Reveal
from companion.games.quanto.takes import Haul, hauls, leads_from, out_of_order, unseen_takes
from companion.games.quanto.trails import NEVER, Visit
from companion.games.quanto.variant import Variant
from companion.games.quanto.view import Pending
from companion.games.stories import Lead

# One turn seldom adds more cards to the display than this.
LOOK_AHEAD = 5


def leads(variant: Variant, pending: Pending) -> Iterator[Lead[Move]]:
    state = pending.state
    if state.due == "over":
        return
    found = list(hauls(pending))
    if state.due in ACTION_DUE:
        for haul in found:
            if _may_be_next(variant, pending, haul):
                yield from leads_from(variant, pending, haul)
        yield from _choices(pending) if state.due == "choose" else _discards(variant, pending, found)
        yield from unseen_takes(variant, pending)
    elif state.due == "reveal":
        yield from _reveals(variant, pending, found)
    else:
        yield from _deals(variant, pending, found)
    yield from _goings_on(variant, pending, found)


def turn_is_sure(variant: Variant, pending: Pending) -> bool:
    """Whether the last action showed its seat. A discard shows none, and makes the display grow."""
    state = pending.state
    marked = len(state.display) <= variant.display or (pending.newest is not None and pending.newest.seat > 0)
    strays = any(
        visit.card not in pending.known and visit.at_ns < pending.clock_ns for visit in pending.landings
    )
    seen_whole = not any(cards and is_unseen(cards[-1]) for cards in state.captured)
    return (
        state.due == "play"
        and state.deck > 0
        and marked
        and seen_whole
        and not strays
        and any(state.captured)
    )


def _is_up(variant: Variant, pending: Pending, haul: Haul) -> bool:
    turn = pending.state.turn
    extends = haul.in_quanto and pending.state.quantos[haul.seat - 1] is not None
    return haul.seat == turn or (extends and haul.seat == variant.partner_of(turn))


def _comes_first(pending: Pending, haul: Haul) -> bool:
    own_ns = {visit.at_ns for visit in pending.arrivals if visit.card in (new.card for new in haul.new)}
    return all(at_ns >= haul.start_ns or at_ns in own_ns for at_ns in pending.firm_ns)


def _may_be_next(variant: Variant, pending: Pending, haul: Haul) -> bool:
    return _is_up(variant, pending, haul) or (_comes_first(pending, haul) and turn_is_sure(variant, pending))


def _next_up(pending: Pending, found: list[Haul]) -> list[tuple[str, int, float]]:
    """The new cards that may be the next to reach the display, when they did, and what that assumes."""
    options: list[tuple[str, int, float]] = []
    cost, first_ns = 0.0, NEVER
    for visit in pending.arrivals[:LOOK_AHEAD]:
        firm = pending.keeps_its_turn(visit)
        if visit.at_ns <= first_ns or len(options) < 2:
            doubt = 0.0 if firm or visit.sure else weights.BETWEEN_LOOKS
            options.append((visit.card, visit.at_ns, cost + doubt + out_of_order(pending, visit.at_ns)))
        cost += weights.SLOT_ORDER if firm or not visit.sure else weights.ONLY_SHOWN
        first_ns = min(first_ns, visit.at_ns) if firm else first_ns
    for haul in _earliest(found):
        hidden = [visit.card for visit in haul.new if visit.card not in pending.history.middle]
        # One of the new cards is the played one, unless that was revealed.
        if len(hidden) > 1 or haul.new[-1].card not in hidden or pending.state.due == "reveal":
            own = haul.seat == pending.state.turn and pending.state.due != "refill"
            cost = (weights.BETWEEN_LOOKS if own else weights.OVERTAKEN) + out_of_order(
                pending, haul.start_ns
            )
            options += [(card, haul.start_ns, cost + rank * weights.MOVE) for rank, card in enumerate(hidden)]
    return options


def _earliest(found: list[Haul]) -> list[Haul]:
    """The first whole haul of each seat."""
    return list({haul.seat: haul for haul in reversed(found) if haul.new}.values())


def _discards(variant: Variant, pending: Pending, found: list[Haul]) -> Iterator[Lead[Move]]:
    state = pending.state
    for card, at_ns, cost in _next_up(pending, found):
        hasty = weights.SAME_GLANCE if state.due == "play" and at_ns <= pending.clock_ns else 0.0
        yield Lead(Discard(state.turn, card), weights.MOVE + cost + hasty + _misplaced(pending, (card,)))
    for haul in found:
        first = _is_up(variant, pending, haul) and haul.stacked and _comes_first(pending, haul)
        if first and sum(map(is_unseen, state.display)) < 2:
            # One with no effect would end the turn, and could not be taken in it.
            for number in [2] * (state.hands[state.turn - 1] > 1) + [3] * (state.deck > 0):
                yield Lead(Discard(state.turn, unseen(number)), weights.BURIED_DISCARD, unchecked=True)
            return


def _misplaced(pending: Pending, cards: Cards) -> float:
    return weights.MISPLACED * len(pending.history.revealed.intersection(cards))


def _choices(pending: Pending) -> Iterator[Lead[Move]]:
    """The revealed card that is used reaches the display before the other two."""
    state = pending.state
    visits = (pending.history.middle.get(card) for card in state.revealed)
    moved = sorted(visit for visit in visits if visit and visit.place == "display")
    for rank, visit in enumerate(moved):
        late = weights.SAME_GLANCE if visit.at_ns > moved[0].at_ns else 0.0
        yield Lead(Discard(state.turn, visit.card), weights.MOVE + rank * weights.SLOT_ORDER + late)
    for card in state.revealed:
        left = pending.left_ns(card) < NEVER or card not in pending.history.middle
        if left and card not in (visit.card for visit in moved) and (pending.landings or pending.arrivals):
            yield Lead(Discard(state.turn, card), weights.BETWEEN_LOOKS + weights.STRAY)


def _deals(variant: Variant, pending: Pending, found: list[Haul]) -> Iterator[Lead[Move]]:
    due = variant.cards_due(pending.state)
    firm = [visit for visit in pending.arrivals if pending.keeps_its_turn(visit)][:due]
    if len(firm) > 1:
        cost = weights.MOVE + out_of_order(pending, firm[0].at_ns) + _interrupted(pending, firm)
        cards = tuple(visit.card for visit in firm)
        yield Lead(Deal(cards), cost + _unlike_a_deal(pending, cards))
    options = _next_up(pending, found)
    for index, (card, _, cost) in enumerate(options):
        # Refills come to the same in any order.
        in_turn = not index or pending.state.due == "rainbow" or (firm and card == firm[0].card)
        if in_turn or card not in pending.history.middle:
            yield Lead(Deal((card,)), weights.MOVE + cost + _unlike_a_deal(pending, (card,)))
    stacked = any(haul.on_pile and _comes_first(pending, haul) for haul in found)
    if stacked and pending.state.due == "refill" and due == 1 and _has_begun_refill(pending):
        yield Lead(Deal((UNSEEN,)), weights.BURIED_REFILL, unchecked=True)


def _unlike_a_deal(pending: Pending, cards: Cards) -> float:
    state = pending.state
    late = state.due == "refill" and state.last_taker and not pending.history.late.isdisjoint(cards)
    return _misplaced(pending, cards) + (weights.LATE_REFILL if late else 0.0)


def _has_begun_refill(pending: Pending) -> bool:
    state = pending.state
    return state.due == "refill" and pending.newest is not None and pending.newest.card in state.display


def _interrupted(pending: Pending, visits: Sequence[Visit]) -> float:
    """Cards are not turned up together if somebody took cards between them."""
    between = any(
        visits[0].at_ns < landing.at_ns < visits[-1].at_ns and landing.card in pending.history.middle
        for landing in pending.landings
    )
    return out_of_order(pending, visits[-1].at_ns) if between else 0.0


def _reveals(variant: Variant, pending: Pending, found: list[Haul]) -> Iterator[Lead[Move]]:
    """Unless all lie in their zone, the next card to turn up is the one that was used."""
    due = variant.cards_due(pending.state)
    in_zone = [visit for visit in pending.arrivals if visit.place == "reveal" and visit.sure][:due]
    if in_zone and _interrupted(pending, in_zone):
        in_zone = [visit for visit in in_zone if visit.at_ns == in_zone[0].at_ns]
    cards = tuple(visit.card for visit in in_zone)
    if in_zone:
        yield Lead(Reveal(cards), weights.MOVE + out_of_order(pending, in_zone[0].at_ns))
        return
    for card, _, cost in _next_up(pending, found):
        yield Lead(Reveal((card,), rest_in_hand=True), weights.DETOUR + cost)
    if pending.state.revealed and (pending.landings or any(map(pending.has_moved, pending.state.revealed))):
        yield Lead(Reveal((), rest_in_hand=True), weights.DETOUR)


def _goings_on(variant: Variant, pending: Pending, found: list[Haul]) -> Iterator[Lead[Move]]:
    state = pending.state
    acted = pending.firm_ns or any(haul.new for haul in found)
    if state.due == "set-up" and (not state.display or not any(haul.new and haul.taken for haul in found)):
        return
    if state.due != "play" and (acted or pending.vanished):
        seat = state.turn if state.due == "set-up" else next_seat(variant, state) or state.turn
        cost = weights.FORGOT_REFILL if state.due == "refill" else weights.FORGOT_EFFECT
        yield Lead(GoOn(seat), cost + _has_begun_refill(pending) * weights.PART_OF_A_REFILL)
    if state.due == "play" and not turn_is_sure(variant, pending):
        seats = {
            haul.seat
            for haul in found
            if (haul.taken or haul.banked_from or (haul.stacked and pending.vanished))
            and _comes_first(pending, haul)
            and not _is_up(variant, pending, haul)
        }
        for seat in sorted(seats):
            yield Lead(GoOn(seat), weights.LOST_TURN)
