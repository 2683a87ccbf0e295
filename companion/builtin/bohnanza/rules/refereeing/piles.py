"""Keeps count of the deck and the discard pile, into which the camera cannot see."""

from collections import Counter

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.impossible import impossible
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, Place, card_name
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    Cards,
    Crop,
    Pile,
    State,
    copies_unseen,
    discarded,
    is_stand_in,
    stand_in_number,
    without,
)
from companion.builtin.bohnanza.rules.variant import Variant
from companion.wording import say

# Talers are sometimes taken only after two more harvests.
OPEN_CROPS = 3


def removed(variant: Variant, state: State, card: str, source: Place) -> State:
    """Take a card out of the deck, the offer, or a seat's cards that are yet to be planted."""
    if source == DECK:
        return _taken_from_deck(variant, state, card)
    if source.kind == "offer":
        return replace(state, offer=without(state.offer, card))
    name = "received" if source.kind == "traded" else source.kind
    return state.with_seat(source.seat, **{name: without(getattr(state.seat(source.seat), name), card)})


def with_discards(state: State, beans: Cards) -> State:
    return replace(state, pile=replace(state.pile, beans=state.pile.beans + beans))


def with_harvest(
    variant: Variant, state: State, seat: int, cards: Cards, field: int, talers: int, joins: Crop | None
) -> State:
    """Book `talers` more for cards that have just been discarded, as a new harvest or as part of `joins`."""
    bean, player, pile = bean_of(cards[0]), state.seat(seat), state.pile
    turn, plantings = (joins.turn, joins.plantings) if joins else (state.turn.number, state.plantings)
    part = Crop(bean, cards, min(talers, len(cards)), field, turn, plantings)
    kept = len(cards) - discarded(variant, part)
    pile = replace(pile, harvested=pile.harvested + cards)
    if pile.doubt_turn >= state.turn.number:
        pile = replace(pile, beans=pile.beans[: -len(cards)], doubtful=(*pile.doubtful, part))
    else:
        pile = replace(pile, beans=pile.beans[: -kept or None], fresh=(*pile.fresh, part))
    if joins:
        whole = replace(part, cards=joins.cards + cards, talers=joins.talers + talers)
        crops = [whole if crop is joins else crop for crop in player.crops]
    else:
        crops = [replace(part, talers=talers), *player.crops]
    return replace(state, pile=pile).with_seat(
        seat,
        talers=player.talers + talers,
        kept=player.kept + (bean,) * kept,
        crop=crops[0],
        earlier=tuple(crops[1:OPEN_CROPS]),
    )


def reshuffled(state: State, still_on_fields: Cards, *, seen: bool) -> State:
    """If the shuffle was not seen, nobody knows whether the latest harvests went into the new deck."""
    old = state.pile
    left = tuple(card for card in still_on_fields if card in old.harvested)
    staying = Counter(map(bean_of, left)) & Counter(old.beans)
    pile = Pile(tuple(staying.elements()), left, old.pass_number + 1)
    if not seen:
        doubtful = tuple(crop for crop in old.fresh if not set(crop.cards) & set(left))
        turn = state.turn.number + (state.turn.drawn >= DRAWN_CARDS)
        pile = replace(pile, doubtful=doubtful, doubt_turn=turn)
    return replace(state, pile=pile)


def _taken_from_deck(variant: Variant, state: State, card: str) -> State:
    pile = state.pile
    if bean_of(card) not in variant.beans:
        raise impossible()
    if is_stand_in(card):
        if copies_unseen(variant, state, bean_of(card)) <= 0:
            raise impossible(say("bohnanza.none-left", bean=card_name(card)))
        # A correction may have left gaps among the numbers, and none may be given out twice.
        return replace(state, unseen_cards=max(state.unseen_cards + 1, stand_in_number(card)))
    # If one card of a doubtful harvest has come round again, all of it was shuffled in.
    shuffled = tuple(other for crop in pile.doubtful if card in crop.cards for other in crop.cards)
    if not shuffled:
        return state
    doubtful = tuple(crop for crop in pile.doubtful if card not in crop.cards)
    harvested = tuple(other for other in pile.harvested if other not in shuffled)
    pile = replace(pile, doubtful=doubtful, harvested=harvested, shuffled_in=pile.shuffled_in + shuffled)
    return replace(state, pile=pile)
