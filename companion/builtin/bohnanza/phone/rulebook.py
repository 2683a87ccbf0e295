"""Bohnanza's illustrated rules, with the beans of the level that is played."""

from collections.abc import Container, Iterator
from functools import partial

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
        (who_begins(setup.first_seat), *_turn(variant), *_harvests(variant), *_fields(variant)),
        (_example(variant),),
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
        yield Rule(
            say("bohnanza.rules.hands"), (Group(_BACK * ROW_CARDS, style="fan"),), fouls=("reordered-row",)
        )
    else:
        yield Rule(
            say("bohnanza.rules.rows"),
            (Group(_some(variant, ROW_CARDS)),),
            is_done=lambda table: all(holds(f"seat{seat}.row", ROW_CARDS)(table) for seat in seats),
            fouls=("reordered-row",),
        )


def _turn(variant: Variant) -> Iterator[Rule]:
    row, offer = _some(variant, ROW_CARDS), _some(variant, REVEALED_CARDS, 1)
    in_row, field = say("bohnanza.zone.row"), say("bohnanza.zone.field", number=1)
    yield Rule(say("bohnanza.rules.fields"), matters=lambda state: state.dealt, fouls=("no-third-field",))
    yield Rule(
        say("bohnanza.rules.plant"),
        (Group(row[:3], in_row), Group(row[:1], field, follows=True)),
        matters=lambda state: state.dealt and (not state.turn.planted or state.turn.drawn >= DRAWN_CARDS),
        fouls=("plant-first", "wrong-card", "third-card", "out-of-turn"),
    )
    yield Rule(
        say("bohnanza.rules.reveal"),
        (Group(_BACK, say("bohnanza.place.deck")), Group(offer, say("bohnanza.place.offer"), follows=True)),
        matters=lambda state: state.turn.planted > 0 and not state.turn.revealed,
        fouls=("third-reveal",),
    )
    yield Rule(
        say("bohnanza.rules.trade"),
        (Group(offer[:1], say("bohnanza.rules.yours")), Group(row[3:4], say("bohnanza.rules.theirs"))),
        matters=_is_trading,
        fouls=("side-trade",),
    )
    yield Rule(say("bohnanza.rules.plant-received"), matters=_is_trading, fouls=("kept", "traded-on"))
    yield Rule(
        say("bohnanza.rules.draw"),
        (Group(row[1:3], in_row), Group(_some(variant, DRAWN_CARDS), say("bohnanza.rules.new"))),
        matters=lambda state: state.turn.revealed > 0 and not state.offer and state.turn.drawn < DRAWN_CARDS,
        fouls=("too-many-drawn", "planted-late"),
    )


def _is_trading(state: State) -> bool:
    return state.turn.revealed > 0 and not state.turn.drawn


def _quickest_first(variant: Variant) -> list[Bean]:
    return sorted(variant.beans.values(), key=lambda bean: bean.first_pay)


def _harvests(variant: Variant) -> Iterator[Rule]:
    examples = {bean.deck: bean for bean in reversed(_quickest_first(variant))}
    for deck, bean in examples.items():
        cards, talers = _harvest_of(bean)
        key = "bohnanza.rules.harvest-at-once" if deck == "single" else "bohnanza.rules.harvest-by-choice"
        yield Rule(say(key), (cards, talers), matters=partial(_nearly_pays, variant, [deck]))
    is_near = partial(_nearly_pays, variant, examples)
    if not variant.forced_harvest:
        yield Rule(say("bohnanza.rules.not-early"), matters=is_near, fouls=("early-harvest",))
    if variant.has_taler_pieces:
        key = "bohnanza.rules.take-talers" if variant.talers_from_stack else "bohnanza.rules.turn-over"
        yield Rule(say(key), matters=is_near, fouls=("unearned-taler",))
    else:
        yield Rule(say("bohnanza.rules.phone-talers"), matters=is_near)


def _harvest_of(bean: Bean) -> tuple[Group, Group]:
    """The fewest cards that pay, and their Talers."""
    cards, worth = _cards(bean, bean.first_pay), bean.talers_for(bean.first_pay)
    return (
        Group(cards, say("bohnanza.rules.beans", cards=len(cards), bean=cards[0].label), "fan"),
        Group(_TALER * worth, say("bohnanza.score", count=worth), follows=True),
    )


def _nearly_pays(variant: Variant, decks: Container[str], state: State) -> bool:
    runs = (top_run(field) for seat in state.seats for field in seat.fields if field)
    growing = ((variant.beans[bean_of(run[0])], len(run)) for run in runs)
    return any(bean.deck in decks and cards + 1 >= bean.first_pay for bean, cards in growing)


def _fields(variant: Variant) -> Iterator[Rule]:
    top, below = _quickest_first(variant)[0], _quickest_first(variant)[-1]
    before = Group(_cards(below, 2), style="fan")
    if variant.forced_harvest:
        picture = before, Group(_cards(top), follows=True)
        yield Rule(say("bohnanza.rules.forced"), picture, matters=_has_no_room, fouls=("mixed-field",))
    else:
        covered = Group(_cards(below, 2, buried=True) + _cards(top), style="fan", follows=True)
        yield Rule(say("bohnanza.rules.cover"), (before, covered), matters=_has_no_room)
        if variant.strict_cover:
            yield Rule(
                say("bohnanza.rules.strict-cover"),
                matters=lambda state: any(any(seat.fields) for seat in state.seats),
                fouls=("needless-cover",),
            )
    if variant.protect_single:
        picture = Group(_cards(top)), Group(_cards(below, 3), style="fan")
        yield Rule(say("bohnanza.rules.protect"), picture, matters=_has_no_room, fouls=("protected-bean",))
    if variant.third_field:
        price = variant.third_field_price
        bought = Group((Shown("marker1b", say("bohnanza.marker")),), follows=True)
        yield Rule(
            say("bohnanza.rules.third-field", count=price),
            (Group(_TALER * price, style="fan"), bought) if price else (),
            matters=lambda state: _has_no_room(state) or any(seat.talers >= price for seat in state.seats),
            fouls=("cannot-afford",),
        )
        if variant.cards_become_talers:
            yield Rule(say("bohnanza.rules.spent"))


def _example(variant: Variant) -> Rule:
    beans = _quickest_first(variant)
    top, other, below = beans[0], beans[len(beans) // 2], beans[-1]
    names = {"bean": _cards(top)[0].label, "below": _cards(below)[0].label}
    if variant.forced_harvest:
        first, second = (say("bohnanza.zone.field", number=number) for number in (1, 2))
        fields = Group(_cards(other, 3), first, "fan"), Group(_cards(below, 2), second, "fan")
        return Rule(
            say("bohnanza.rules.made-room", **names), (*fields, Group(_cards(top), second, follows=True))
        )
    cards, talers = _harvest_of(top)
    field = Group(_cards(below, 2, buried=True) + cards.pieces, style="fan")
    return Rule(
        say("bohnanza.rules.uncovered", cards=top.first_pay, talers=talers.caption or "", **names),
        (field, talers, Group(_cards(below, 2), style="fan")),
    )


def _has_no_room(state: State) -> bool:
    """For a card that the active player may plant next. With hidden hands, that may be any."""
    seat = state.seat(state.turn.seat)
    coming = (*seat.row[:1], *state.offer)
    return any(not has_room(seat, bean_of(card)) for card in coming) if coming else all(seat.fields)


def _end(variant: Variant) -> tuple[Rule, ...]:
    def is_near(state: State) -> bool:
        return deck_size(variant, state)[1] <= _NEARLY_OUT

    def is_ending(state: State) -> bool:
        return is_near(state) and is_last_pass(variant, state)

    again = Rule(say("bohnanza.rules.reshuffle", passes=variant.passes), matters=is_near)
    last = Rule(say("bohnanza.rules.end"), matters=is_ending)
    winner = Rule(
        say("bohnanza.rules.tie" if variant.classic else "bohnanza.rules.winner"),
        (Group(_TALER * 4, say("bohnanza.score", count=4), "fan"),),
        matters=is_ending,
    )
    return (again, last, winner) if variant.passes > 1 else (last, winner)
