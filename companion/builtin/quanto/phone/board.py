"""Quanto on the phone: the table, what is due, and a sentence for each move."""

from bisect import bisect
from functools import lru_cache

from companion.builtin.quanto.rules.cards import (
    UNSEEN,
    card_name,
    card_names,
    number_of,
    numbers_of,
    shown,
    shown_tile,
)
from companion.builtin.quanto.rules.data import NUMBERS
from companion.builtin.quanto.rules.fouls import cards_with, quanto_of, written_sum
from companion.builtin.quanto.rules.play import ACTION_DUE, winners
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
    Rearrange,
    Recognise,
    Reveal,
    State,
)
from companion.builtin.quanto.rules.sums import Numbers, groups_in
from companion.builtin.quanto.rules.variant import Variant
from companion.games.display import Board, Hint, ZoneView
from companion.wording import Phrase, say


def board(variant: Variant, state: State) -> Board:
    return Board(
        headline=headline(variant, state),
        zones=(*_middle(variant, state), *(zone for seat in variant.seats for zone in _place(state, seat))),
        active_seat=None if state.due in ("set-up", "over") else state.turn,
        facts=_facts(state),
        teams=variant.teams if variant.partners else (),
        hints=_hints(state.display, variant.cards) if state.due in ACTION_DUE else (),
    )


def headline(variant: Variant, state: State) -> Phrase:
    seat, count = state.turn, variant.cards_due(state)
    match state.due:
        case "set-up":
            return say("quanto.due.set-up", hand=variant.hand, count=count)
        case "play":
            return say("quanto.due.play", seat=seat)
        case "rainbow":
            return say("quanto.due.rainbow", seat=seat)
        case "second":
            return say("quanto.due.second", seat=seat)
        case "reveal":
            return say("quanto.due.reveal", seat=seat, count=count)
        case "choose":
            return say("quanto.due.choose", seat=seat)
        case "refill":
            return say("quanto.due.refill", seat=seat, count=count)
    best = winners(variant, state)
    return say("quanto.due.over", seats=best, count=len(best))


def describe(variant: Variant, state: State, move: Move) -> Phrase:
    match move:
        case Deal():
            return say("quanto.move.deal", cards=card_names(move.cards))
        case Reveal():
            return say("quanto.move.reveal", seat=state.turn, cards=card_names(move.cards))
        case GoOn():
            return say("quanto.move.go-on", seat=move.seat)
        case Rearrange():
            return say("quanto.move.rearrange")
        case Recognise():
            return say("quanto.move.recognise", card=card_name(move.thought))
        case Finish():
            return say("quanto.move.finish-early" if move.early else "quanto.move.finish")
        case Count():
            return say("quanto.move.count", piles=move.piles)
    return _describe_action(variant, state, move)


def _describe_action(variant: Variant, state: State, move: Action) -> Phrase:
    seat, card = move.seat, card_name(move.card)
    if isinstance(move, Discard):
        if number_of(move.card) == 1 and (payers := variant.payers(state, seat)):
            return say("quanto.move.discard-one", seat=seat, card=card, seats=payers, count=len(payers))
        return say("quanto.move.discard", seat=seat, card=card)
    cards = card_names((move.card, *move.taken))
    match move:
        case Capture() if move.card == UNSEEN:
            return say("quanto.move.capture-unseen", seat=seat, taken=cards[1:], count=len(cards))
        case Capture():
            return say("quanto.move.capture", seat=seat, card=card, taken=cards[1:], count=len(cards))
        case Open():
            return say("quanto.move.open", seat=seat, cards=cards, tile=move.tile)
        case Extend():
            return say("quanto.move.extend", seat=seat, cards=cards, tile=quanto_of(state, move.owner).tile)
        case Bank():
            quanto = quanto_of(state, move.owner)
            return say("quanto.move.bank", seat=seat, tile=quanto.tile, count=len(cards) + len(quanto.cards))


def _middle(variant: Variant, state: State) -> list[ZoneView]:
    zones = [_open_cards("display", state.display)]
    if turned_up := state.waiting + state.revealed:
        zones.append(_open_cards("reveal", turned_up))
    deck = ZoneView("deck", say("quanto.zone.deck"), style="pile", count=state.deck)
    return [*zones, deck, _tiles(*variant.free_tiles(state))]


def _place(state: State, seat: int) -> list[ZoneView]:
    quanto, pile = state.quantos[seat - 1], _pile(seat, state.piles[seat - 1], state.hands[seat - 1])
    return [_quanto(seat, quanto.tile, quanto.cards), pile] if quanto else [pile]


# A move changes a zone or two, and an import builds the board after every move.
@lru_cache(maxsize=16)
def _open_cards(zone: str, cards: Cards) -> ZoneView:
    return ZoneView(zone, say(f"quanto.zone.{zone}"), tuple(map(shown, cards)))


@lru_cache(maxsize=16)
def _tiles(*free: int) -> ZoneView:
    return ZoneView("tiles", say("quanto.zone.tiles"), tuple(map(shown_tile, free)))


@lru_cache(maxsize=16)
def _quanto(seat: int, tile: int, cards: Cards) -> ZoneView:
    pieces, note = (
        (shown_tile(tile), *map(shown, cards)),
        say("quanto.note.quanto", tile=tile, count=len(cards)),
    )
    return ZoneView(f"seat{seat}.quanto", say("quanto.zone.own-quanto"), pieces, seat, "fan", note=note)


@lru_cache(maxsize=16)
def _pile(seat: int, count: int, in_hand: int) -> ZoneView:
    title, note = say("quanto.zone.own-score"), say("quanto.note.hand", count=in_hand)
    return ZoneView(f"seat{seat}.score", title, seat=seat, style="pile", count=max(0, count), note=note)


def _facts(state: State) -> tuple[Phrase, ...]:
    if state.due == "over":
        return (say("quanto.fact.missing", count=state.missing),) if state.missing else ()
    if state.deck:
        return (say("quanto.fact.deck", count=state.deck),)
    return (say("quanto.fact.last-cards", count=state.unplayed),)


@lru_cache(maxsize=16)
def _hints(display: Cards, deck: Cards) -> tuple[Hint, ...]:
    """One for every number in the deck, so that asking gives no hand away."""
    hints, numbers = [], tuple(sorted(numbers_of(display)))
    for value in _numbers_in(deck):
        hint, taken = _takes(value, numbers[: bisect(numbers, value)])
        hints.append(
            Hint(hint.label, hint.text, tuple(map(shown, cards_with(taken, display)))) if taken else hint
        )
    return tuple(hints)


@lru_cache(maxsize=4)
def _numbers_in(deck: Cards) -> list[int]:
    return sorted(set(numbers_of(deck)).intersection(NUMBERS))


@lru_cache(maxsize=2048)
def _takes(value: int, numbers: Numbers) -> tuple[Hint, Numbers]:
    """A hint without its cards, and their numbers. With no number above `value`, the same few recur."""
    groups, _ = groups_in(numbers, value)
    sums = [written_sum(group) for group in groups]
    text = (
        say("quanto.hint.takes", number=value, sums=sums) if groups else say("quanto.hint.none", number=value)
    )
    return Hint(say("quanto.hint.label", number=value), text), sum(groups, ())
