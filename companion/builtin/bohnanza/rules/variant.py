"""What a level and its switches come to."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from companion.builtin.bohnanza.rules.decks import Bean, Decks, beans_of
from companion.errors import CompanionError
from companion.games.game import JUST_KEEP_SCORE, STARTER, Option, Setup
from companion.wording import say

OPTIONS = (
    Option("level", (1, 2, 3), prominent=True),
    Option("deck", ("first", "classic")),
    Option("forced-harvest"),
    Option("third-field"),
    Option("hidden-hands"),
    Option("protect-single"),
    Option("strict-cover"),
    Option("passes", ("auto", 1, 2, 3), prominent=True),
    JUST_KEEP_SCORE,
    STARTER,
)

_DECKS_BY_LEVEL = {1: ("single",), 2: ("double",), 3: ("single", "double")}
_CLASSIC_PASSES = 3
_PASSES_FOR_TWO = 1
_STARTER_PASSES = 2


@dataclass(frozen=True)
class Variant:
    players: int
    beans: Mapping[str, Bean]
    """Those in play, by id."""
    classic: bool
    cards_become_talers: bool
    talers_from_stack: bool
    """With neither, there are no Taler pieces, and the phone alone keeps the count."""
    forced_harvest: bool
    third_field: bool
    third_field_price: int
    hidden_hands: bool
    protect_single: bool
    strict_cover: bool
    passes: int

    @property
    def has_taler_pieces(self) -> bool:
        return self.cards_become_talers or self.talers_from_stack

    @property
    def cards(self) -> int:
        return sum(bean.copies for bean in self.beans.values())


def variant_of(setup: Setup) -> Variant:
    decks = msgspec.convert(setup.data, Decks)
    options = setup.options
    classic = options["deck"] == "classic"
    level = int(options["level"])
    if options["protect-single"] and not (classic or options["forced-harvest"]):
        raise CompanionError(say("bohnanza.protect-needs-forced"))
    if classic and setup.players == 2:
        raise CompanionError(say("bohnanza.classic-needs-three"))
    if setup.is_starter and (classic or level > 1 or options["third-field"]):
        raise CompanionError(say("bohnanza.starter-is-level-one"))
    in_play = ("classic",) if classic else _DECKS_BY_LEVEL[level]
    passes_by_players = dict(enumerate((_PASSES_FOR_TWO, *msgspec.structs.astuple(decks.passes)), 2))
    usual_passes = _CLASSIC_PASSES if classic else passes_by_players[setup.players]
    if setup.is_starter:
        usual_passes = _STARTER_PASSES
    return Variant(
        players=setup.players,
        beans={bean.id: bean for deck in in_play for bean in beans_of(decks, deck)},
        classic=classic,
        cards_become_talers=classic or level == 3,
        talers_from_stack=not (classic or level == 3 or setup.is_starter),
        forced_harvest=classic or bool(options["forced-harvest"]),
        third_field=classic or bool(options["third-field"]),
        third_field_price=decks.third_field_price,
        hidden_hands=classic or bool(options["hidden-hands"]),
        protect_single=classic or bool(options["protect-single"]),
        strict_cover=bool(options["strict-cover"]),
        passes=usual_passes if options["passes"] == "auto" else int(options["passes"]),
    )
