"""How well a state fits the table."""

from itertools import combinations

from companion.games.quanto import weights
from companion.games.quanto.cards import numbers_of
from companion.games.quanto.data import NUMBERS
from companion.games.quanto.play import ACTION_DUE
from companion.games.quanto.sums import splits
from companion.games.quanto.trails import NEVER, Visit
from companion.games.quanto.variant import Variant
from companion.games.quanto.view import Pending, View, number_on

# Nobody holds display cards in the air for this long.
IN_THE_AIR_S = 10.0
# Display cards that a half-made capture may still be waiting for.
MOST_TO_COME = 3
# Showing what may be a hand card is worse than anything that it could explain.
GLIMPSE_MISFITS = 10


def fit(variant: Variant, pending: Pending, view: View) -> tuple[int, float]:
    """The misfits and the strain."""
    if pending.state.due == "over":
        return _put_back(pending) + GLIMPSE_MISFITS * _glimpses(pending), _after_the_end(pending) + _unearned(
            pending
        )
    firm = sum(map(pending.is_firm, pending.arrivals))
    misfits = firm + _put_back(pending) + _wrong_tiles(pending)
    misfits += GLIMPSE_MISFITS * _glimpses(pending)
    strain = sum(_stray(visit) for visit in pending.arrivals if not pending.is_firm(visit)) + _unearned(
        pending
    )
    strain += weights.LINGERED * len(pending.history.lingered - pending.known)
    strain += weights.LEFT_OUT * len(pending.history.accompanied - pending.known)
    moved = (pending.history.middle.get(card) for card in pending.state.revealed)
    strain += sum(weights.STRAY for visit in moved if visit and visit.place == "display")
    laid = [visit for visit in pending.landings if visit.card in pending.known]
    if is_half_made(variant, pending, laid):
        strain += weights.OVERDUE if _is_overdue(pending, view, laid) else weights.HALF_MADE
        # The played card may be waiting in the display.
        misfits -= firm == 1 and pending.clock_ns < pending.arrivals[-1].at_ns <= laid[0].at_ns
    else:
        misfits += len({visit.card for visit in laid})
    strain += sum(_stray(visit) for visit in pending.landings if visit.card not in pending.known)
    for left_ns, covered in _gone(variant, pending):
        if covered:
            strain += weights.COVERED
        elif _is_in_the_air(pending, view, left_ns):
            strain += weights.HALF_MADE / len(pending.state.display or "?")
        else:
            misfits += 1
    return misfits, strain + misfits * weights.UNEXPLAINED


def is_half_made(variant: Variant, pending: Pending, laid: list[Visit]) -> bool:
    """Whether these are the taken cards of the player whose turn it is, with the played card yet to come."""
    state = pending.state
    if not laid or state.due not in ACTION_DUE or laid[0].at_ns < pending.clock_ns:
        return False
    seat = laid[0].seat
    played = any(
        visit.seat == seat
        and visit.sure
        and visit.left_ns >= laid[-1].at_ns
        and visit.card not in pending.known
        for visit in pending.landings
    )
    return (
        seat in (variant.team_of(state.turn) if laid[0].place == "quanto" else (state.turn,))
        and not played
        and all(
            v.seat == seat and v.place != "score" and v.lying and v.card not in state.revealed for v in laid
        )
        and all(visit.card in pending.owners or _came_from_display(pending, visit.card) for visit in laid)
    )


def _is_overdue(pending: Pending, view: View, laid: list[Visit]) -> bool:
    """If its card lay in the display first, a wrong capture looks like half of one that takes that card."""
    state = pending.state
    if len(laid) < 2 or laid[-1].card != pending.history.newest_laid_last:
        return False
    if not view.waited_s or view.waited_s >= IN_THE_AIR_S:
        return bool(view.waited_s)
    taken = [visit.card for visit in laid if visit.card not in pending.owners]
    rest = [card for card in state.display if card not in taken]
    more = (cards for count in range(MOST_TO_COME + 1) for cards in combinations(rest, count))
    return not any(splits(numbers_of((*taken, *cards)), value) for cards in more for value in NUMBERS)


def _came_from_display(pending: Pending, card: str) -> bool:
    visit = pending.history.middle.get(card)
    return card in pending.state.display and visit is not None and visit.place == "display"


def _is_in_the_air(pending: Pending, view: View, left_ns: int) -> bool:
    piled = view.still_s > 0 and (view.ended or view.piles_changed_ns[pending.state.turn - 1] >= left_ns)
    piled = piled or any(visit.place == "score" and visit.at_ns >= left_ns for visit in pending.landings)
    return pending.clock_ns < left_ns and view.still_s < IN_THE_AIR_S and not piled


def _gone(variant: Variant, pending: Pending) -> list[tuple[int, bool]]:
    """When face-up cards left for no seat, and whether they may merely be covered."""
    gone = [(visit.left_ns, visit.covered) for visit in pending.vanished if visit.card not in pending.landed]
    banked = {pending.owners.get(card) for card in pending.landed}
    for seat in variant.seats:
        if seat not in banked and (left_ns := pending.quanto_left_ns(seat)) < NEVER:
            gone.append((left_ns, False))
    return gone


def _stray(visit: Visit) -> float:
    if not visit.sure:
        return weights.SLOT_ORDER
    return weights.STRAY if visit.lying and visit.seat else weights.ONLY_SHOWN


def _glimpses(pending: Pending) -> int:
    """Cards that were seen only beside an arm, and that the state shows as lying in the middle."""
    state = pending.state
    visits = (pending.history.middle.get(card) for card in (*state.display, *state.revealed, *state.waiting))
    return sum(visit is not None and not visit.sure and visit.card not in pending.landed for visit in visits)


def _put_back(pending: Pending) -> int:
    """Cards that the state has at a seat, and that lie where they came from."""
    history = pending.history
    in_the_middle = sum(card in pending.captured or card in pending.owners for card in history.lying)
    moved_over = sum(
        visit.lying and visit.card in pending.captured and _still_has_tile(pending, visit.seat)
        for visit in history.in_quanto.values()
    )
    return in_the_middle + moved_over


def _still_has_tile(pending: Pending, seat: int) -> bool:
    tile = any(visit.seat == seat and visit.lying for visit in pending.history.tiles)
    return tile and pending.state.quantos[seat - 1] is None


def _wrong_tiles(pending: Pending) -> int:
    """Quantos beside which only another tile lies, taken since they were opened."""
    wrong = 0
    for seat, held in enumerate(pending.state.quantos, 1):
        tiles = [visit for visit in pending.history.tiles if visit.seat == seat and visit.lying]
        if held and tiles and held.tile not in map(number_on, tiles):
            stays = [v for v in pending.history.in_quanto.values() if v.card in held.cards and v.lying]
            wrong += bool(stays) and tiles[-1].at_ns >= stays[0].at_ns
    return wrong


def _unearned(pending: Pending) -> float:
    seat, ones = pending.history.paid or (0, ())
    earned = pending.state.last_one in ones and pending.state.last_paid == seat
    return weights.UNEARNED if ones and not earned else 0.0


def _after_the_end(pending: Pending) -> float:
    """Tidying up changes nothing, but the last capture may still be growing."""
    state = pending.state
    cleared = len(pending.vanished) == len(state.display)
    growing = [
        visit
        for visit in pending.landings
        if visit.seat in (state.turn, pending.owners.get(visit.card)) or visit.place == "quanto"
        if not (cleared and visit.place == "score")
    ]
    return weights.HALF_MADE * len(growing) + (0.0 if cleared else weights.MOVE * len(pending.vanished))
