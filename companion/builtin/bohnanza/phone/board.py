"""What phones show: whose turn and which step, every open card, and how far each field is from a Taler."""

from collections.abc import Iterator
from functools import lru_cache

from companion.builtin.bohnanza.rules.decks import Bean
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place, shown
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    Cards,
    State,
    deck_size,
    is_last_pass,
    leaders,
    top_run,
)
from companion.builtin.bohnanza.rules.variant import Variant
from companion.games.display import Board, ZoneView
from companion.wording import Phrase, say

# A move changes a zone or two, and an import builds the board after every move.
_ZONES_KEPT = 32


def board_of(variant: Variant, state: State) -> Board:
    least, most = (max(size, 0) for size in deck_size(variant, state))
    passes = say("bohnanza.pass", number=state.pile.pass_number, passes=variant.passes)
    exact = least == most and not variant.hidden_hands
    roughly = say("bohnanza.roughly", passes=passes)
    zones = [
        ZoneView(OFFER.zone, OFFER.title, tuple(map(shown, state.offer))),
        ZoneView(DECK.zone, DECK.title, style="pile", count=most, note=passes if exact else roughly),
        ZoneView(DISCARD.zone, DISCARD.title, style="pile", count=len(state.pile.beans)),
    ]
    for seat in range(1, variant.players + 1):
        zones += _seat_zones(variant, state, seat)
    active, headline = _headline(variant, state, deck_is_out=most == 0)
    return Board(headline, tuple(zones), active)


def _seat_zones(variant: Variant, state: State, seat: int) -> Iterator[ZoneView]:
    player = state.seat(seat)
    if not variant.hidden_hands:
        yield _open_cards(Place("row", seat), player.row)
    for number, cards in enumerate(player.fields, 1):
        yield _field(seat, number, cards, variant.beans[bean_of(cards[-1])] if cards else None)
    if player.received:
        yield _open_cards(Place("traded", seat), player.received)
    yield _talers(seat, player.talers)


@lru_cache(_ZONES_KEPT)
def _open_cards(place: Place, cards: Cards) -> ZoneView:
    return ZoneView(place.zone, say(f"bohnanza.zone.{place.kind}"), tuple(map(shown, cards)), place.seat)


@lru_cache(_ZONES_KEPT)
def _field(seat: int, number: int, cards: Cards, top: Bean | None) -> ZoneView:
    run, title = top_run(cards), say("bohnanza.zone.field", number=number)
    pieces = tuple(shown(card, buried=card not in run) for card in cards)
    note = _prospect(top, run) if top else None
    return ZoneView(Place("field", seat, number).zone, title, pieces, seat, "fan", note=note)


@lru_cache(_ZONES_KEPT)
def _talers(seat: int, count: int) -> ZoneView:
    title = say("bohnanza.zone.talers")
    return ZoneView(Place("talers", seat).zone, title, (), seat, "pile", count=max(count, 0))


def _prospect(bean: Bean, run: Cards) -> Phrase:
    worth = bean.talers_for(len(run))
    now = say("bohnanza.score", count=worth)
    for talers, cards in enumerate(bean.pays, 1):
        if cards > len(run):
            more, then = cards - len(run), say("bohnanza.score", count=talers)
            if worth:
                return say("bohnanza.field.worth-and-more", now=now, more=more, then=then)
            return say("bohnanza.field.more", more=more, then=then)
    return say("bohnanza.field.worth", now=now)


def _headline(variant: Variant, state: State, *, deck_is_out: bool) -> tuple[int | None, Phrase]:
    if not state.dealt:
        return None, say("bohnanza.step.deal-hidden" if variant.hidden_hands else "bohnanza.step.deal")
    if state.over:
        winners = leaders(state)
        return None, say("bohnanza.winners", seats=winners, count=len(winners))
    seat, step = _step(variant, state, out=deck_is_out and not variant.hidden_hands)
    return seat, say(f"bohnanza.step.{step}", seat=seat)


def _step(variant: Variant, state: State, *, out: bool) -> tuple[int, str]:
    turn = state.turn
    if state.offer:
        return turn.seat, "reveal-second" if turn.revealed == 1 and not out else "trade"
    if any(seat.received for seat in state.seats):
        return turn.seat, "plant-received"
    if out:
        return turn.seat, "last-trades" if is_last_pass(variant, state) else "reshuffle"
    if turn.drawn >= DRAWN_CARDS:
        return state.next_seat, _opening(variant, state, state.next_seat)
    if turn.revealed or turn.drawn:
        return turn.seat, "draw" if turn.revealed >= REVEALED_CARDS or turn.drawn else "reveal-second"
    if turn.planted:
        more = turn.planted < MOST_PLANTED and (variant.hidden_hands or state.seat(turn.seat).row)
        return turn.seat, "plant-or-reveal" if more else "reveal"
    return turn.seat, _opening(variant, state, turn.seat)


def _opening(variant: Variant, state: State, seat: int) -> str:
    return "plant" if variant.hidden_hands or state.seat(seat).row else "reveal"
