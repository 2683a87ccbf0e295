"""One sentence for each move."""

from companion.games.bohnanza.moves import (
    Draw,
    End,
    Harvest,
    Lift,
    Move,
    Plant,
    Recognise,
    Reshuffle,
    Reveal,
    Scoop,
    Trade,
)
from companion.games.bohnanza.places import DECK, card_name, place_of
from companion.games.bohnanza.state import State
from companion.games.bohnanza.variant import Variant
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
        case Draw(seat, cards, hidden):
            return say("bohnanza.move.draw", seat=seat, count=len(cards) or hidden)
        case Lift(seat, cards):
            return say("bohnanza.move.lift", seat=seat, beans=[card_name(card) for card in cards])
        case Recognise(_, card):
            return say("bohnanza.move.recognise", bean=card_name(card))
        case Reshuffle():
            return say("bohnanza.move.reshuffle", number=after.pile.pass_number, passes=variant.passes)
        case End():
            gain = sum(new.talers - old.talers for old, new in zip(before.seats, after.seats, strict=True))
            return say("bohnanza.move.end", talers=say("bohnanza.score", count=gain))
    key = f"bohnanza.move.{type(move).__name__.lower()}"
    return say(key, seat=move.seat) if hasattr(move, "seat") else say(key)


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
