"""The parts that every game's layout is made of. People have printed these sizes: they never change."""

from collections.abc import Callable, Iterable, Sequence
from math import cos, radians, sin

from companion.games.game import MOST_STARTER_PLAYERS
from companion.table.layout import Mat, MatTag, Placement, Rect, Spot, Zone
from companion.table.pieces import MODULE_MM, SMALL_MODULE_MM, Shape

__all__ = [
    "CARD",
    "CARD_BACK",
    "DISC",
    "LANDSCAPE",
    "PORTRAIT",
    "SMALL_TAG_MM",
    "TAG_MM",
    "TWO_TAG_BACK",
    "TWO_TAG_CARD",
    "beside",
    "corners",
    "empty_tag",
    "fan_tag",
    "grid",
    "mat",
    "outline",
]

TAG_MM = 33 * MODULE_MM
"""A tag with its frame and white margin. Nothing else is printed in this square."""
LANDSCAPE = (266.0, 196.0)
"""The most that both A4 and Letter hold inside a home printer's margins."""
PORTRAIT = (196.0, 266.0)


def _card(tag_inset_mm: float) -> Shape:
    width, height = 44.0, 63.0
    reach = tag_inset_mm + TAG_MM / 2
    return Shape(width, height, round(reach - width / 2, 2), round(reach - height / 2, 2), stacks=True)


CARD = _card(1.0)
"""Its tag is in the top left corner, so that a fan may run to the right or downwards."""
CARD_BACK = _card(3.3)
"""Its tag stays whole when the printer's second side drifts by 3 mm."""

SMALL_TAG_MM = 33 * SMALL_MODULE_MM
TWO_TAG_CARD = Shape(44.0, 63.0, 11.9, -21.4, stacks=True, module_mm=SMALL_MODULE_MM, two_tags=True)
"""Top right and bottom left, so that a strip of 20 mm along any edge holds one whole tag."""
TWO_TAG_BACK = Shape(44.0, 63.0, 10.1, -19.6, stacks=True, module_mm=SMALL_MODULE_MM, two_tags=True)
"""Its tags' frames stay whole when the printer's second side drifts by 3 mm."""
DISC = Shape(50.0, 50.0, 0.0, 11.2, module_mm=SMALL_MODULE_MM, disc=True)

STARTER_SEATS = range(1, MOST_STARTER_PLAYERS + 1)


def grid(first: Spot, columns: int, rows: int, step: Spot) -> tuple[Spot, ...]:
    """Slots in reading order."""
    return tuple(
        (first[0] + column * step[0], first[1] + row * step[1])
        for row in range(rows)
        for column in range(columns)
    )


def empty_tag(zone: Zone, shape: Shape | None = None) -> tuple[str, int, Spot]:
    """A tag in the first slot: in its middle, or in a fan just where the piece's own tag will lie."""
    x, y = zone.slots[0]
    return zone.name, 0, (round(x + shape.code_x_mm, 2), round(y + shape.code_y_mm, 2)) if shape else (x, y)


def mat(
    mat_id: str,
    size_mm: Spot,
    anchors: Sequence[Spot],
    zones: Sequence[Zone],
    empties: Iterable[tuple[str, int, Spot]] = (),
    seat: int | None = None,
    module_mm: float = MODULE_MM,
) -> Mat:
    """`anchors` are the tags that no piece covers; `empties` are a zone, a slot and the tag's centre.

    An empty tag's id keeps its zone's seat where the mat has that kind of zone for several seats.
    """
    kinds = [zone.name.rpartition(".")[2] for zone in zones]
    names = {zone.name: kind for zone, kind in zip(zones, kinds, strict=True) if kinds.count(kind) == 1}
    tags = [MatTag(f"{mat_id}.tag{number}", spot) for number, spot in enumerate(anchors, 1)]
    tags += [
        MatTag(f"{mat_id}.{names.get(zone, zone)}.empty{slot}", spot, (zone, slot))
        for zone, slot, spot in empties
    ]
    return Mat(mat_id, size_mm, tuple(tags), tuple(zones), seat, module_mm)


def fan_tag(zone: Zone, slot: int, card: Shape = TWO_TAG_CARD) -> tuple[str, int, Spot]:
    """A tag in a fan of two-tag cards that runs to the right, in the corner that no earlier card covers.

    In the first slot it is the corner that no later card covers.
    """
    (x, y), way = zone.slots[slot], 1 if slot else -1
    across, down = way * card.code_x_mm, way * card.code_y_mm
    return zone.name, slot, (round(x + across, 2), round(y + down, 2))


def corners(size_mm: Spot, inset: float = 17.0) -> tuple[Spot, ...]:
    width, height = size_mm
    return (inset, inset), (width - inset, inset), (inset, height - inset), (width - inset, height - inset)


def outline(shape: Shape, centre: Spot) -> Rect:
    """What an upright piece covers."""
    return Rect(
        centre[0] - shape.width_mm / 2, centre[1] - shape.height_mm / 2, shape.width_mm, shape.height_mm
    )


def round_one_mat(game_id: str) -> Callable[[int], dict[str, Placement]]:
    """The arrangement of a starter kit's `seatN` mats on both sides of its `middle`."""

    def arrangement(players: int) -> dict[str, Placement]:
        far_xs = {1: (), 2: (600,), 3: (440, 760)}[min(players, MOST_STARTER_PLAYERS)]
        seats = [Placement(600, 562), *(Placement(x, 113, 180) for x in far_xs)]
        mats = {f"{game_id}.seat{seat}": place for seat, place in enumerate(seats, 1)}
        return {f"{game_id}.middle": Placement(600, 337.5), **mats}

    return arrangement


def beside(place: Placement, right_mm: float, down_mm: float = 0.0) -> Placement:
    """A place to the right of another and nearer to its owner, as that owner sees it."""
    c, s = cos(radians(place.turned_deg)), sin(radians(place.turned_deg))
    return Placement(
        round(place.x + right_mm * c - down_mm * s, 2),
        round(place.y + right_mm * s + down_mm * c, 2),
        place.turned_deg,
    )
