"""What a card's id says about it: `7.3` is a 7, `7.r1` a rainbow 7, and `joker.1` a joker."""

from collections.abc import Iterable
from functools import cache, lru_cache

from companion.builtin.quanto.rules.data import TILE_NUMBERS
from companion.builtin.quanto.rules.pieces import tile_id
from companion.games.display import Shown
from companion.table.pieces import BACK, Face
from companion.wording import Phrase, say

ANY = 0
"""The number of a joker, and of a card that nobody saw."""

UNSEEN = "unseen"
"""A card that was played but never seen. `2.unseen` is one whose number follows from what happened."""

MISFIT = f"wrong.{UNSEEN}"
"""A card that only showed in a hand, and does not fit what it took. Nobody is told its number."""


@cache
def number_of(card: str) -> int:
    head = card.partition(".")[0]
    return int(head) if head.isdecimal() else ANY


def numbers_of(cards: Iterable[str]) -> tuple[int, ...]:
    return tuple(map(number_of, cards))


def is_rainbow(card: str) -> bool:
    return ".r" in card


def is_unseen(card: str) -> bool:
    return card.endswith(UNSEEN)


def unseen(number: int) -> str:
    return f"{number}.{UNSEEN}"


def look_of(card: str) -> str:
    """The same for all copies that people cannot tell apart: `7`, `7.r` or `joker`."""
    return card.partition(".")[0] + (".r" if is_rainbow(card) else "")


def card_name(card: str) -> Phrase:
    if card in (UNSEEN, MISFIT):
        return say("quanto.card.unseen")
    if number_of(card) == ANY:
        return say("quanto.card.joker")
    if is_rainbow(card):
        return say("quanto.card.rainbow", number=number_of(card))
    return say("quanto.card.plain", number=number_of(card))


def face_name(face: Face) -> Phrase:
    return (
        say("quanto.card.tile", number=int(face.shows["number"]))
        if face.kind == "tile"
        else card_name(face.id)
    )


def card_names(cards: Iterable[str]) -> list[Phrase]:
    return [card_name(card) for card in cards]


@lru_cache(maxsize=256)
def shown(card: str) -> Shown:
    return Shown(BACK if is_unseen(card) else card, card_name(card))


def shown_tile(number: int) -> Shown:
    """A Quanto that was let stand may have a value for which there is no tile."""
    return Shown(tile_id(number) if number in TILE_NUMBERS else BACK, say("quanto.card.tile", number=number))
