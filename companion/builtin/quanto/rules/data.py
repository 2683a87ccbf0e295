"""The shape of Quanto's deck list and house numbers."""

from typing import Annotated

import msgspec

from companion.errors.reasons import BadValue
from companion.wording import say

HIGHEST = 12
NUMBERS = range(1, HIGHEST + 1)
TILE_NUMBERS = range(5, HIGHEST + 1)

# The catalogue holds tags for this many, so no deck list can ask for more.
MOST_PLAIN = 12
MOST_RAINBOWS = 3
MOST_JOKERS = 6

_Few = Annotated[int, msgspec.Meta(ge=1, le=6)]


class Copies(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    number: Annotated[int, msgspec.Meta(ge=1, le=HIGHEST)]
    plain: Annotated[int, msgspec.Meta(ge=0, le=MOST_PLAIN)]
    rainbows: Annotated[int, msgspec.Meta(ge=0, le=MOST_RAINBOWS)] = 0


class Data(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    cards: tuple[Copies, ...]
    jokers: Annotated[int, msgspec.Meta(ge=0, le=MOST_JOKERS)] = 2
    tiles: tuple[Annotated[int, msgspec.Meta(ge=TILE_NUMBERS[0], le=HIGHEST)], ...] = tuple(TILE_NUMBERS)
    hand: _Few = 4
    display: _Few = 4

    def __post_init__(self) -> None:
        for name, numbers in (("cards", [copies.number for copies in self.cards]), ("tiles", self.tiles)):
            doubled = sorted({number for number in numbers if numbers.count(number) > 1})
            if doubled:
                raise BadValue(say("common.reason.listed-twice", name=name, number=doubled[0]))

    @property
    def total(self) -> int:
        return self.jokers + sum(copies.plain + copies.rainbows for copies in self.cards)
