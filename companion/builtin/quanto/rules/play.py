"""The rules of Quanto: what each move does. `fouls` says which actions are allowed."""

from collections.abc import Iterable
from typing import NoReturn, TypeVar

from msgspec.structs import replace

from companion.builtin.quanto.rules.cards import UNSEEN, is_rainbow, is_unseen, look_of, number_of
from companion.builtin.quanto.rules.fouls import foul_in, left_behind, quanto_of
from companion.builtin.quanto.rules.state import (
    Action,
    Bank,
    Capture,
    Cards,
    Count,
    Deal,
    Discard,
    Extend,
    Finish,
    GoOn,
    Move,
    Open,
    Quanto,
    Rearrange,
    Recognise,
    Reveal,
    State,
    Take,
)
from companion.builtin.quanto.rules.variant import Variant
from companion.games.game import Foul, IllegalMove
from companion.wording import Phrase, say

T = TypeVar("T")

ACTION_DUE = ("play", "second", "choose")
DEAL_DUE = ("set-up", "refill", "rainbow")


def start(variant: Variant) -> State:
    players = len(variant.seats)
    return State(
        turn=variant.first_seat,
        due="set-up",
        deck=len(variant.cards) - players * variant.hand,
        hands=(variant.hand,) * players,
        piles=(0,) * players,
        captured=((),) * players,
        quantos=(None,) * players,
    )


def play(variant: Variant, state: State, move: Move, *, let_stand: bool = False) -> State:
    """Raises IllegalMove; with `let_stand`, only for a move that cannot be carried out."""
    _check_possible(variant, state, move)
    if not let_stand and isinstance(move, Action) and (foul := foul_in(variant, state, move)):
        raise IllegalMove(foul)
    return carry_out(variant, state, move)


def carry_out(variant: Variant, state: State, move: Move) -> State:
    """For a move that is known to be possible."""
    match move:
        case Deal():
            return _deal(variant, state, move.cards)
        case Reveal():
            state = replace(state, deck=state.deck - len(move.cards), revealed=state.revealed + move.cards)
            rest = variant.cards_due(state)
            if rest and not move.rest_in_hand:
                return state
            return replace(state, due="choose", deck=state.deck - rest, unshown=state.unshown + rest)
        case GoOn():
            return _go_on(variant, state, move.seat)
        case Rearrange():
            return _rearrange(variant, state, move)
        case Recognise():
            return _recognise(state, move)
        case Finish():
            return replace(_join(state), due="over", missing=0 if move.early else state.unplayed)
        case Count():
            return replace(state, piles=move.piles, missing=0)
        case Discard():
            return _discard(variant, _play_card(state, move), move.card)
    state = _play_card(state, move)
    if variant.lenient and isinstance(move, Capture) and (left := left_behind(state, move)):
        state = replace(state, overlooked=number_of(left[0]))
    return _end_action(variant, _take(state, move))


def winners(variant: Variant, state: State) -> tuple[int, ...]:
    if state.due != "over":
        return ()
    totals = {seat: sum(state.piles[mate - 1] for mate in variant.team_of(seat)) for seat in variant.seats}
    return tuple(seat for seat, total in totals.items() if total == max(totals.values()))


def next_seat(variant: Variant, state: State) -> int | None:
    """A player with no cards is skipped."""
    return next((seat for seat in variant.seats_after(state.turn) if state.hands[seat - 1]), None)


def with_seat(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[: seat - 1], value, *values[seat:])


def added(counts: tuple[int, ...], seat: int, count: int) -> tuple[int, ...]:
    return with_seat(counts, seat, counts[seat - 1] + count)


def _play_card(state: State, move: Action) -> State:
    state = replace(state, turn=move.seat, payers=(), last_taker=0, overlooked=0)
    if move.card in state.revealed:
        return replace(state, revealed=(), waiting=state.waiting + _without(state.revealed, [move.card]))
    return _one_less_unplayed(state, move.seat)


def _one_less_unplayed(state: State, seat: int) -> State:
    """Nobody sees the hands. If this one is empty by our count, then the card was counted elsewhere."""
    if not state.hands[seat - 1]:
        if state.deck:
            return replace(state, deck=state.deck - 1)
        seat = state.hands.index(max(state.hands)) + 1
    return replace(state, hands=added(state.hands, seat, -1))


def _take(state: State, move: Take) -> State:
    state = replace(state, display=_without(state.display, move.taken))
    cards = (*move.taken, move.card)
    match move:
        case Capture():
            return _score(state, move.seat, cards)
        case Open():
            # A second Quanto that is left standing goes on top of the first.
            own = state.quantos[move.seat - 1]
            return _with_quanto(state, move.seat, Quanto(move.tile, (own.cards if own else ()) + cards))
        case Extend():
            quanto = quanto_of(state, move.owner)
            return _with_quanto(state, move.owner, Quanto(quanto.tile, quanto.cards + cards))
        case Bank():
            banked = quanto_of(state, move.owner).cards + cards
            return _score(_with_quanto(state, move.owner, None), move.seat, banked)


def _with_quanto(state: State, seat: int, quanto: Quanto | None) -> State:
    return replace(state, quantos=with_seat(state.quantos, seat, quanto))


def _score(state: State, seat: int, cards: Cards) -> State:
    captured = with_seat(state.captured, seat, state.captured[seat - 1] + cards)
    return replace(state, captured=captured, piles=added(state.piles, seat, len(cards)), last_taker=seat)


def _discard(variant: Variant, state: State, card: str) -> State:
    state = replace(state, display=(*state.display, card))
    if number_of(card) == 1:
        state = replace(state, last_one=card, last_paid=state.turn)
    if is_rainbow(card) and state.deck:
        return replace(state, due="rainbow", effect=number_of(card))
    return _effect(variant, state, number_of(card))


def _effect(variant: Variant, state: State, number: int) -> State:
    if number == 1:
        piles, payers = state.piles, tuple(variant.payers(state, state.turn))
        for payer in payers:
            piles = added(added(piles, payer, -1), state.turn, 1)
        state = replace(state, piles=piles, payers=payers)
    if number == 2 and state.hands[state.turn - 1]:
        return replace(state, due="second")
    if number == 3 and state.deck:
        return replace(state, due="reveal")
    return _end_action(variant, state)


def _deal(variant: Variant, state: State, cards: Cards) -> State:
    joining = min(state.unshown, len(cards)) if state.due == "refill" else 0
    deck, unshown = state.deck - len(cards) + joining, state.unshown - joining
    state = replace(state, deck=deck, unshown=unshown, display=state.display + cards)
    if state.due == "rainbow":
        return _effect(variant, replace(state, effect=0), state.effect)
    if variant.cards_due(state):
        return state
    return replace(state, due="play") if state.due == "set-up" else _end_turn(variant, state)


def _join(state: State) -> State:
    if not (state.waiting or state.revealed):
        return state
    return replace(state, display=state.display + state.waiting + state.revealed, waiting=(), revealed=())


def _end_action(variant: Variant, state: State) -> State:
    state = replace(_join(state), due="refill")
    return state if variant.cards_due(state) else _end_turn(variant, state)


def _end_turn(variant: Variant, state: State) -> State:
    state = replace(state, deck=state.deck + state.unshown, unshown=0)
    drawn = max(0, min(variant.hand - state.hands[state.turn - 1], state.deck))
    state = replace(state, deck=state.deck - drawn, hands=added(state.hands, state.turn, drawn))
    seat = next_seat(variant, state)
    return replace(state, due="over") if seat is None else replace(state, turn=seat, due="play")


def _go_on(variant: Variant, state: State, seat: int) -> State:
    if state.due == "rainbow" and state.effect == 1:
        state = _effect(variant, state, 1)
    state = _end_turn(variant, replace(_join(state), effect=0))
    return state if state.due == "over" else replace(state, turn=seat)


def _rearrange(variant: Variant, state: State, move: Rearrange) -> State:
    """Cards that are gone count as unplayed again. If they never come back, the total is off at the end."""
    after = replace(state, display=move.display, quantos=move.quantos, revealed=(), waiting=())
    lying = after.face_up
    gone = len(_without(state.face_up, lying))
    if state.deck:
        after = replace(after, deck=state.deck + gone)
    else:
        after = replace(after, hands=added(state.hands, state.turn, gone))
    for _ in range(min(len(set(lying) - state.known), after.unplayed)):
        after = replace(after, deck=after.deck - 1) if after.deck else _one_less_unplayed(after, after.turn)
    captured = tuple(_without(cards, lying) for cards in state.captured)
    for seat, before, now in zip(variant.seats, state.captured, captured, strict=True):
        after = replace(after, piles=added(after.piles, seat, len(now) - len(before)))
    after = replace(after, captured=captured)
    if state.due == "play" and after.unplayed:
        return after
    if state.due == "set-up":
        return after if variant.cards_due(after) else replace(after, due="play")
    return _end_turn(variant, replace(after, effect=0))


def _recognise(state: State, move: Recognise) -> State:
    swaps = {move.thought: move.card} | ({} if move.card == UNSEEN else {move.card: move.thought})

    def swapped(cards: Cards) -> Cards:
        return tuple(swaps.get(card, card) for card in cards)

    return replace(
        state,
        display=swapped(state.display),
        revealed=swapped(state.revealed),
        waiting=swapped(state.waiting),
        captured=tuple(map(swapped, state.captured)),
        quantos=tuple(quanto and Quanto(quanto.tile, swapped(quanto.cards)) for quanto in state.quantos),
    )


def _without(cards: Cards, taken: Iterable[str]) -> Cards:
    rest = list(cards)
    for card in taken:
        if card in rest:
            rest.remove(card)
    return tuple(rest)


def _check_possible(variant: Variant, state: State, move: Move) -> None:
    if (state.due == "over") != isinstance(move, Count):
        _refuse(say("quanto.refused.over" if state.due == "over" else "quanto.refused.not-now"))
    match move:
        case Deal() | Reveal():
            _check_turned_up(variant, state, move)
        case Recognise() if not _may_be_swapped(variant, state, move):
            _refuse(say("quanto.refused.no-such-card"))
        case GoOn():
            _check_seat(variant, move.seat)
        case Count() if len(move.piles) != len(variant.seats) or sum(move.piles) > len(variant.cards):
            _refuse(say("quanto.refused.count", total=len(variant.cards)))
        case Rearrange() if len(move.quantos) != len(variant.seats):
            _refuse(say("quanto.refused.not-now"))
        case Discard() | Capture() | Open() | Extend() | Bank():
            _check_action(variant, state, move)


def _may_be_swapped(variant: Variant, state: State, move: Recognise) -> bool:
    if move.card == UNSEEN:
        return any(move.thought in cards for cards in state.captured)
    return look_of(move.thought) == look_of(move.card) and move.card in variant.cards


def _check_turned_up(variant: Variant, state: State, move: Deal | Reveal) -> None:
    least = 0 if state.revealed and isinstance(move, Reveal) and move.rest_in_hand else 1
    if isinstance(move, Reveal) != (state.due == "reveal") or not least <= len(
        move.cards
    ) <= variant.cards_due(state):
        _refuse(say("quanto.refused.not-now"))
    _check_new(variant, state, move.cards)


def _check_action(variant: Variant, state: State, move: Action) -> None:
    _check_seat(variant, move.seat)
    if state.due not in ACTION_DUE:
        _refuse(say("quanto.refused.not-now"))
    if state.due != "choose":
        _check_new(variant, state, (move.card,))
    elif move.card not in state.revealed:
        _refuse(say("quanto.refused.not-revealed"))
    if isinstance(move, Take) and len(_without(state.display, move.taken)) + len(move.taken) != len(
        state.display
    ):
        _refuse(say("quanto.refused.not-in-display"))
    if isinstance(move, Extend | Bank):
        _check_seat(variant, move.owner)
        if state.quantos[move.owner - 1] is None:
            _refuse(say("quanto.refused.no-quanto", seat=move.owner))


def _check_new(variant: Variant, state: State, cards: Cards) -> None:
    seen = [card for card in cards if not is_unseen(card)]
    if len(set(seen) - state.known) < len(seen) or any(card not in variant.cards for card in seen):
        _refuse(say("quanto.refused.no-such-card"))


def _check_seat(variant: Variant, seat: int) -> None:
    if seat not in variant.seats:
        _refuse(say("common.no-such-seat", number=seat))


def _refuse(text: Phrase) -> NoReturn:
    raise IllegalMove(Foul("impossible", text))
