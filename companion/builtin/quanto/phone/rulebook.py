"""Quanto's illustrated rules."""

from collections.abc import Callable, Iterator

from companion.builtin.quanto.rules.cards import is_rainbow, number_of, shown, shown_tile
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
        tuple(_set_up(variant)), (who_begins(setup.first_seat), *_turn(variant)), _examples(), (end,)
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


def _turn(variant: Variant) -> Iterator[Rule]:
    def after(cards: int) -> Callable[[State], bool]:
        """Once so many cards have been played or turned up, beyond the first display."""
        return lambda state: state.due == "play" and len(state.known) >= variant.display + cards

    catch = Group(_cards(6, 2, 4, 6), say("quanto.score", count=4), "fan", follows=True)
    yield Rule(
        say("quanto.rules.capture"),
        (Group(_cards(6), _PLAYED), Group(_cards(2, 4, 6, 8), _DISPLAY), catch),
        matters=after(0),
    )
    yield Rule(
        say("quanto.rules.catch"),
        (Group(catch.pieces, style="fan"), Group(_BACK, say("quanto.zone.own-score"), follows=True)),
        matters=lambda state: any(state.piles),
    )
    yield Rule(
        say("quanto.rules.discard"),
        (Group(_cards(7), _PLAYED), Group(_cards(5, 8, 7), _DISPLAY, follows=True)),
        matters=after(0),
    )
    yield Rule(
        say("quanto.rules.refill", display=variant.display, hand=variant.hand),
        matters=lambda state: state.due == "refill" or after(1)(state),
    )
    yield Rule(
        say("quanto.rules.small"),
        tuple(Group(_cards(number), say(f"quanto.rules.small.{number}")) for number in (1, 2, 3)),
        matters=lambda state: after(4)(state) or state.due in ("second", "reveal") or bool(state.last_one),
    )
    opened = Group((shown_tile(8), *_cards(5, 3)), say("quanto.zone.own-quanto"), "fan", follows=True)
    yield Rule(
        say("quanto.rules.open"),
        (Group(_cards(3), _PLAYED), Group(_cards(5), _DISPLAY), opened),
        matters=lambda state: after(10)(state) or any(state.quantos),
    )
    banked = Group(_cards(5, 3, 2, 6, 8), say("quanto.score", count=5), "fan", follows=True)
    yield Rule(
        say("quanto.rules.bank"),
        (Group(_cards(8), _PLAYED), Group(_cards(2, 6), _DISPLAY), banked),
        matters=lambda state: any(state.quantos),
    )
    yield Rule(
        say("quanto.aid.special"),
        (Group((shown("7.r1"), shown("joker.1"))),),
        matters=lambda state: any(is_rainbow(card) or not number_of(card) for card in state.known),
    )
    if variant.partners:
        yield Rule(say("quanto.aid.partners"), matters=lambda state: any(state.quantos))


def _examples() -> tuple[Rule, ...]:
    catch = Group(_cards(1, 7, 3, 5, 8), say("quanto.score", count=5), "fan", follows=True)
    return (
        Rule(
            say("quanto.rules.two-sums"),
            (Group(_cards(8), _PLAYED), Group(_cards(1, 7, 3, 5), _DISPLAY), catch),
        ),
        Rule(say("quanto.rules.no-sum"), (Group(_cards(7), _PLAYED), Group(_cards(3, 5, 6, 8), _DISPLAY))),
    )
