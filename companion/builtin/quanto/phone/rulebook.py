"""Quanto's illustrated rules."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from companion.builtin.quanto.rules.cards import ANY, is_rainbow, number_of, shown, shown_tile
from companion.builtin.quanto.rules.state import State
from companion.builtin.quanto.rules.variant import Variant, variant_of
from companion.games.display import Shown
from companion.games.game import Setup
from companion.games.rulebook import Group, Rule, Rulebook, holds, lay_the_mats, who_begins
from companion.table.pieces import BACK
from companion.wording import say

_BACK = (Shown(BACK, say("quanto.rules.back")),)
_DISPLAY, _PLAYED = say("quanto.zone.display"), say("quanto.rules.played")


def rulebook(setup: Setup) -> Rulebook:
    variant = variant_of(setup)
    end = Rule(
        say("quanto.rules.end-partners" if variant.partners else "quanto.rules.end"),
        (Group(_BACK * 5, say("quanto.zone.own-score"), "fan"),),
        matters=lambda state: state.deck <= len(variant.seats),
    )
    return Rulebook(
        tuple(_set_up(variant)),
        (who_begins(setup.first_seat), *_turn(variant), *_special(variant), *_quantos(variant)),
        _examples(),
        (end,),
    )


def _cards(*numbers: int) -> tuple[Shown, ...]:
    return tuple(shown(f"{number}.1") for number in numbers)


def _set_up(variant: Variant) -> Iterator[Rule]:
    yield lay_the_mats(say("quanto.rules.mats"))
    tiles = tuple(map(shown_tile, variant.tiles))
    yield Rule(say("quanto.rules.tiles"), (Group(tiles),), is_done=holds("tiles", len(tiles)))
    yield Rule(
        say("quanto.rules.deal", cards=len(variant.cards), hand=variant.hand),
        (Group(_BACK * variant.hand, say("quanto.zone.hand"), "fan"), Group(_BACK, say("quanto.zone.deck"))),
        is_done=holds("deck"),
    )
    yield Rule(
        say("quanto.rules.display", display=variant.display),
        (Group(_cards(2, 4, 6, 8, 3, 7)[: variant.display], _DISPLAY),),
        is_done=holds("display", variant.display),
    )
    if variant.opening_rainbow:
        yield Rule(say("quanto.option.opening-rainbow.help"), is_done=holds("display", variant.display))


def _has_shown(variant: Variant, cards: int, state: State) -> bool:
    """Whether so many cards have been played or turned up, beyond the first display."""
    return state.due != "set-up" and len(state.known) >= variant.display + cards


def _turn(variant: Variant) -> Iterator[Rule]:
    at_once = partial(_has_shown, variant, 0)
    catch = Group(_cards(6, 2, 4, 6), say("quanto.score", count=4), "fan", follows=True)
    yield Rule(say("quanto.rules.turn"), matters=at_once, fouls=("out-of-turn",))
    yield Rule(
        say("quanto.rules.capture"),
        (Group(_cards(6), _PLAYED), Group(_cards(2, 4, 6, 8), _DISPLAY), catch),
        matters=at_once,
        fouls=("wrong-sum", "nothing-taken"),
    )
    yield Rule(say("quanto.rules.same-number"), matters=at_once, fouls=("left-behind",))
    if variant.lenient:
        yield Rule(say("quanto.option.lenient.help"))
    yield Rule(
        say("quanto.rules.catch"),
        (Group(catch.pieces, style="fan"), Group(_BACK, say("quanto.zone.own-score"), follows=True)),
        matters=at_once,
    )
    yield Rule(
        say("quanto.rules.discard"),
        (Group(_cards(8), _PLAYED), Group(_cards(5, 7, 8), _DISPLAY, follows=True)),
        matters=at_once,
    )
    yield Rule(
        say("quanto.rules.refill", display=variant.display, hand=variant.hand),
        matters=partial(_has_shown, variant, 1),
    )


def _special(variant: Variant) -> Iterator[Rule]:
    def matters(state: State) -> bool:
        return _has_shown(variant, 4, state) or state.due in ("second", "reveal") or bool(state.last_one)

    one, two, three = (Group(_cards(number), say(f"quanto.rules.small.{number}")) for number in (1, 2, 3))
    yield Rule(say("quanto.rules.small"), (one, two), matters=matters)
    yield Rule(say("quanto.rules.three"), (three,), matters=matters)
    if rainbow := next(filter(is_rainbow, reversed(variant.cards)), None):
        yield Rule(
            say("quanto.rules.rainbow"),
            (Group((shown(rainbow),)),),
            matters=lambda state: any(map(is_rainbow, state.known)),
        )
    if jokers := [card for card in variant.cards if number_of(card) == ANY]:
        yield Rule(
            say("quanto.rules.joker"),
            (Group((shown(jokers[0]),)),),
            matters=lambda state: _has_shown(variant, 8, state) or not state.known.isdisjoint(jokers),
        )


def _quantos(variant: Variant) -> Iterator[Rule]:
    def is_open(state: State) -> bool:
        return any(state.quantos)

    def is_time(state: State) -> bool:
        return _has_shown(variant, 10, state) or is_open(state)

    if not variant.tiles:
        return
    opened = Group((shown_tile(7), *_cards(4, 3)), say("quanto.zone.own-quanto"), "fan", follows=True)
    yield Rule(
        say("quanto.rules.open", least=variant.tiles[0], most=variant.tiles[-1]),
        (Group(_cards(3), _PLAYED), Group(_cards(4), _DISPLAY), opened),
        matters=is_time,
        fouls=("wrong-tile",),
    )
    yield Rule(
        say("quanto.rules.one-quanto"),
        matters=is_time,
        fouls=("tile-taken", "second-quanto", "foreign-quanto", "bank-opponent"),
    )
    extended = replace(opened, pieces=(*opened.pieces, *_cards(2, 5)))
    yield Rule(
        say("quanto.rules.extend"),
        (Group(_cards(5), _PLAYED), Group(_cards(2), _DISPLAY), extended),
        matters=is_open,
    )
    banked = Group(_cards(4, 3, 1, 6, 7), say("quanto.score", count=5), "fan", follows=True)
    yield Rule(
        say("quanto.rules.bank"),
        (Group(_cards(7), _PLAYED), Group(_cards(1, 6), _DISPLAY), banked),
        matters=is_open,
        fouls=("bank-number",),
    )
    if variant.partners:
        yield Rule(say("quanto.rules.partners"), matters=is_time, fouls=("bank-partner",))


def _examples() -> tuple[Rule, ...]:
    catch = Group(_cards(1, 7, 3, 5, 8), say("quanto.score", count=5), "fan", follows=True)
    return (
        Rule(
            say("quanto.rules.two-sums"),
            (Group(_cards(8), _PLAYED), Group(_cards(1, 7, 3, 5), _DISPLAY), catch),
        ),
        Rule(say("quanto.rules.no-sum"), (Group(_cards(7), _PLAYED), Group(_cards(3, 5, 6, 8), _DISPLAY))),
    )
