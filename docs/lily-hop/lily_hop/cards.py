"""The thirty cards. A card's id is its colour and its number: `pink7`."""

from companion.games.display import Shown
from companion.table.pieces import one_sided
from companion.wording import say

COLOURS, NUMBERS = ("pink", "blue", "yellow"), range(1, 11)
CARDS = {f"{colour}{number}": (colour, number) for colour in COLOURS for number in NUMBERS}
PIECES = tuple(one_sided(card, "card", {"colour": c, "number": n}) for card, (c, n) in CARDS.items())
# With two cards to spare, every hand holds a legal card to the end.
HAND, PATH = 7, 5


def shown(card: str) -> Shown:
    colour, number = CARDS[card]
    return Shown(card, say(f"lily-hop.card.{colour}", number=number))


def path_of(seat: int) -> str:
    """The name of the zone that a seat lays its cards in."""
    return f"seat{seat}.path"
