"""How to lay the mats for a phone that stands on a box at the table's end.

Such a phone sees a wedge of the table, and the farther part of it worse. So mats are pushed towards it until
they touch the wedge's edge or each other, in several orders, and the plan that ends nearest is taken.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from companion.table.layout import Layout, Mat, Placement, Spot

HEIGHT_MM = 450.0
"""Of the lens above the table."""
LEAN_DEG = 50.0
"""How far the phone leans forward from upright."""
FOCAL_WIDTHS = 0.5 / math.tan(math.radians(67 / 2))
"""A phone's main camera sees 67 degrees across."""
ASPECT = 9 / 16
GAP_MM = 12.0
USED_SHARE = 0.93
"""Of the picture's width and height. The rest allows for a phone that is aimed by eye."""
STEP_MM = 5
RIM_MM = 40.0
"""Of bare table round the mats."""
LEFT, FAR, RIGHT = 90, 180, 270
"""How a mat is turned whose owner sits there, as the phone sees it."""


class Stand(NamedTuple):
    """Where the phone's lens is. It looks towards smaller y."""

    at: Spot
    height_mm: float
    lean_deg: float


class SidePlan(NamedTuple):
    """In mm from the far left corner of the table, as the phone sees it."""

    places: Mapping[str, Placement]
    size_mm: Spot
    """Of the part of the table that is played on."""
    needed: tuple[Spot, ...]
    """The corners of all that must be in the picture."""

    def stand(self, height_mm: float = HEIGHT_MM) -> Stand:
        """As near as it can be. It leans less than LEAN_DEG only where the far end needs that."""
        middle, far = self.size_mm[0] / 2, min(y for _, y in self.needed)
        for lean_deg in range(round(LEAN_DEG), 24, -1):
            back = max(y + _nearest(abs(x - middle), height_mm, lean_deg) for x, y in self.needed)
            if math.degrees(math.atan2(height_mm, back - far)) >= lean_deg - _HALF_UP_DEG:
                break
        return Stand((middle, back), height_mm, lean_deg)


_HALF_UP_DEG = math.degrees(math.atan(USED_SHARE * ASPECT / 2 / FOCAL_WIDTHS))


class _Block(NamedTuple):
    """Mats that stay together, and the room that they need. Places are x + iy from the phone's foot."""

    mats: tuple[tuple[str, complex, float], ...]
    left: float
    far: float
    right: float
    near: float
    owner: int | None = None
    """Where its owner sits. Nothing may lie between them."""

    def moved(self, by: complex) -> "_Block":
        mats = tuple((name, at + by, turned) for name, at, turned in self.mats)
        x, y = by.real, by.imag
        return _Block(mats, self.left + x, self.far + y, self.right + x, self.near + y, self.owner)


def side_plan(layout: Layout, players: int) -> SidePlan:
    """Players sit to the phone's left, at the far end and to its right, clockwise from seat 1."""
    above = layout.arrangement(players)
    return _plan(tuple((mat, above[mat.id]) for mat in layout.mats if mat.id in above))


@lru_cache(maxsize=64)
def _plan(above: tuple[tuple[Mat, Placement], ...]) -> SidePlan:
    blocks = min(map(_pushed_in, _orders(above)), key=_farness)
    half = max(max(-block.left, block.right) for block in blocks) + RIM_MM
    far, near = min(block.far for block in blocks) - RIM_MM, max(block.near for block in blocks) + RIM_MM
    blocks = [block.moved(complex(half, -far)) for block in blocks]
    places = {
        name: Placement(round(at.real, 1), round(at.imag, 1), turned % 360)
        for block in blocks
        for name, at, turned in block.mats
    }
    corners = (product((block.left, block.right), (block.far, block.near)) for block in blocks)
    needed = tuple(corner for four in corners for corner in four)
    return SidePlan({mat.id: places[mat.id] for mat, _ in above}, (2 * half, near - far), needed)


def _orders(above: Sequence[tuple[Mat, Placement]]) -> Iterator[list[_Block]]:
    """The ways to seat the players, to turn the shared mats, and to take turns in laying them all."""
    shared = [pair for pair in above if pair[0].seat is None]
    numbers = sorted({mat.seat for mat, _ in above if mat.seat})
    seats = [[pair for pair in above if pair[0].seat == number] for number in numbers]
    for left, right in product(range(len(seats) + 1), repeat=2):
        if not 0 <= left - right <= 1 or left + right > len(seats) or (len(seats) > 1 and not right):
            continue
        sides = [_block(mats, LEFT, LEFT) for mats in seats[:left]]
        sides += [_block(mats, RIGHT, RIGHT) for mats in seats[::-1][:right]]
        far = [_block(mats, FAR, FAR) for mats in seats[left : len(seats) - right]]
        for turn, first in product((FAR, LEFT), range(len(shared), -1, -1)):
            singles = [_block([pair], turn) for pair in shared]
            front, rest, end = _row(singles[:first]), singles[first:], _row(far)
            yield [*front, *sides, *rest, *end]
            yield [*front, *rest, *end, *sides]
            yield [*front, *sides, *_row([*far, *rest])]


def _block(mats: Sequence[tuple[Mat, Placement]], turn: int, owner: int | None = None) -> _Block:
    """The mats lie to one another as they do under a camera above, with the first one turned so."""
    first, laid, corners = mats[0][1], [], []
    for mat, (x, y, turned) in mats:
        at = complex(x - first.x, y - first.y) * _turning(turn - first.turned_deg)
        turned += turn - first.turned_deg
        laid.append((mat.id, at, turned))
        corners += [at + corner * _turning(turned) for corner in _reach(mat)]
    xs, ys = [round(at.real, 3) for at in corners], [round(at.imag, 3) for at in corners]
    block = _Block(tuple(laid), min(xs), min(ys), max(xs), max(ys), owner)
    return block.moved(-complex((block.left + block.right) / 2, block.near))


def _reach(mat: Mat) -> Iterable[complex]:
    """From its centre: the corners of the sheet, and of zones that run on beside it."""
    for x, y, width, height in ((0, 0, *mat.size_mm), *(zone.box for zone in mat.zones)):
        for corner in (0, width, 1j * height, width + 1j * height):
            yield complex(x, y) + corner - complex(*mat.size_mm) / 2


def _row(blocks: Sequence[_Block]) -> list[_Block]:
    """Side by side as one block, or nothing."""
    if not blocks:
        return []
    half = (sum(block.right - block.left + GAP_MM for block in blocks) - GAP_MM) / 2
    mats: list[tuple[str, complex, float]] = []
    x = -half
    for block in blocks:
        mats += block.moved(x - block.left).mats
        x += block.right - block.left + GAP_MM
    return [_Block(tuple(mats), -half, min(block.far for block in blocks), half, 0, blocks[0].owner)]


def _pushed_in(blocks: Iterable[_Block]) -> list[_Block]:
    laid: list[_Block] = []
    for block in blocks:
        ways = {LEFT: (-1,), RIGHT: (1,)}.get(block.owner or 0, (-1, 1))
        # A player at the side leaves the other half of the table to the one who sits opposite.
        least = math.ceil(block.right + GAP_MM / 2) if len(ways) == 1 else 0
        xs = (x for x in range(0, 700, STEP_MM) if x >= least)
        spots = (_spot(block, way * x, laid) for x in xs for way in ways)
        laid.append(block.moved(min(spots, key=lambda spot: abs(spot.real) / 5 - spot.imag)))
    return laid


def _spot(block: _Block, x: float, laid: Iterable[_Block]) -> complex:
    """How near to the phone it gets at this x."""
    left, right = block.left + x, block.right + x
    y = -_nearest(max(-left, right), HEIGHT_MM, LEAN_DEG)
    own_left, own_right = _span(left, right, block.owner)
    for other in laid:
        other_left, other_right = _span(other.left, other.right, other.owner)
        if own_left < other_right + GAP_MM and other_left < own_right + GAP_MM:
            behind_it = other.owner == FAR and left < other.right + GAP_MM and other.left < right + GAP_MM
            y = min(y, other.far - GAP_MM - 1e6 * behind_it)
    return complex(x, y)


def _span(left: float, right: float, owner: int | None) -> Spot:
    return -math.inf if owner == LEFT else left, math.inf if owner == RIGHT else right


def _farness(blocks: Sequence[_Block]) -> float:
    """Mostly that of the farthest mat. Of plans that end alike, the narrower is easier to reach across."""
    width = max(block.right for block in blocks) - min(block.left for block in blocks)
    return width / 10 - min(block.far for block in blocks)


def _nearest(aside_mm: float, height_mm: float, lean_deg: float) -> float:
    """How far ahead of the phone a place must be to show, if it is so far to one side."""
    lean, depth_mm = math.radians(lean_deg), aside_mm * 2 * FOCAL_WIDTHS / USED_SHARE
    lowest = height_mm / math.tan(lean + math.radians(_HALF_UP_DEG))
    return max(lowest, (depth_mm - height_mm * math.sin(lean)) / math.cos(lean))


def _turning(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
