"""Bohnanza's illustrated rules, with the beans of the level that is played."""

from collections.abc import Iterator

from companion.builtin.bohnanza.rules.decks import Bean
from companion.builtin.bohnanza.rules.fields import has_room
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import shown
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    REVEALED_CARDS,
    ROW_CARDS,
    State,
    deck_size,
    is_last_pass,
    top_run,
)
from companion.builtin.bohnanza.rules.variant import Variant, variant_of
from companion.games.display import Shown
from companion.games.game import Setup
from companion.games.rulebook import Group, Rule, Rulebook, holds, lay_the_mats, who_begins
from companion.table.pieces import BACK
from companion.wording import say

_BACK = (Shown(BACK, say("bohnanza.rules.back")),)
_TALER = (Shown(BACK, say("bohnanza.score", count=1)),)
# The end is explained about two turns before it comes.
_NEARLY_OUT = 2 * (REVEALED_CARDS + DRAWN_CARDS)


def rulebook(setup: Setup) -> Rulebook:
    variant = variant_of(setup)
    return Rulebook(
        tuple(_set_up(variant)),
        (who_begins(setup.first_seat), *_turn(variant)),
        tuple(_examples(variant)),
        _end(variant),
    )


def _cards(bean: Bean, count: int = 1, *, buried: bool = False) -> tuple[Shown, ...]:
    return (shown(f"{bean.id}.1", buried=buried),) * count


def _some(variant: Variant, count: int, start: int = 0) -> tuple[Shown, ...]:
    beans = list(variant.beans.values())
    return tuple(_cards(beans[number % len(beans)])[0] for number in range(start, start + count))


def _set_up(variant: Variant) -> Iterator[Rule]:
    seats = range(1, variant.players + 1)
    yield lay_the_mats(say("bohnanza.rules.mats"))
    yield Rule(
        say("bohnanza.rules.deck", cards=variant.cards),
        tuple(
            Group(_cards(bean), say("bohnanza.rules.copies", copies=bean.copies))
            for bean in variant.beans.values()
        ),
        is_done=holds("deck"),
    )
    if variant.talers_from_stack:
        yield Rule(say("bohnanza.rules.bank"), (Group(_TALER * 3, style="fan"),), is_done=holds("bank"))
    if variant.third_field:
        yield Rule(
            say("bohnanza.rules.markers"),
            (Group((Shown("marker1a", say("bohnanza.marker")),)),),
            is_done=lambda table: all(holds(f"seat{seat}.marker")(table) for seat in seats),
        )
    if variant.hidden_hands:
        yield Rule(say("bohnanza.rules.hands"), (Group(_BACK * ROW_CARDS, style="fan"),))
    else:
        yield Rule(
            say("bohnanza.rules.rows"),
            (Group(_some(variant, ROW_CARDS)),),
            is_done=lambda table: all(holds(f"seat{seat}.row", ROW_CARDS)(table) for seat in seats),
        )


def _turn(variant: Variant) -> Iterator[Rule]:
    row, offer = _some(variant, ROW_CARDS), _some(variant, REVEALED_CARDS, 1)
    in_row, field = say("bohnanza.zone.row"), say("bohnanza.zone.field", number=1)
    yield Rule(
        say("bohnanza.rules.plant"),
        (Group(row[:3], in_row), Group(row[:1], field, follows=True)),
        matters=lambda state: state.dealt and (not state.turn.planted or state.turn.drawn >= DRAWN_CARDS),
    )
    yield Rule(
        say("bohnanza.rules.reveal"),
        (Group(_BACK, say("bohnanza.place.deck")), Group(offer, say("bohnanza.place.offer"), follows=True)),
        matters=lambda state: state.turn.planted > 0 and not state.turn.revealed,
    )
    yield Rule(
        say("bohnanza.rules.trade"),
        (Group(offer[:1], say("bohnanza.rules.yours")), Group(row[3:4], say("bohnanza.rules.theirs"))),
        matters=lambda state: state.turn.revealed > 0 and not state.turn.drawn,
    )
    yield Rule(
        say("bohnanza.rules.draw"),
        (Group(row[1:3], in_row), Group(_some(variant, DRAWN_CARDS), say("bohnanza.rules.new"))),
        matters=lambda state: state.turn.revealed > 0 and not state.offer and state.turn.drawn < DRAWN_CARDS,
    )
    if variant.third_field:
        price = variant.third_field_price
        bought = Group((Shown("marker1b", say("bohnanza.marker")),), follows=True)
        yield Rule(
            say("bohnanza.aid.third-field", count=price),
            (Group(_TALER * price, style="fan"), bought) if price else (),
            matters=lambda state: any(seat.talers >= price for seat in state.seats),
        )


def _examples(variant: Variant) -> Iterator[Rule]:
    quickest_first = sorted(variant.beans.values(), key=lambda bean: bean.first_pay)
    for bean in {bean.deck: bean for bean in reversed(quickest_first)}.values():
        yield _harvest(variant, bean)
    from_stack = "bohnanza.rules.take-talers" if variant.talers_from_stack else "bohnanza.rules.phone-talers"
    yield Rule(
        say("bohnanza.rules.turn-over" if variant.cards_become_talers else from_stack),
        matters=lambda state: any(seat.talers for seat in state.seats),
    )
    below, top = quickest_first[-1], quickest_first[0]
    if variant.forced_harvest:
        picture = Group(_cards(below, 2), style="fan"), Group(_cards(top), follows=True)
        yield Rule(say("bohnanza.aid.forced"), picture, matters=_has_no_room)
    else:
        covered = Group(_cards(below, 2, buried=True) + _cards(top), style="fan", follows=True)
        yield Rule(
            say("bohnanza.rules.cover"), (Group(_cards(below, 2), style="fan"), covered), matters=_has_no_room
        )
    if variant.protect_single:
        picture = Group(_cards(top)), Group(_cards(below, 3), style="fan")
        yield Rule(say("bohnanza.aid.protect"), picture, matters=_has_no_room)


def _harvest(variant: Variant, example: Bean) -> Rule:
    def is_near(state: State) -> bool:
        runs = (top_run(field) for seat in state.seats for field in seat.fields if field)
        growing = ((variant.beans[bean_of(run[0])], len(run)) for run in runs)
        return any(bean.deck == example.deck and cards + 1 >= bean.first_pay for bean, cards in growing)

    cards, worth = _cards(example, example.first_pay), example.talers_for(example.first_pay)
    talers = say("bohnanza.score", count=worth)
    key = "bohnanza.rules.harvest-at-once" if example.deck == "single" else "bohnanza.rules.harvest-by-choice"
    return Rule(
        say(key, bean=cards[0].label, cards=len(cards), talers=talers),
        (Group(cards, style="fan"), Group(_TALER * worth, talers, follows=True)),
        matters=is_near,
    )


def _has_no_room(state: State) -> bool:
    """For a card that the active player may plant next. With hidden hands, that may be any."""
    seat = state.seat(state.turn.seat)
    coming = (*seat.row[:1], *state.offer)
    return any(not has_room(seat, bean_of(card)) for card in coming) if coming else all(seat.fields)


def _end(variant: Variant) -> tuple[Rule, ...]:
    def is_near(state: State) -> bool:
        return deck_size(variant, state)[1] <= _NEARLY_OUT

    last = Rule(
        say("bohnanza.rules.end"),
        (Group(_TALER * 4, say("bohnanza.score", count=4), "fan"),),
        matters=lambda state: is_near(state) and is_last_pass(variant, state),
    )
    again = Rule(say("bohnanza.rules.reshuffle", passes=variant.passes), matters=is_near)
    tie = (Rule(say("bohnanza.rules.tie")),) if variant.classic else ()
    return (again, last, *tie) if variant.passes > 1 else (last, *tie)
