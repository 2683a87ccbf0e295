"""One sentence for each move."""

from companion.builtin.bohnanza.rules.moves import (
    Draw,
    End,
    Harvest,
    Lift,
    Move,
    Plant,
    Recognise,
    Relocate,
    Reshuffle,
    Reveal,
    Scoop,
    Swap,
    Trade,
    Uncover,
)
from companion.builtin.bohnanza.rules.places import DECK, card_name, place_of
from companion.builtin.bohnanza.rules.state import State
from companion.builtin.bohnanza.rules.variant import Variant
from companion.wording import Phrase, say


def describe(variant: Variant, before: State, move: Move, after: State) -> Phrase:
    match move:
        case Plant() | Harvest() | Scoop():
            return _on_a_field(before, move, after)
        case Reveal(cards):
            return say(
                "bohnanza.move.reveal", seat=after.turn.seat, beans=[card_name(card) for card in cards]
            )
        case Trade(seat, card):
            return say("bohnanza.move.trade", seat=seat, bean=card_name(card))
        case Swap():
            return _swap(before, move, after)
        case Draw():
            return _draw(move)
        case Lift(seat, cards):
            return say("bohnanza.move.lift", seat=seat, beans=[card_name(card) for card in cards])
        case Recognise(_, card):
            return say("bohnanza.move.recognise", bean=card_name(card))
        case Uncover(seat, card):
            return say("bohnanza.move.uncover", seat=seat, bean=card_name(card))
        case Relocate(card):
            return say("bohnanza.move.relocate", bean=card_name(card), place=place_of(after, card).title)
        case Reshuffle():
            return say("bohnanza.move.reshuffle", number=after.pile.pass_number, passes=variant.passes)
        case End():
            gain = sum(new.talers - old.talers for old, new in zip(before.seats, after.seats, strict=True))
            return say("bohnanza.move.end", talers=say("bohnanza.score", count=gain))
    key = f"bohnanza.move.{type(move).__name__.lower()}"
    return say(key, seat=move.seat) if hasattr(move, "seat") else say(key)


def _draw(move: Draw) -> Phrase:
    if move.cards:
        return say("bohnanza.move.draw-open", seat=move.seat, beans=[card_name(card) for card in move.cards])
    return say("bohnanza.move.draw", seat=move.seat, count=move.hidden)


def _swap(before: State, move: Swap, after: State) -> Phrase:
    swap = say(
        "bohnanza.move.swap",
        seat=move.seat,
        bean=card_name(move.card),
        other_seat=move.other_seat,
        other_bean=card_name(move.other_card),
    )
    for seat in (move.seat, move.other_seat):
        if gain := after.seat(seat).talers - before.seat(seat).talers:
            talers = say("bohnanza.score", count=gain)
            swap = say("bohnanza.move.swap-and-harvest", swap=swap, talers=talers, seat=seat)
    return swap


def _on_a_field(before: State, move: Plant | Harvest | Scoop, after: State) -> Phrase:
    seat = move.seat
    for crop in (crop for crop in after.seat(seat).crops if crop not in before.seat(seat).crops):
        talers, bean = say("bohnanza.score", count=crop.talers), card_name(crop.bean)
        key = {Plant: "plant-and-harvest", Harvest: "harvest", Scoop: "scoop"}[type(move)]
        return say(f"bohnanza.move.{key}", seat=seat, bean=bean, cards=len(crop.cards), talers=talers)
    assert isinstance(move, Plant), "every harvest leaves a crop"
    source, bean = place_of(before, move.card), card_name(move.card)
    if source != DECK and source.seat not in (0, seat):
        return say("bohnanza.move.plant-traded", seat=seat, bean=bean, giving_seat=source.seat)
    return say("bohnanza.move.plant", seat=seat, bean=bean, number=move.field)
