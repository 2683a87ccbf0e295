"""Which of its legal moves a Quanto bot spots, and the ways in which it can go wrong."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from companion.builtin.quanto.rules.cards import is_rainbow, number_of, numbers_of
from companion.builtin.quanto.rules.fouls import cards_with
from companion.builtin.quanto.rules.sums import groups

# Children seldom spot a sum of more cards.
LONGEST_SUM = 3


class Play(NamedTuple):
    kind: str
    """capture, open, extend, bank or discard."""
    card: str
    taken: tuple[str, ...] = ()
    tile: int = 0
    owner: int = 0
    """Whose Quanto it goes to or comes from."""


class Position(NamedTuple):
    seat: int
    partner: int | None
    display: Sequence[str]
    quanto_tiles: Mapping[int, int]
    """By seat."""
    tiles: Sequence[int]

    @property
    def free_tiles(self) -> list[int]:
        return [tile for tile in self.tiles if tile not in self.quanto_tiles.values()]


def legal_plays(position: Position, card: str, random: Random) -> Iterator[Play]:
    seat, display, own_tile = position.seat, position.display, position.quanto_tiles.get(position.seat)
    value = number_of(card) or random.randint(1, 12)
    if taken := _take_all(display, value, random):
        rest = [other for other in display if other not in taken]
        extra = [random.choice(rest)] if is_rainbow(card) and rest and random.random() < 0.9 else []
        yield Play("capture", card, (*taken, *extra))
    if own_tile and number_of(card) in (0, own_tile):
        yield Play("bank", card, _take_all(display, own_tile, random), owner=seat)
    for other in () if own_tile else display:
        tile = value + (number_of(other) or random.randint(1, 8))
        if tile in position.free_tiles:
            joining = _take_all([third for third in display if third != other], tile, random)
            yield Play("open", card, (other, *(joining if random.random() < 0.7 else ())), tile, seat)
    for owner, tile in position.quanto_tiles.items():
        if owner == position.partner and value == tile:
            yield Play("extend", card, owner=owner)
        if owner in (seat, position.partner) and value < tile and (group := _group(display, tile - value)):
            yield Play("extend", card, group, owner=owner)


def foul_plays(position: Position, card: str, random: Random, *, lenient: bool) -> Iterator[tuple[str, Play]]:
    """Plays that no reading of the rules allows, by the foul's code. Jokers and rainbows excuse too much."""
    seat, value = position.seat, number_of(card)
    display = [other for other in position.display if number_of(other)]
    if not value or is_rainbow(card) or len(display) < 2:
        return
    pair = tuple(random.sample(display, 2))
    if sum(map(number_of, pair)) != value and {value} != set(map(number_of, pair)):
        yield "wrong-sum", Play("capture", card, pair)
    same = [other for other in display if number_of(other) == value]
    rest = _take_all([other for other in display if other not in same[:1]], value, random)
    if same and rest and not lenient:
        yield "left-behind", Play("capture", card, rest)
    other = random.choice(display)
    total, free = value + number_of(other), position.free_tiles
    if seat in position.quanto_tiles:
        if total in free:
            yield "second-quanto", Play("open", card, (other,), total, seat)
    elif total in position.quanto_tiles.values():
        yield "tile-taken", Play("open", card, (other,), total, seat)
    elif wrong := [tile for tile in free if abs(tile - total) == 1]:
        yield "wrong-tile", Play("open", card, (other,), wrong[0], seat)
    for owner, tile in position.quanto_tiles.items():
        if owner != seat and tile == value:
            yield (
                "bank-partner" if owner == position.partner else "bank-opponent",
                Play("bank", card, owner=owner),
            )


def _take_all(display: Sequence[str], value: int, random: Random) -> tuple[str, ...]:
    """Every card of the value, and most of the sums."""
    taken = [card for card in display if number_of(card) == value]
    while random.random() < 0.92 and (group := _group([c for c in display if c not in taken], value)):
        taken += group
    return tuple(taken)


def _group(cards: Sequence[str], value: int) -> tuple[str, ...]:
    """The longest sum that a child spots, and of those the one that lies furthest left."""
    spotted = (group for group in groups(numbers_of(cards), value) if len(group) <= LONGEST_SUM)
    places = (sorted(map(cards.index, cards_with(group, cards))) for group in spotted)
    return tuple(cards[place] for place in min(places, key=lambda one: (-len(one), one), default=[]))
