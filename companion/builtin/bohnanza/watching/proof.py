"""Whether the camera has seen enough of a foul in Bohnanza for anybody to be told of it, and how soon."""

import math
from itertools import islice, pairwise, takewhile
from operator import attrgetter

from companion.builtin.bohnanza.rules.moves import Draw, Harvest, Move, Plant, Pocket, Reveal, Trade, Uncover
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place
from companion.builtin.bohnanza.rules.state import DRAWN_CARDS, State, top_run
from companion.builtin.bohnanza.rules.variant import Variant
from companion.builtin.bohnanza.watching.case import ONE_REACH_NS, place_named, whereabouts
from companion.builtin.bohnanza.watching.talers import surplus
from companion.referee.turns.costs import ODD, Cost
from companion.referee.turns.watcher import FOUL_AFTER_S, Told
from companion.table.clues import CARRIED_NS
from companion.table.history import Clue, History

# Some take their Talers first, and scoop the beans up afterwards.
TALER_FIRST_S = 4.5
# Most take it straight afterwards, and it tells that a harvest was larger than it looked.
TALER_NEXT_S = 4.0
# A row that lacks more cards than this is still being dealt.
MOST_HIDDEN_IN_A_DEAL = 2
# These fouls are one card too many, or too few, in a step of the turn. The others are none in another's turn.
_COUNTED = ("third-card", "third-reveal", "too-many-drawn", "plant-first")
_STEPS = {"third-card": attrgetter("planted"), "too-many-drawn": attrgetter("drawn")}
_BY_THE_TURN = ("side-trade", "out-of-turn", "planted-late", "plant-first")
_GUESSED = ODD | {Cost.UNFETCHED, Cost.UNTIMELY}


def patience_s(variant: Variant, told: Told[State, Move], history: History) -> float:
    assert told.foul is not None
    move, state, code = told.move, told.before, told.foul.code
    dealing = not state.plantings and any(player.owed > MOST_HIDDEN_IN_A_DEAL for player in state.seats)
    if dealing or not _lies_or_stands(told, history):
        return math.inf
    if code in _COUNTED and (variant.hidden_hands or not _is_counted_for_sure(told, code)):
        return math.inf
    if (
        code == "cannot-afford"
        and variant.hidden_hands
        and state.seat(told.foul.seat or state.turn.seat).crops
    ):
        return math.inf  # Cards from the hand may have made a harvest pay more than was counted.
    if code in _BY_THE_TURN and not _is_the_turn_known(told):
        return math.inf
    match move:
        case Plant() if code in ("wrong-card", *_BY_THE_TURN) and not _was_followed(told, move.card, code):
            return math.inf
        case Plant() if code == "traded-on" and _may_have_been_withdrawn(told, move, history):
            return math.inf
        case Draw() if whereabouts(state).get(move.cards[0], DECK).seat not in (0, move.seat):
            return math.inf  # It may be an offer that was withdrawn.
        case Draw() if _came_from_the_deck(told, move.cards[0]):
            return math.inf
        case Harvest() if _may_have_had_more(variant, told, move, history) or _was_paid(told, move, history):
            return math.inf
        case Harvest():
            return TALER_NEXT_S
        case Pocket():
            return _of_a_taler(variant, state, move.seat, history)
    return FOUL_AFTER_S


def _lies_or_stands(told: Told[State, Move], history: History) -> bool:
    """Its card is in view, or play has gone on over it. Otherwise it may be on its way back."""
    for laid in [clue for clue in told.explanation.clues if clue.kind == "came"][-1:]:
        later = (c for c in history.clues if c.kind == "came" and c.earliest_ns > laid.earliest_ns)
        played = any(c.piece != laid.piece and place_named(c.zone).kind != "row" for c in later)
        return played or history.shows(laid.piece, laid.zone)
    return True


def _was_followed(told: Told[State, Move], card: str, code: str) -> bool:
    """One that was long out of sight may have lain elsewhere, and one from the offer have been turned up."""
    kinds = {clue.kind for clue in told.explanation.clues}
    if (code == "wrong-card" and "left" not in kinds) or (code == "side-trade" and kinds <= {"came"}):
        return False  # It had been lost from sight in its row, so its place there is a guess.
    own = [clue for clue in told.explanation.clues if clue.piece == card]
    ways = (b.earliest_ns - a.latest_ns for a, b in pairwise(own) if a.kind == "left")
    offered = any((clue.kind, clue.zone) == ("came", OFFER.zone) for clue in own)
    return max(ways, default=0) < CARRIED_NS and not offered


def _may_have_been_withdrawn(told: Told[State, Move], move: Plant, history: History) -> bool:
    """It was not seen to go, a third seat's arm took it, or it was long out of sight and no arm was seen."""
    assert told.foul is not None
    return all(clue.kind == "came" for clue in told.explanation.clues) or any(
        clue.seats.isdisjoint((move.seat, told.foul.seat))
        and (clue.seats or clue.latest_ns - history.last_read_ns(clue.piece, clue.zone) > CARRIED_NS)
        for clue in told.explanation.clues
        if clue.kind == "left"
    )


def _is_the_turn_known(told: Told[State, Move]) -> bool:
    """It has no foul and cannot have ended. It needed no guess, or its seat planted from its own row."""
    turn = _this_turn(told)
    if any(one.foul or _may_be_of_the_next_turn(one) for one in turn):
        return False
    return not any(ODD & {*one.explanation.costs} for one in turn) or any(
        isinstance(one.move, Plant)
        and one.move.card in one.before.seat(one.after.turn.seat).row
        and one.move.seat == one.after.turn.seat
        and not ODD & {*one.explanation.costs}
        for one in turn
    )


def _may_be_of_the_next_turn(told: Told[State, Move]) -> bool:
    """It came in the wrong step, or the next seat planted a card that was only guessed to be traded."""
    first, last = told.explanation.moves[0], told.explanation.moves[-1]
    guessed = isinstance(first, Uncover) and isinstance(last, Plant) and first.seat != last.seat
    return Cost.UNTIMELY in told.explanation.costs or (guessed and last.seat == told.before.next_seat)


def _this_turn(told: Told[State, Move]) -> list[Told[State, Move]]:
    return list(takewhile(lambda one: one.after.turn.number == told.before.turn.number, told.before_it()))


def _is_counted_for_sure(told: Told[State, Move], code: str) -> bool:
    """Whether each card of the step was seen for what it is."""
    if code not in _STEPS:
        return _are_the_reveals_sure(told)
    step, turn = _STEPS[code], (told, *_this_turn(told))
    # The turn's first move found the counts of the turn before.
    steps = (one for one in turn if step(one.after.turn) > (0 if one is turn[-1] else step(one.before.turn)))
    late = code == "third-card" and told.before.turn.drawn
    if isinstance(told.move, Draw) and any(_may_have_surfaced(one, told.move.seat) for one in turn):
        return False
    return not (late or any(_GUESSED & {*one.explanation.costs} for one in steps))


def _may_have_surfaced(told: Told[State, Move], seat: int) -> bool:
    """A card that comes out from under its neighbour is easily counted as drawn, even before the trading."""
    if isinstance(told.move, Plant) and told.move.seat == seat and told.after.turn.drawn:
        return True
    in_its_row = isinstance(told.move, Uncover) and told.move.seat == seat
    return (in_its_row and len(told.explanation.moves) == 1) or Cost.UNTIMELY in told.explanation.costs


def _are_the_reveals_sure(told: Told[State, Move]) -> bool:
    """A card that comes out from under its neighbour is easily taken for one from the deck."""
    hidden = any(player.owed > 0 for player in told.before.seats)
    for one in (told, *_this_turn(told)):
        old, new = one.before.turn, one.after.turn
        counted = (old.planted, old.revealed, old.drawn) != (new.planted, new.revealed, new.drawn)
        after_a_draw = new.drawn and isinstance(one.move, Plant) and one.move.seat == told.before.turn.seat
        revealed = old.revealed if old.number == new.number else 0
        past_the_offer = new.revealed > revealed and not isinstance(one.move, Reveal)
        shown = {clue.piece for clue in one.explanation.clues if clue.kind == "came"}
        buried = isinstance(one.move, Plant) and one.move.card not in shown
        guessed = isinstance(one.move, Uncover) or (
            counted and (buried or {*_GUESSED, Cost.UNUSUAL} & {*one.explanation.costs})
        )
        doubtful = hidden or one is told or isinstance(one.move, Harvest)
        if guessed or after_a_draw or (past_the_offer and doubtful):
            return False
    return True


def _came_from_the_deck(told: Told[State, Move], card: str) -> bool:
    """A hand that draws may pause over its traded cards, which looks like a card that was turned up."""
    return any(
        one.move == Trade(told.before.turn.seat, card) and card not in whereabouts(one.before)
        for one in islice(told.before_it(), DRAWN_CARDS)
    )


def _may_have_had_more(variant: Variant, told: Told[State, Move], move: Harvest, history: History) -> bool:
    """More cards would excuse it, and they went out of sight in the same reach or one is unaccounted for."""
    player = told.before.seat(move.seat)
    counted = (*top_run(player.fields[move.field - 1]), *move.unseen)
    beans = {bean_of(card) for card in (*player.fields[move.field - 1][-1:], *move.unseen)}
    others = {
        clue.piece
        for clue in history.clues
        if clue.kind in ("left", "hidden", "covered") and bean_of(clue.piece) in beans
        if clue.piece not in counted and any(_is_with(clue, own, history) for own in told.explanation.clues)
    }
    crop = told.after.seat(move.seat).crop
    short = variant.beans[crop.bean].first_pay - len(crop.cards) if crop and not variant.forced_harvest else 0
    row = Place("row", move.seat).zone
    buried = {card for card in player.row if bean_of(card) in beans and not history.shows(card, row)}
    if buried and 0 < short <= len(buried | others) + player.owed:
        return True
    if short > len(others) + max(player.owed, 1):
        return False
    if others or short > 1:
        return True
    tops = [
        (cards[-1], field) for field, cards in enumerate(player.fields, 1) if cards and field != move.field
    ]
    return bool(player.loose) or any(
        bean_of(card) in beans and not history.shows(card, Place("field", move.seat, field).zone)
        for card, field in tops
    )


def _is_with(clue: Clue, other: Clue, history: History) -> bool:
    vanished = clue.kind == "left" and history.zone_of(clue.piece) in (None, DISCARD.zone)
    return clue.overlaps(other) or (vanished and abs(clue.latest_ns - other.latest_ns) < ONE_REACH_NS)


def _was_paid(told: Told[State, Move], move: Harvest, history: History) -> bool:
    since_ns = min(clue.earliest_ns for clue in told.explanation.clues)
    talers = Place("talers", move.seat).zone
    return any(clue.zone == talers and clue.earliest_ns > since_ns for clue in history.clues)


def _of_a_taler(variant: Variant, state: State, seat: int, history: History) -> float:
    """It is unearned only if no run may have gone meanwhile."""
    runs = [top_run(field) for field in state.seat(seat).fields if field]
    zones = [Place("field", seat, number).zone for number in (1, 2, 3)]
    all_there = all(any(history.shows(run[-1], zone) for zone in zones) for run in runs)
    if not all_there or surplus(history, state, seat, history.backs[Place("talers", seat).zone]) <= 0:
        return math.inf
    ripe = any(variant.beans[bean_of(run[0])].talers_for(len(run)) for run in runs)
    return TALER_FIRST_S if ripe else FOUL_AFTER_S
