"""Quanto's cards and tiles."""

import msgspec

from companion.builtin.quanto.rules.data import (
    MOST_JOKERS,
    MOST_PLAIN,
    MOST_RAINBOWS,
    NUMBERS,
    TILE_NUMBERS,
    Copies,
    Data,
)
from companion.games.game import Setup
from companion.table.pieces import Piece, one_sided


def data_of(setup: Setup) -> Data:
    return msgspec.convert(setup.data, Data)


def tile_id(number: int) -> str:
    return f"tile.{number}"


def pieces(setup: Setup) -> tuple[Piece, ...]:
    return _pieces(data_of(setup))


def _pieces(data: Data) -> tuple[Piece, ...]:
    cards = [
        one_sided(f"{copies.number}.{mark}{copy}", "card", {"number": copies.number, "rainbow": bool(mark)})
        for copies in data.cards
        for mark, count in (("", copies.plain), ("r", copies.rainbows))
        for copy in range(1, count + 1)
    ]
    jokers = [one_sided(f"joker.{copy}", "card", {"joker": True}) for copy in range(1, data.jokers + 1)]
    tiles = [one_sided(tile_id(number), "tile", {"number": number}) for number in data.tiles]
    return (*cards, *jokers, *tiles)


EVERY_PIECE = _pieces(
    Data(
        cards=tuple(Copies(number, MOST_PLAIN, MOST_RAINBOWS) for number in NUMBERS),
        jokers=MOST_JOKERS,
        tiles=tuple(TILE_NUMBERS),
    )
)
