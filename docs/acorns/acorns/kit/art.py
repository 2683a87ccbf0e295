"""The cards and the mats. The kit adds the tags."""

from companion.games.drawing.art import CARD_PANEL, Art, mat_colour, places, seat_badge, serial
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import Drawing, Group, Label, Path, tint
from companion.games.drawing.outlines import box, oval, wedge
from companion.games.game import Setup
from companion.games.mats import CARD
from companion.table.layout import Mat
from companion.table.pieces import BACK, Face
from companion.wording import say

from ..cards import CARDS

_BROWN = "#6b4423"
# Each colour has its own number of acorns, for those who cannot tell the colours apart.
_SUITS = {"green": ("#2f8040", 1), "red": ("#c23a2f", 2), "gold": ("#a87400", 3)}


def _acorn(ink: str, x: float, y: float, scale: float) -> Group:
    cap = Path(wedge(0, -1, 7, 270, 450), _BROWN), Path(box(-0.8, -11, 1.6, 4, 0.8), _BROWN)
    return Group((Path(oval(0, 2.5, 5.5, 7), ink), *cap), x, y, scale)


def _acorns(colour: str, x: float, y: float, scale: float) -> Drawing:
    ink, count = _SUITS[colour]
    size = scale / count**0.5
    return tuple(_acorn(ink, x + 11 * size * (n - (count - 1) / 2), y, size * 0.8) for n in range(count))


def _face(_setup: Setup, face: Face) -> Drawing:
    if face.id == BACK:
        return Path(box(-18, 4, 36, 24, 3), tint(_BROWN, 0.35)), _acorn(_BROWN, 0, 17, 0.9)
    colour, number = CARDS[face.id]
    ink = _SUITS[colour][0]
    numbers = numeral(number, 14.8, -23, 6.5, ink), numeral(number, -12, 14.5, 15, ink)
    panel = Path(CARD_PANEL, tint(ink, 0.18), ink, 0.5)
    return panel, *numbers, *_acorns(colour, 7, 15, 1.1), serial(face, 0, 30.6)


def _mat(mat: Mat) -> Drawing:
    colour = mat_colour(mat)
    outlines = (mark for zone in mat.zones for mark in places(CARD, zone.slots, colour))
    title = Label(say("acorns.pile" if mat.seat else "acorns.trick"), 133, 23, 13, 180, colour)
    return *outlines, title, *([seat_badge(mat, 133, 165, 14)] if mat.seat else [])


_COVER = tuple(_acorn(ink, 22 * count - 44, 0, 1.2) for ink, count in _SUITS.values())

ART = Art(_face, _mat, _COVER, say("acorns.kit.tip"), unofficial=False)
