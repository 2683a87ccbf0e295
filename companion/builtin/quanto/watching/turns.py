"""Whose turn it must be for a card to be played, and the cards that come to the display."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from companion.builtin.quanto.rules.cards import is_rainbow, look_of, number_of
from companion.builtin.quanto.rules.play import ACTION_DUE, DEAL_DUE, next_seat
from companion.builtin.quanto.rules.state import Deal, Discard, GoOn, Move, Recognise, Reveal, State
from companion.builtin.quanto.rules.variant import Variant
from companion.builtin.quanto.watching.timeline import MIDDLE, Origin
from companion.builtin.quanto.watching.trails import SCOOP_NS, Trails, was_in_passing
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, by_hand_of
from companion.table.history import Clue

# From this many players on, three sit along one side, and an arm is often taken for the neighbour's.
CROWDED = 5
# The deck's last cards are taken up together, which does not shift it.
LAST_CARDS = 3

Costs = tuple[Cost, ...]
Opening = tuple[tuple[Move, ...], Costs]
"""The moves that must come before an action, and what they assume."""


def acting_seats(variant: Variant, state: State, clues: Sequence[Clue]) -> list[int]:
    """Who may have made these clues: whose turn it is, or soon is, or whose arm alone was seen."""
    seats = [state.turn] if state.due in (*ACTION_DUE, "reveal", "set-up") else []
    seats += [] if state.due in ("play", "set-up") else [next_seat(variant, state) or state.turn]
    seats += [
        seat for clue in clues if len(clue.seats) == 1 or _in_the_last_round(state) for seat in clue.seats
    ]
    return list(dict.fromkeys(seats))


def arm_costs(variant: Variant, seat: int, clues: Sequence[Clue], *, from_the_hand: bool = False) -> Costs:
    """A neighbour may help with cards that lie on the table, but not with one from the player's hand."""
    if not by_hand_of(seat, clues):
        return ()
    after = variant.seats_after(seat)
    if by_hand_of(after[0], clues) and by_hand_of(after[-2], clues):
        return Cost.OTHER_HAND, Cost.OTHER_HAND
    return Cost.OTHER_HAND, *(Cost.UNUSUAL,) * (from_the_hand and len(after) < CROWDED)


def openings(trails: Trails, seat: int, card: str) -> Iterator[Opening]:
    variant, state = trails.variant, trails.state
    if seat == state.turn and state.due == "reveal":
        # Some look at the three cards of a 3 in their hand.
        on_the_mat = not all(map(trails.laid_ns, state.revealed))
        on_the_mat |= trails.was_shown_over("reveal", card)
        undrawn = state.deck > LAST_CARDS and not (state.revealed or trails.deck_was_reached_for_a_three())
        costs = (Cost.UNUSUAL,) * (not on_the_mat) + (Cost.UNFETCHED,) * undrawn
        yield (Reveal(() if card in state.revealed else (card,), rest_in_hand=True),), costs
    elif seat == state.turn and state.due in ACTION_DUE:
        yield (), ()
    elif _may_be_next(variant, state, seat):
        skips = (Cost.FORGOTTEN, *(Cost.UNSEEN,) * bool(state.hands[seat - 1]))
        yield (GoOn(seat),), skips if state.due == "play" else (Cost.UNUSUAL,)
    elif state.due == "play" and state.last_taker:
        yield (), ()  # Straight after a capture the turn is certain, so this is out of turn.
        yield (GoOn(seat),), (Cost.UNEXPLAINED,)
    elif state.due == "set-up":
        # A card of the deal lies under an arm, or under another card.
        if seat == state.turn and variant.cards_due(state) <= 1:
            yield (GoOn(seat),), (Cost.UNSEEN, Cost.FORGOTTEN)
    else:
        waiting = [
            other for other in variant.seats_after(state.turn) if state.hands[other - 1] or other == seat
        ]
        missed = min(waiting.index(seat) + (state.due == "play"), 2)
        undone = {"play": (), "refill": (Cost.FORGOTTEN,)}.get(state.due, (Cost.FORGOTTEN, Cost.UNUSUAL))
        # People forget a whole refill, and seldom the rest of one.
        undone += (Cost.UNSEEN,) * (state.unshown or (state.due == "refill" and trails.is_half_refilled()))
        yield (GoOn(seat),), (*undone, *(Cost.FORGOTTEN, Cost.UNSEEN) * missed)


def _in_the_last_round(state: State) -> bool:
    return not state.deck and min(state.hands) <= 1


def _may_be_next(variant: Variant, state: State, seat: int) -> bool:
    """People draw late or before the refill, so nobody knows who got the deck's last cards."""
    if state.due == "refill" and not state.unshown:
        return seat == next_seat(variant, state) and state.deck + state.hands[state.turn - 1] <= variant.hand
    passed = takewhile(seat.__ne__, (state.turn, *variant.seats_after(state.turn)))
    miscounted = not state.hands[seat - 1] or all(state.hands[other - 1] <= 1 for other in passed)
    return state.due == "play" and _in_the_last_round(state) and miscounted


def in_the_middle(trails: Trails) -> Iterator[Explanation]:
    """Refills, reveals and discards."""
    state, clues = trails.state, trails.clues
    new = [clue for clue in clues if clue.kind == "came" and clue.piece in trails.new]
    # A card with an arm beside it may only be held out. It is tried if it moves on, or one is to be dealt.
    is_due = state.due in DEAL_DUE
    laid = [c for c in new if c.zone in MIDDLE and (c.sure or is_due or len(trails.of[c.piece]) > 1)]
    plain_tried = False
    for clue in laid:
        card = clue.piece
        # Among cards with no effect that came together, it makes no difference which was which.
        plain = not _has_an_effect(card) and number_of(card) != 1 and clue is not laid[-1]
        plain &= len(trails.of[card]) == 1
        if not (plain and plain_tried and not laid[0].precedes(clue)):
            # A discard that ends the turn seldom comes in one frame with other cards.
            crowded = sum(other.latest_ns == clue.latest_ns for other in new) > 1
            odd = (Cost.UNUSUAL, Cost.MOVE) * (crowded and not _has_an_effect(card) and state.due == "play")
            yield from _new_card(trails, clue, (clue,), odd + (Cost.STACKED, Cost.UNUSUAL) * (not clue.sure))
        plain_tried |= plain
        for other in clues:
            # One that was entered by hand has never been seen, so it is missed from the very start.
            missed = other.kind == "left" and not other.earliest_ns and other.piece in state.face_up
            if missed and look_of(other.piece) == look_of(card):
                yield Explanation((Recognise(other.piece, card),), (clue, other))
    elsewhere = {clue.piece: clue for clue in new if clue.zone not in MIDDLE and clue.sure}
    for clue in elsewhere.values() if len(elsewhere) > 1 or state.due == "refill" else ():
        if all(other.piece != clue.piece for other in laid):
            yield from _laid_for_a_moment(trails, clue, is_one_of_several=len(elsewhere) > 1)


def _laid_for_a_moment(trails: Trails, taken: Clue, *, is_one_of_several: bool) -> Iterator[Explanation]:
    """It lay in the display for too short a time to come to rest there, and was then taken."""
    at_once = is_one_of_several and trails.state.due in ACTION_DUE
    if not taken.seats:  # Between two photos there is time for a 2 or a 3, and all that follows it.
        costs: Costs = (Cost.UNSEEN,) * (not at_once or number_of(taken.piece) not in (2, 3))
    elif any(c.kind == "came" and taken.earliest_ns - c.latest_ns > SCOOP_NS for c in trails.clues):
        return
    else:
        costs = Cost.STACKED, *(Cost.UNSEEN,) * (not trails.was_shown_over("display", taken.piece))
    yield from _new_card(trails, taken, (), (Cost.UNUSUAL, *costs))


def _has_an_effect(card: str) -> bool:
    """Whether more cards follow it when it is discarded."""
    return number_of(card) in (2, 3) or is_rainbow(card)


def _new_card(trails: Trails, clue: Clue, explained: tuple[Clue, ...], costs: Costs) -> Iterator[Explanation]:
    variant, state, card, on_reveal = trails.variant, trails.state, clue.piece, clue.zone == "reveal"
    origin = trails.timeline.origin(clue) if explained else Origin.UNKNOWN
    way = trails.of[card][: trails.of[card].index(clue) + 1] if explained else []
    stops = (stop for stop, after in pairwise(way) if not was_in_passing(stop, after))
    costs += (Cost.PUT_BACK,) * any(stop.kind == "came" and stop.zone not in MIDDLE for stop in stops)
    # A payment that followed a 1 has to be for this card, unless it may have been for the 1 before.
    paying = None if state.last_one in trails.timeline.paid else trails.timeline.paid.get(card)
    if card not in state.revealed and variant.cards_due(state):
        drawn = costs + (Cost.UNOWED,) * bool(paying)
        drawn += (Cost.UNFETCHED,) * (origin is Origin.HAND and not state.unshown and state.deck > LAST_CARDS)
        if state.due == "reveal":
            yield Explanation((Reveal((card,)),), explained, drawn + (Cost.UNUSUAL,) * (not on_reveal))
        else:
            anybody = state.due == "set-up" or trails.timeline.came_in_a_packet(clue)
            drawn += () if anybody else arm_costs(variant, state.turn, explained)
            yield Explanation((Deal((card,)),), explained, drawn + (Cost.UNUSUAL,) * on_reveal)
    costs += (Cost.UNUSUAL, Cost.UNUSUAL) * on_reveal + (
        trails.costs_from_the_hand(clue) if explained else ()
    )
    # Few throw a card away that could take another.
    costs += (Cost.UNUSUAL,) * (number_of(card) > 3 and number_of(card) in map(number_of, state.display))
    # Where no arm showed as it was laid, one may have on its way there.
    with_an_arm = [one for one in way if one.seats][-1:]
    for seat in acting_seats(variant, state, with_an_arm):
        of_the_seat = arm_costs(variant, seat, with_an_arm, from_the_hand=card not in state.revealed)
        of_the_seat += (Cost.UNOWED,) * bool(paying and seat not in paying)
        for first, assumed in openings(trails, seat, card):
            moves = (*first, Discard(seat, card))
            yield Explanation(moves, explained, assumed + costs + of_the_seat, only_if_legal=True)
