"""The cards and the mats, for the PDF and the phones. The kit adds the tags."""

from companion.games.drawing.art import CARD_PANEL, Art, mat_colour, places, seat_badge, serial
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import PAPER, Drawing, Group, Label, Path, tint
from companion.games.drawing.outlines import box, oval, star, wedge
from companion.games.game import Setup
from companion.games.mats import CARD
from companion.table.layout import Mat
from companion.table.pieces import BACK, Face
from companion.wording import say

from ..cards import CARDS

_GREEN = "#2f9648"
# Each colour has its own number of petals, for those who cannot tell the colours apart.
_FLOWERS = {"pink": ("#c92f7b", 8), "blue": ("#2368b8", 4), "yellow": ("#b07800", 5)}


def _lily(colour: str, x: float, y: float, scale: float) -> Group:
    ink, petals = _FLOWERS[colour]
    pad = Path(wedge(0, 0, 10, 40, 370), tint(_GREEN, 0.6))
    return Group(
        (pad, Path(star(0, 0, 7.5, petals), ink, PAPER, 0.6), Path(oval(0, 0, 2), PAPER)), x, y, scale
    )


def _face(_setup: Setup, face: Face) -> Drawing:
    if face.id == BACK:
        return Path(box(-18, 4, 36, 24, 3), _GREEN), _lily("pink", 0, 16, 1)
    colour, number = CARDS[face.id]
    ink = _FLOWERS[colour][0]
    return (
        Path(CARD_PANEL, tint(ink, 0.18), ink, 0.5),
        numeral(number, 14.8, -23, 6.5, ink, marked=True),
        numeral(number, -8.5, 14.5, 15, ink, marked=True),
        _lily(colour, 11, 14.5, 0.8),
        serial(face, 0, 30.6),
    )


def _picture(setup: Setup, face: Face) -> Drawing:
    """On a screen, a card needs no room for its tag."""
    if face.id == BACK:
        return _face(setup, face)
    colour, number = CARDS[face.id]
    ink = _FLOWERS[colour][0]
    ground = Path(box(-20, -29.5, 40, 59, 2.5), tint(ink, 0.18))
    return ground, numeral(number, 0, -13, 25, ink), _lily(colour, 0, 15, 1.2)


def _mat(mat: Mat) -> Drawing:
    colour = mat_colour(mat)
    return (
        *places(CARD, mat.zones[0].slots, colour),
        Label(say("lily-hop.title"), 133, 23, 13, 180, colour),
        Label(say("lily-hop.aid.turn"), 133, 142, 5, 240, colour),
        seat_badge(mat, 133, 172, 14),
    )


_COVER = tuple(_lily(colour, 24 * index - 24, 0, 1.1) for index, colour in enumerate(_FLOWERS))

ART = Art(_face, _mat, _COVER, say("lily-hop.kit.tip"), picture=_picture, unofficial=False)
