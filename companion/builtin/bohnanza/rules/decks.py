"""The deck lists: the shape of their TOML file, and the beans that it describes."""

from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec

from companion.errors.reasons import BadValue
from companion.wording import Phrase, say

MOST_COPIES = 24
"""Every bean has this many tags in the catalogue, so that an owner's list can ask for more than ours."""
MOST_PAY = 4
"""A card has room for this many steps of its beanometer."""
# Five rows of five, and a turn's five cards on top.
LEAST_CARDS = 30
MOST_PASSES = 3

Passes = Annotated[int, msgspec.Meta(ge=1, le=MOST_PASSES)]


class _Table(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


class BeanEntry(_Table, frozen=True):
    copies: Annotated[int, msgspec.Meta(ge=0, le=MOST_COPIES)]
    pays: Annotated[
        tuple[Annotated[int, msgspec.Meta(ge=0, le=MOST_COPIES)], ...],
        msgspec.Meta(min_length=1, max_length=MOST_PAY),
    ]

    def __post_init__(self) -> None:
        steps = [cards for cards in self.pays if cards]
        if not self.pays[-1] or steps != sorted(set(steps)):
            raise BadValue(say("common.reason.must-rise", name="pays"))


class _Deck(_Table, frozen=True):
    def __post_init__(self) -> None:
        cards = sum(entry.copies for entry in msgspec.structs.astuple(self))
        if cards < LEAST_CARDS:
            raise BadValue(say("common.reason.too-few-cards", least=LEAST_CARDS, number=cards))


class SingleDeck(_Deck, frozen=True):
    mean: BeanEntry
    sour: BeanEntry
    broad: BeanEntry
    stink: BeanEntry


class DoubleDeck(_Deck, frozen=True):
    jumping: BeanEntry
    coffee: BeanEntry
    jelly: BeanEntry
    runner: BeanEntry
    snow: BeanEntry
    magic: BeanEntry


class ClassicDeck(_Deck, frozen=True):
    blue: BeanEntry
    chili: BeanEntry
    stink: BeanEntry
    green: BeanEntry
    soy: BeanEntry
    black_eyed: BeanEntry
    red: BeanEntry
    garden: BeanEntry


class PassesByPlayers(_Table, frozen=True):
    three_players: Passes = 1
    four_players: Passes = 2
    five_players: Passes = 3


class Decks(_Table, frozen=True):
    single: SingleDeck
    double: DoubleDeck
    classic: ClassicDeck
    passes: PassesByPlayers = PassesByPlayers()
    third_field_price: Annotated[int, msgspec.Meta(ge=0, le=9)] = 3
    format: Literal[1] = 1


@dataclass(frozen=True)
class Bean:
    id: str
    """`mean`, or `classic-stink`: the parent game's stink bean is another card than the children's."""
    deck: str
    copies: int
    pays: tuple[int, ...]
    """The cards needed for 1 Taler, for 2, and so on; 0 where no run pays that amount."""

    @property
    def first_pay(self) -> int:
        """The shortest run that pays."""
        return next(cards for cards in self.pays if cards)

    def talers_for(self, run: int) -> int:
        return max((talers for talers, cards in enumerate(self.pays, 1) if 0 < cards <= run), default=0)


def _bean_id(deck: str, name: str) -> str:
    return f"classic-{name}" if deck == "classic" else name


BEAN_IDS: dict[str, tuple[str, ...]] = {
    deck: tuple(_bean_id(deck, field.encode_name) for field in msgspec.structs.fields(shape))
    for deck, shape in (("single", SingleDeck), ("double", DoubleDeck), ("classic", ClassicDeck))
}
"""By deck."""


def beans_of(decks: Decks, deck: str) -> tuple[Bean, ...]:
    entries = zip(BEAN_IDS[deck], msgspec.structs.astuple(getattr(decks, deck)), strict=True)
    return tuple(Bean(bean, deck, entry.copies, entry.pays) for bean, entry in entries if entry.copies)


def bean_name(bean_id: str) -> Phrase:
    return say(f"bohnanza.bean.{bean_id}")
