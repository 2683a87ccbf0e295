"""Captures and Quantos that the cards at a seat suggest, legal or not."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from companion.games.quanto import weights
from companion.games.quanto.cards import ANY, UNSEEN, is_unseen, number_of
from companion.games.quanto.fouls import foul_in, opens
from companion.games.quanto.state import Bank, Capture, Cards, Extend, Move, Open, Take
from companion.games.quanto.trails import NEVER, Visit
from companion.games.quanto.variant import Variant
from companion.games.quanto.view import Pending, number_on
from companion.games.stories import Lead
from companion.table.evidence import SECOND

# More new cards than this at one seat are no single move.
MOST_PLAYED = 3
# Near the end, whatever follows a move may be tidying up.
LAST_CARDS = 2
# From this slot on a fan is full, and people stack it or push it together.
LAST_SLOTS = 5.5
# Whatever has gone unexplained for longer must not hold up all that follows.
LONGEST_LAG_S = 5.0


class Haul:
    """The cards that came to one seat from one action. `until_ns` is when the next thing happened."""

    def __init__(self, pending: Pending, seat: int, visits: Sequence[Visit], until_ns: int) -> None:
        self.seat, self.until_ns = seat, until_ns
        self.visits = sorted({visit.card: visit for visit in reversed(visits)}.values())
        """Each card's first."""
        self.start_ns, self.end_ns = visits[0].at_ns, self.visits[-1].at_ns
        self.taken = tuple(visit.card for visit in self.visits if visit.card in pending.state.display)
        self.banked_from = {pending.owners[visit.card] for visit in visits if visit.card in pending.owners}
        self.in_quanto = any(visit.place == "quanto" for visit in self.visits)
        self.on_pile = all(visit.place == "score" for visit in self.visits)
        self.stacked = self.on_pile or any(visit.slot > LAST_SLOTS for visit in visits)
        """Some of the cards may lie hidden under the others."""
        together_ns = max((visit.at_ns for visit in self.visits if visit.card in pending.known), default=0)
        stays = {visit.card: visit for visit in visits}
        self.new = [
            stays[visit.card]
            for visit in self.visits
            if visit.card not in pending.known and stays[visit.card].left_ns >= together_ns
        ]


def hauls(pending: Pending) -> Iterator[Haul]:
    """For each seat, its earliest cards, up to each point where its action may have ended."""
    # Once players are skipped, two actions at one seat may have nothing between them.
    back_to_back = pending.state.unplayed <= LAST_CARDS or (
        not pending.state.deck and 0 in pending.state.hands
    )
    for seat in dict.fromkeys(visit.seat for visit in pending.landings):
        own = [visit for visit in pending.landings if visit.seat == seat]
        own = [visit for visit in own if visit.sure or _was_joined(visit, own)]
        others = [visit.at_ns for visit in (*pending.arrivals, *pending.landings) if visit.seat != seat]
        for index, visit in enumerate(own):
            next_ns = own[index + 1].at_ns if index + 1 < len(own) else NEVER
            until_ns = min((at_ns for at_ns in others if at_ns >= visit.at_ns), default=NEVER)
            ends = until_ns <= next_ns or back_to_back
            if ends and next_ns > visit.at_ns:
                yield Haul(pending, seat, own[: index + 1], min(until_ns, next_ns - 1))


def _was_joined(glimpse: Visit, visits: Sequence[Visit]) -> bool:
    """A card seen only beside an arm is part of a move only if others were laid with it."""
    return any(
        visit.sure and visit.place == glimpse.place and glimpse.at_ns <= visit.at_ns <= glimpse.left_ns
        for visit in visits
    )


def out_of_order(pending: Pending, at_ns: int) -> float:
    """The cost of explaining what was seen at this time before what was seen earlier."""
    earlier = bisect_left(pending.firm_ns, at_ns)
    return earlier and weights.TIME_ORDER + weights.DETOUR * earlier + _lag_cost(at_ns - pending.firm_ns[0])


def _lag_cost(lag_ns: int) -> float:
    return weights.TIME_ORDER_PER_S * min(lag_ns / SECOND, LONGEST_LAG_S)


def leads_from(variant: Variant, pending: Pending, haul: Haul) -> Iterator[Lead[Move]]:
    for card, played_cost in _played(pending, haul):
        shown = [visit for visit in pending.arrivals if visit.card == card]
        start_ns = min([haul.start_ns, *(visit.at_ns for visit in shown)])
        laid_ns = start_ns if any(visit.sure for visit in shown) else haul.start_ns
        cost = weights.MOVE + played_cost + out_of_order(pending, start_ns) + _crossed(pending, haul, laid_ns)
        for buried in _buried(pending, haul.until_ns, haul.taken):
            early = any(pending.left_ns(c) <= min(pending.clock_ns, haul.start_ns - 1) for c in buried)
            for move, move_cost in _moves(variant, pending, haul, card, buried + haul.taken):
                glimpsed = any(not pending.history.middle[c].sure for c in buried if not is_unseen(c))
                guessed = card == UNSEEN or glimpsed or (buried and not haul.on_pile)
                blind = weights.BLIND_BLAME if guessed and foul_in(variant, pending.state, move) else 0.0
                unchecked = any(map(is_unseen, (card, *move.taken)))
                yield Lead(move, cost + move_cost + blind + early * weights.GONE_BEFORE, unchecked)


def _crossed(pending: Pending, haul: Haul, start_ns: int) -> float:
    """The cost of other things happening in the midst of a haul, or to its cards."""
    own = {visit.card for visit in haul.visits}
    since = takewhile(lambda visit: visit.at_ns > start_ns, pending.history.newest_first)
    amid = {
        visit.at_ns for visit in since if visit.at_ns < haul.end_ns and visit.sure and visit.card not in own
    }
    elsewhere = any(
        visit.card in own and visit.seat != haul.seat and visit.at_ns < haul.start_ns and visit.sure
        for visit in pending.landings
        if visit.card in pending.known
    )
    return weights.OVERTAKEN * len(amid) + weights.LOST_TURN * elsewhere


def unseen_takes(variant: Variant, pending: Pending) -> Iterator[Lead[Move]]:
    """Cards have left for nowhere that can be seen: face down onto a pile, presumably the player's own."""
    state, seat = pending.state, pending.state.turn
    on_piles = tuple(visit.card for visit in pending.vanished if visit.card in pending.landed)
    gone = [visit.left_ns for visit in pending.vanished if visit.card not in pending.landed]
    cleared_ns = NEVER if seat in map(pending.owners.get, pending.landed) else pending.quanto_left_ns(seat)
    first_ns = min([cleared_ns, *gone])
    if first_ns == NEVER:
        return
    until_ns = min((at_ns for at_ns in pending.firm_ns if at_ns >= first_ns), default=NEVER)
    if any(first_ns <= visit.at_ns <= until_ns and visit.sure for visit in pending.landings):
        return
    for card, played_cost in _hidden_played(pending, weights.DETOUR):
        start_ns = min([first_ns, *(visit.at_ns for visit in pending.arrivals if visit.card == card)])
        cost = (
            weights.BURIED
            + out_of_order(pending, start_ns)
            + weights.GONE_BEFORE * (first_ns < pending.clock_ns)
        )
        for taken in _buried(pending, until_ns, on_piles):
            banks = cleared_ns < NEVER and cleared_ns <= until_ns
            move = Bank(seat, card, taken, seat) if banks else Capture(seat, card, taken)
            if taken or banks:
                blind = weights.BLIND_BLAME if foul_in(variant, state, move) else 0.0
                yield Lead(move, cost + played_cost + blind, unchecked=card == UNSEEN)


def _played(pending: Pending, haul: Haul) -> Iterator[tuple[str, float]]:
    """The cards that may have been played, the last one laid first."""
    state = pending.state
    if state.due == "choose":
        seen = [visit for visit in haul.visits if visit.card in state.revealed]
    else:
        seen = haul.new[::-1][:MOST_PLAYED]
    alone = not haul.taken and not haul.banked_from
    for rank, visit in enumerate(seen):
        shown = None if state.due == "choose" else pending.history.middle.get(visit.card)
        detour = weights.DETOUR + weights.SAME_GLANCE * (shown.at_ns <= pending.clock_ns) if shown else 0.0
        detour += weights.MISPLACED * (shown is not None and visit.card in pending.history.revealed)
        # A card in a hand over a catch that is still being laid is not the played one.
        came_with_them = not alone and visit.at_ns <= max(
            v.at_ns for v in haul.visits if v.card in pending.known
        )
        if visit.sure or came_with_them:
            yield visit.card, rank * weights.SLOT_ORDER + detour
    fresh = [visit for visit in seen if visit.card not in pending.history.middle]
    if not alone and (not fresh or (haul.on_pile and UNSEEN in pending.captured)):
        stacked = haul.stacked or any(visit.left_ns <= haul.until_ns for visit in pending.vanished)
        # A card that shows is likelier the played one if it was the last to reach the display.
        last = pending.newest is not None and any(v.card == pending.newest.card for v in haul.visits)
        for card, cost in _hidden_played(pending, -weights.DETOUR):
            cost += weights.STRAY * last
            yield card, cost + (weights.BURIED if stacked else weights.NOT_IN_THE_FAN)


def _hidden_played(pending: Pending, laid_first_cost: float) -> Iterator[tuple[str, float]]:
    if pending.state.due == "choose":
        gone = (card for card in pending.state.revealed if pending.left_ns(card) < NEVER)
        yield from ((card, 0.0) for card in gone if card not in pending.landed)
        return
    yield UNSEEN, 0.0
    for visit in pending.arrivals[:1]:
        if not pending.is_firm(visit) and visit.sure:
            yield visit.card, laid_first_cost


def _buried(pending: Pending, until_ns: int, seen: Cards) -> Iterator[Cards]:
    """The sets of vanished cards that may have been taken along: those gone by one glance or another."""
    choices: dict[Cards, None] = {(): None}
    vanished = [visit for visit in pending.vanished if visit.left_ns <= until_ns and visit.card not in seen]
    so_far: list[Visit] = []
    for _, glance in groupby(vanished, key=lambda visit: visit.left_ns):
        so_far += glance
        choices[tuple(visit.card for visit in so_far)] = None
        choices[tuple(visit.card for visit in so_far if not visit.covered)] = None
    # A discard that was never seen has not been seen to stay, either.
    never_seen = tuple(card for card in pending.state.display if is_unseen(card))
    return (never_seen + choice for choice in reversed(choices))


def _moves(
    variant: Variant, pending: Pending, haul: Haul, card: str, taken: Cards
) -> Iterator[tuple[Take, float]]:
    state, seat = pending.state, haul.seat
    if haul.banked_from:
        yield from ((Bank(seat, card, taken, owner), 0.0) for owner in sorted(haul.banked_from))
        return
    cleared = [
        owner
        for owner in (variant.seats if haul.on_pile else (seat,))
        if min(pending.quanto_left_ns(owner), pending.tile_returned_ns(owner))
        <= min(haul.until_ns, NEVER - 1)
    ]
    yield from ((Bank(seat, card, taken, owner), weights.MOVE * (owner != seat)) for owner in cleared)
    tiles = _tiles_taken(pending, haul)
    fresh_tile = any(not cost for _, cost in tiles)
    if haul.in_quanto and state.quantos[seat - 1]:
        alone_allowed = seat == variant.partner_of(state.turn)
        if taken or alone_allowed:
            yield Extend(state.turn, card, taken, seat), weights.SECOND_TILE if fresh_tile else 0.0
    if not taken:
        return
    capture = Capture(seat, card, taken)
    if not haul.in_quanto:
        yield capture, weights.DETOUR * len(cleared)
    elif not fresh_tile and not foul_in(variant, state, capture):
        yield capture, weights.WRONG_PLACE
    if haul.in_quanto and not fresh_tile and not state.quantos[seat - 1]:
        tiles += [(value, weights.NO_TILE) for value in _values_opened(variant, pending, card, taken)]
    for tile, cost in tiles:
        if haul.in_quanto or not cost:
            yield Open(seat, card, taken, tile), cost + (0.0 if haul.in_quanto else weights.WRONG_PLACE)


def _tiles_taken(pending: Pending, haul: Haul) -> list[tuple[int, float]]:
    """The tiles that lay at the seat with these cards. One that came with them costs nothing."""
    own = pending.state.quantos[haul.seat - 1]
    gone_ns = min(visit.left_ns for visit in haul.visits)
    return [
        (
            number_on(tile),
            0.0 if tile.at_ns >= min(haul.start_ns, pending.clock_ns + 1) else weights.DETOUR,
        )
        for tile in pending.history.tiles
        if tile.seat == haul.seat
        and (tile.lying or (gone_ns < NEVER and tile.at_ns <= gone_ns and tile.left_ns > haul.end_ns))
        and (own is None or (number_on(tile) != own.tile and tile.at_ns <= haul.until_ns))
    ]


def _values_opened(variant: Variant, pending: Pending, card: str, taken: Cards) -> list[int]:
    """With no tile in sight: the one that should be taken, or else the one that cannot be."""
    for tiles in (variant.free_tiles(pending.state), variant.tiles):
        if fitting := [tile for tile in tiles if opens(card, taken, tile)]:
            return fitting[:1]
    return [number_of(card) + number_of(taken[0])] if ANY not in map(number_of, (card, taken[0])) else []
