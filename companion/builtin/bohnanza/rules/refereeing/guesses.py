"""Guesses whose turn it is, and how far it has got, from where cards go. Nobody announces either."""

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.places import DECK, Place
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    State,
    Turn,
    deck_size,
    is_stand_in,
    must_plant,
)
from companion.builtin.bohnanza.rules.variant import Variant


def turn_at_planting(variant: Variant, state: State, seat: int, *, loose: bool = False) -> State:
    """The next player's turn begins when they plant from their row, if the last turn has got far enough."""
    begins = (state.turn.open and not loose) or (seat == state.next_seat and _may_pass(state))
    return begin_turn(variant, state, seat) if begins else state


def turn_at_reveal(variant: Variant, state: State) -> State:
    """A reveal after the second may be the first of another turn."""
    turn = state.turn
    done = turn.revealed >= REVEALED_CARDS
    if variant.hidden_hands:
        return _hidden_turn_at_reveal(variant, state, done=done)
    if turn.stray_seat and (done or not turn.planted):
        return begin_turn(variant, state, turn.stray_seat, planted=1)
    if done and (turn.drawn or not must_plant(state, state.next_seat)):
        return begin_turn(variant, state, state.next_seat)
    return state


def traders(turn: Turn) -> set[int]:
    """Who counts as the active player in a trade. The next may start while others still plant."""
    return {turn.seat} if turn.revealed or turn.drawn else {turn.seat, turn.previous_seat}


def earlier_reveal(state: State, card: str) -> State | None:
    """Put a card that never touched the offer down to an earlier turn; None if it must be this turn's."""
    turn = state.turn
    if turn.late_reveals and (not turn.revealed or is_stand_in(card)):
        return state.with_turn(late_reveals=turn.late_reveals - 1)
    if state.lost_reveals and (is_stand_in(card) or turn.revealed >= REVEALED_CARDS):
        return replace(state, lost_reveals=state.lost_reveals - 1)
    return None


def may_come_from_deck(state: State, source: Place, seat: int) -> bool:
    """A card that left another row unseen may have been harvested, and shuffled in."""
    return source == DECK or (source.kind == "loose" and source.seat != seat and state.pile.pass_number > 1)


def from_hidden_hand(variant: Variant, state: State, card: str, target: Place) -> State:
    """Nobody can tell whose hand it was, so the turn is only guessed, and nothing here is a foul."""
    turn, seat = state.turn, target.seat
    played_out = turn.revealed >= REVEALED_CARDS or turn.cards > REVEALED_CARDS
    could_open = seat == state.next_seat and target.kind == "field" and not is_stand_in(card)
    if could_open and played_out and not state.offer and deck_size(variant, state)[1] > 0:
        state = begin_turn(variant, state, seat)
    turn = state.turn
    planted = turn.planted + (seat == turn.seat and not turn.revealed)
    return replace(state, in_hands=state.in_hands - 1).with_turn(
        planted=min(planted, MOST_PLANTED), last_planter=seat
    )


def begin_turn(variant: Variant, state: State, seat: int, planted: int = 0) -> State:
    """The last turn's reveals and draws that were not seen are taken to have happened."""
    old, hidden = state.turn, variant.hidden_hands
    skipped = not hidden and (old.open or not (old.planted or old.revealed or old.drawn))
    unrevealed = 0 if skipped else max(REVEALED_CARDS - old.revealed, 0)
    undrawn = 0 if skipped else max(DRAWN_CARDS - old.drawn, 0)
    if hidden:
        # Revealed cards that skipped the offer were counted as hand cards.
        state, unrevealed = replace(state, in_hands=state.in_hands + undrawn + unrevealed), 0
    else:
        state = state.with_seat(old.seat, owed=max(state.seat(old.seat).owed, 0) + undrawn)
    previous = (seat - 2) % len(state.seats) + 1 if old.open else old.seat
    turn = Turn(seat, old.number + 1, planted, late_reveals=unrevealed, previous_seat=previous)
    state = replace(state, turn=turn, lost_reveals=state.lost_reveals + old.late_reveals)
    if state.pile.fresh and deck_size(variant, state)[0] > DRAWN_CARDS:
        return replace(state, pile=replace(state.pile, fresh=()))
    return state


def _hidden_turn_at_reveal(variant: Variant, state: State, *, done: bool) -> State:
    """With hidden hands, whoever planted last before a reveal is nearly always the active player."""
    turn = state.turn
    planter = 0 if done and turn.last_planter == turn.seat else turn.last_planter
    if done:
        return begin_turn(variant, state, planter or state.next_seat)
    return state.with_turn(seat=planter) if planter and not turn.revealed and not turn.planted else state


def _may_pass(state: State) -> bool:
    """The active player has got far enough. A harvest may have swallowed both revealed cards."""
    turn = state.turn
    harvested = any(seat.crop and seat.crop.turn == turn.number for seat in state.seats)
    return bool(turn.revealed or turn.drawn or (turn.planted and harvested))
