"""The places where a card can be, and their names."""

from functools import lru_cache
from typing import Literal, NamedTuple

from companion.builtin.bohnanza.rules.decks import bean_name
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.state import Cards, State, is_stand_in
from companion.games.display import Shown
from companion.wording import Phrase, say


class Place(NamedTuple):
    kind: Literal["row", "field", "traded", "loose", "talers", "offer", "deck", "discard", "bank"]
    seat: int = 0
    field: int = 0

    @property
    def zone(self) -> str:
        return f"seat{self.seat}.{self.kind}{self.field or ''}" if self.seat else self.kind

    @property
    def title(self) -> Phrase:
        kind = "row" if self.kind == "loose" else self.kind
        if self.field:
            return say("bohnanza.place.field", seat=self.seat, number=self.field)
        return say(f"bohnanza.place.{kind}", seat=self.seat) if self.seat else say(f"bohnanza.place.{kind}")


OFFER, DECK, DISCARD, BANK = Place("offer"), Place("deck"), Place("discard"), Place("bank")


def place_of(state: State, card: str) -> Place:
    """DECK stands for a hidden hand too."""
    if card in state.offer:
        return OFFER
    for number, seat in enumerate(state.seats, 1):
        if card in seat.row:
            return Place("row", number)
        if card in seat.received:
            return Place("traded", number)
        if card in seat.loose:
            return Place("loose", number)
        for field, cards in enumerate(seat.fields, 1):
            if card in cards:
                return Place("field", number, field)
    maybe_shuffled_in = any(card in crop.cards for crop in state.pile.doubtful)
    return DISCARD if card in state.pile.harvested and not maybe_shuffled_in else DECK


def card_name(card: str) -> Phrase:
    return bean_name(bean_of(card))


@lru_cache(maxsize=512)
def shown(card: str, *, buried: bool = False) -> Shown:
    """All copies of a bean look alike, so the first one stands in for a card whose tag was not seen."""
    return Shown(f"{bean_of(card)}.1" if is_stand_in(card) else card, card_name(card), buried)


def holdings(state: State) -> dict[str, Place]:
    """Every card in play and its place."""
    places = dict.fromkeys(state.offer, OFFER)
    for number, seat in enumerate(state.seats, 1):
        places |= dict.fromkeys(seat.row, Place("row", number))
        if seat.received or seat.loose:
            places |= dict.fromkeys(seat.received, Place("traded", number))
            places |= dict.fromkeys(seat.loose, Place("loose", number))
        for field, cards in enumerate(seat.fields, 1):
            places |= dict.fromkeys(cards, Place("field", number, field))
    return places


def planted_on(state: State, field: Place) -> Cards:
    """Nothing, if that field has not been bought."""
    fields = state.seat(field.seat).fields
    return fields[field.field - 1] if field.field <= len(fields) else ()
