"""The twenty-four cards. A card's id is its colour and its number: `gold7`."""

from companion.games.display import Shown
from companion.table.pieces import BACK, one_sided
from companion.wording import say

CARDS = {f"{colour}{n}": (colour, n) for colour in ("green", "red", "gold") for n in range(1, 9)}
PIECES = tuple(one_sided(card, "card", {"colour": c, "number": n}) for card, (c, n) in CARDS.items())
HAND = 3
TRICK = "trick"


def shown(card: str) -> Shown:
    if card == BACK:
        return Shown(card, say("acorns.card.unseen"))
    return Shown(card, say(f"acorns.card.{CARDS[card][0]}", number=CARDS[card][1]))


def pile_of(seat: int) -> str:
    return f"seat{seat}.pile"
