"""One mat in the middle, for the trick and the deck, and one for each seat's pile. Lengths are in mm."""

from companion.games.legal_moves import DECK
from companion.games.mats import CARD, CARD_BACK, LANDSCAPE, corners, empty_tag, grid, mat
from companion.table.layout import Layout, Mat, Placement, Rect, Zone

from ..cards import TRICK, pile_of

_MIDDLE = "acorns.middle"
# Each seat has a side of the table to itself, since the arms of two who sit side by side look alike.
_NEAR, _LEFT = Placement(600, 562), Placement(300, 337.5, 90)
_FAR, _RIGHT = Placement(600, 113, 180), Placement(900, 337.5, 270)
_SEATS = {2: (_NEAR, _FAR), 3: (_NEAR, _LEFT, _FAR), 4: (_NEAR, _LEFT, _FAR, _RIGHT)}


def _middle() -> Mat:
    trick = Zone(TRICK, Rect(0, 38, 266, 76), grid((52.0, 76.0), 4, 1, (54.0, 0.0)), ("card",))
    deck = Zone(DECK, Rect(100, 120, 66, 76), ((133.0, 158.0),), ("card",))
    empties = [(TRICK, index, slot) for index, slot in enumerate(trick.slots)]
    return mat(_MIDDLE, LANDSCAPE, corners(LANDSCAPE), [trick, deck], [*empties, empty_tag(deck)])


def _seat(seat: int) -> Mat:
    pile = Zone(pile_of(seat), Rect(73, 30, 120, 100), ((133.0, 80.0),), ("card",))
    return mat(f"acorns.seat{seat}", LANDSCAPE, corners(LANDSCAPE), [pile], [empty_tag(pile)], seat)


def _arrangement(players: int) -> dict[str, Placement]:
    seats = {f"acorns.seat{seat}": place for seat, place in enumerate(_SEATS[players], 1)}
    return {_MIDDLE: Placement(600, 337.5), **seats}


LAYOUT = Layout((_middle(), *map(_seat, range(1, 5))), {"card": CARD}, _arrangement, CARD_BACK)
