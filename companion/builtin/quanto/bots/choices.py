"""What a Quanto bot can do with a card, by arithmetic of its own, and the ways in which it can go wrong."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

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


def number(card: str) -> int:
    """0 for a joker."""
    return 0 if card.startswith("joker") else int(card.split(".")[0])


def legal_plays(position: Position, card: str, random: Random) -> Iterator[Play]:
    seat, display, own_tile = position.seat, position.display, position.quanto_tiles.get(position.seat)
    value = number(card) or random.randint(1, 12)
    if taken := _take_all(display, value, random):
        rest = [other for other in display if other not in taken]
        extra = [random.choice(rest)] if ".r" in card and rest and random.random() < 0.9 else []
        yield Play("capture", card, (*taken, *extra))
    if own_tile and number(card) in (0, own_tile):
        yield Play("bank", card, _take_all(display, own_tile, random), owner=seat)
    for other in () if own_tile else display:
        tile = value + (number(other) or random.randint(1, 8))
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
    seat, value = position.seat, number(card)
    display = [other for other in position.display if number(other)]
    if not value or ".r" in card or len(display) < 2:
        return
    pair = tuple(random.sample(display, 2))
    if sum(map(number, pair)) != value and {value} != set(map(number, pair)):
        yield "wrong-sum", Play("capture", card, pair)
    same = [other for other in display if number(other) == value]
    rest = _take_all([other for other in display if other not in same[:1]], value, random)
    if same and rest and not lenient:
        yield "left-behind", Play("capture", card, rest)
    other = random.choice(display)
    total, free = value + number(other), position.free_tiles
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
    taken = [card for card in display if number(card) == value]
    while random.random() < 0.92 and (group := _group([c for c in display if c not in taken], value)):
        taken += group
    return tuple(taken)


def _group(cards: Sequence[str], value: int) -> tuple[str, ...]:
    small = [card for card in cards if number(card) <= value]
    for size in range(LONGEST_SUM, 0, -1):
        for group in combinations(small, size):
            numbers = [number(card) for card in group]
            if sum(numbers) + numbers.count(0) <= value if 0 in numbers else sum(numbers) == value:
                return group
    return ()
