"""The parts that every game's art shares in the second edition."""

from companion.games.drawing.art import BLEED_MM
from companion.games.drawing.digits import numeral
from companion.games.drawing.marks import PAPER, Drawing, Group, Label, Mark, Path, shade, stroke, tint
from companion.games.drawing.outlines import box, oval, rays, rounded
from companion.games.mats import SMALL_TAG_MM, TWO_TAG_BACK, TWO_TAG_CARD, outline
from companion.table.layout import Mat, Spot, Zone
from companion.table.pieces import Face, Shape

CARD_PANEL = rounded(
    2.6, -20.5, -30, 1.6, -30, 1.6, -11.1, 20.5, -11.1, 20.5, 30, -1.6, 30, -1.6, 11.1, -20.5, 11.1
)
"""What a card's two tags leave free, inside its white border."""
WHOLE_PANEL = box(-20.5, -30, 41, 60, 2.6)
"""The same for a picture without tags."""
BLED_CARD = box(-22 - BLEED_MM, -31.5 - BLEED_MM, 44 + 2 * BLEED_MM, 63 + 2 * BLEED_MM)
BLED_DISC = box(-25 - BLEED_MM, -25 - BLEED_MM, 50 + 2 * BLEED_MM, 50 + 2 * BLEED_MM)


def both_ways(*half: Mark) -> Drawing:
    """The top half of a card, and the same upside down."""
    return Group(half), Group(half, turned_deg=180)


def sunburst(panel: str, ground: str, beams: str, edge: str, *on_it: Path | Group) -> Drawing:
    return (
        Path(panel, ground),
        Group((Path(rays(0, 0, 45, 14), beams), *on_it), clip=panel),
        stroke(panel, edge, 0.6),
    )


def plates(shape: Shape) -> Path:
    """White under the tags, on a ground of colour."""
    side = SMALL_TAG_MM + 0.8
    return Path("".join(box(x - side / 2, y - side / 2, side, side, 1.3) for x, y, _ in shape.codes), PAPER)


def wallpaper(ground: str, motif: Drawing) -> Drawing:
    """A back's ground: dark and busy, so that no face shows through, and seamless from card to card."""
    spots = (
        (11 * column + row % 2 * 5.5, 7.875 * row, 30 if row % 2 else 120)
        for row in range(-4, 5)
        for column in range(-2 - row % 2, 3)
    )
    motifs = (Group(motif, x, y, 1, turned_deg) for x, y, turned_deg in spots)
    return Path(BLED_CARD, ground), Group(tuple(motifs), clip=BLED_CARD)


def tagged_back(ground: Drawing, emblem: Drawing, corner: Drawing) -> Drawing:
    """`emblem` has a radius of 9 mm, and `corner` fills 17 mm square; both lie around the origin."""
    return *ground, plates(TWO_TAG_BACK), *emblem, *both_ways(Group(corner, -10.3, -19.6))


def card_id(face: Face, colour: str) -> Label:
    """What to ask for when the card is lost, in small print at its foot."""
    return Label(face.piece, -0.2, 29.2, 1.4, 15, colour, "left", bold=False)


def disc_id(face: Face) -> Group:
    """It pairs the two sides of a piece, and says what to ask for when one is lost."""
    return Group((Path(box(-6, -2.3, 12, 3.2, 1.2), PAPER), Label(face.id, 0, 0, 2.3, 11)), 13, 11, 1, 270)


def board(mat: Mat, ground: str, rim: str, *marks: Mark) -> Drawing:
    """A mat's art, on a pale ground and within a rim."""
    width, height = mat.size_mm
    edge = box(0, 0, width, height, 2.5)
    return Path(edge, ground), *marks, stroke(edge, rim, 1.2)


def place(shape: Shape, centre: Spot, colour: str, fill: str = PAPER) -> Path:
    """Where one piece lies."""
    edge = oval(*centre, shape.width_mm / 2) if shape.disc else box(*outline(shape, centre), 3)
    return Path(edge, fill, tint(colour, 0.65), 0.5)


def fan(mat: Mat, zone: Zone, colour: str, fill: str, first: int = 0) -> Drawing:
    """The printed places of a fan, each showing as much as its card will."""
    return tuple(place(TWO_TAG_CARD, slot, colour, fill) for slot in mat.printed(zone)[first:])


def seat_medal(seat: int, colour: str, x: float, y: float, radius: float) -> Group:
    marks = (
        Path(oval(0, 0, 10), colour, shade(colour, 0.7), 0.6),
        stroke(oval(0, 0, 8.4), tint(colour, 0.5), 0.5),
        numeral(seat, 0, 0, 11, PAPER, marked=True),
    )
    return Group(marks, x, y, radius / 10)
