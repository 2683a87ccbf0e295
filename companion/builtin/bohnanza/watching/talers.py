"""The Talers on a seat's track, which tell how large its harvests were."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile

from companion.builtin.bohnanza.rules.moves import (
    Credit,
    Pocket,
    Scoop,
)
from companion.builtin.bohnanza.rules.places import DISCARD, Place
from companion.builtin.bohnanza.rules.state import Cards, Crop, State
from companion.builtin.bohnanza.watching.case import Case, Costs, place_named
from companion.builtin.bohnanza.watching.unseen import MOST_NEVER_SEEN, Unseen, origins
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation
from companion.table.evidence import SECOND
from companion.table.history import Clue, History

# Somebody who takes their Talers one by one has finished after this time.
TAKING_NS = 3 * SECOND
# Most take their Taler within the first of these times after the harvest, and many within the other.
PAID_NS, AT_ONCE_NS = 20 * SECOND, 5 * SECOND


def talers(case: Case, clue: Clue) -> Iterator[Explanation]:
    """A Taler too many: an earlier harvest was larger than it looked, one was missed, or it is a foul."""
    history, seat = case.history, place_named(clue.zone).seat
    if (more := surplus(history, case.state, seat, clue.count)) <= 0:
        return
    player, earlier = case.state.seat(seat), _counts_before(history, clue)
    last_ns, last_count = earlier[-1] if earlier else (-math.inf, 0)
    paid_up = surplus(history, case.state, seat, last_count) >= 0 and clue.earliest_ns - last_ns > TAKING_NS
    one_card_short = False
    for crop in player.crops:
        just_now = 0 <= clue.latest_ns - _harvested_ns(history, crop.cards) < PAID_NS
        first_since = just_now and clue.latest_ns - last_ns >= PAID_NS
        settled = paid_up and earlier and not first_since and (crop.talers or crop is not player.crop)
        if not settled and player.crop_of(crop.bean) is crop and (count := _short_of_a_taler(case, crop)):
            one_card_short |= count == 1
            unseen = Unseen(crop.bean, (), count)
            for first, cards, costs in origins(case, seat, unseen, len(crop.cards) + count):
                yield Explanation(
                    (*first, Scoop(seat, cards)), (), (*costs, Cost.UNUSUAL), only_if_legal=True
                )

    # Between two photos a whole harvest may come and go.
    is_photo = sum(c.kind == "came" and c.earliest_ns == clue.earliest_ns for c in history.clues) > 1
    if is_photo or one_card_short:
        missed: Costs = (Cost.UNSEEN, Cost.UNUSUAL, *(Cost.MOVE,) * (not is_photo))
    elif not paid_up or (player.crops and not earlier and case.variant.hidden_hands):
        missed = (Cost.UNSEEN, Cost.UNSEEN, Cost.UNUSUAL)
    else:
        missed = (Cost.UNEXPLAINED,)
    yield Explanation((Credit(seat),), (), missed)
    if not is_photo:
        yield Explanation((Pocket(seat, more),), (clue,))


def _short_of_a_taler(case: Case, crop: Crop) -> int | None:
    """How many more cards would have made a harvest pay more, if so few can have been missed."""
    bean, counts = case.variant.beans[crop.bean], range(1, MOST_NEVER_SEEN + 1)
    return next((count for count in counts if bean.talers_for(len(crop.cards) + count) > crop.talers), None)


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


def was_paid(history: History, seat: int, clues: Sequence[Clue]) -> bool:
    """Whether the seat took a Taler straight after these clues, and before it planted again."""
    track, end_ns = Place("talers", seat).zone, max(clue.latest_ns for clue in clues)
    taken = (clue for clue in history.clues if (clue.kind, clue.zone) == ("nudged", track) and clue.sure)
    planted = (c for c in history.clues if c.kind == "came" and place_named(c.zone)[:2] == ("field", seat))
    until_ns = min([end_ns + AT_ONCE_NS, *(clue.latest_ns for clue in planted if clue.latest_ns > end_ns)])
    return any(end_ns < clue.latest_ns < until_ns for clue in taken)


def is_an_afterthought(history: History, state: State, clue: Clue) -> bool:
    """Whether a seat that had taken its Talers takes one more, though it has harvested nothing since."""
    log = _counts_before(history, clue)
    track = history.evidence.zones[clue.zone].printed_slots
    since_full = list(takewhile(lambda count: count < track, (count for _, count in reversed(log))))
    if not 0 < max(since_full, default=0) < clue.count or clue.latest_ns - log[-1][0] < TAKING_NS:
        return False
    seat, taken_ns = place_named(clue.zone).seat, log[-1][0]
    since = [
        c for c in history.clues if c.latest_ns > taken_ns and c.earliest_ns < clue.latest_ns + TAKING_NS
    ]
    crops = {card for crop in state.seat(seat).crops for card in crop.cards}
    return history.forgotten_ns <= taken_ns and not any(
        other.kind == "left" or other.piece in crops
        for other in since
        if place_named(other.zone)[:2] == ("field", seat)
        or (other.kind, other.zone) == ("came", DISCARD.zone)
    )


def _counts_before(history: History, clue: Clue) -> list[tuple[int, int]]:
    """When the number of Talers on that track changed earlier, and to what."""
    return [(at_ns, count) for at_ns, count in history.backs_log[clue.zone] if at_ns < clue.latest_ns]


def _harvested_ns(history: History, cards: Cards) -> float:
    """Infinity if the clues do not go back that far."""
    going = (c for c in history.clues if c.piece in cards and (c.kind, c.zone) != ("left", DISCARD.zone))
    return max((clue.earliest_ns for clue in going), default=math.inf)
