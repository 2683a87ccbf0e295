"""How much of a tag is covered, and how much the real reader puts up with."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.stand_ins import stuck_by_hand
from companion.kit.stickers import TAG_X_MM, tag_turn_deg
from companion.simulation.scene import Capsule, Lying
from companion.table import answer_cards
from companion.table.layout import Placement, Spot
from companion.table.pieces import BACK, BACK_FACE, Shape

# From a code's centre to the outside of its dark frame.
FRAME_MODULES = 14.5
# The share of the framed square that may be covered before the reader loses a tag: least, most and
# commonest, measured on filmed cards (tests/simulation/test_sighted.py). A tag that it has read in this
# place before needs no frame to be found by.
BEARS_WHEN_NEW, BEARS_WHEN_KNOWN = (0.05, 0.40, 0.09), (0.12, 0.60, 0.33)
# An arm's soft edge brings no pattern of its own, and harms a tag this much as the same area of print.
ARM_HARM = 0.75

_STEPS = [(index + 0.5) / 3 - 1 for index in range(6)]
_GRID = [complex(x, y) for x in _STEPS for y in _STEPS]


@dataclass(frozen=True)
class Code:
    """One tag where it lies. Places are complex numbers, x + iy in mm on the table."""

    name: str
    centre: complex
    module: complex
    """One module to the code's own right."""
    number: int = 0
    """Among the tags of its face."""

    @cached_property
    def reach_mm(self) -> float:
        return abs(self.module) * FRAME_MODULES * math.sqrt(2)

    @cached_property
    def points(self) -> list[complex]:
        """Spread evenly over the framed square."""
        return [self.centre + self.module * FRAME_MODULES * step for step in _GRID]

    def under(self, papers: Iterable["Paper"]) -> int:
        """As `Paper.covers`, for several. It stops once the tag is past reading: give the top one first."""
        bits = 0
        for paper in papers:
            if abs(paper.centre - self.centre) < paper.half_mm[0] + paper.half_mm[1] + self.reach_mm:
                bits |= paper.covers(self)
                if share_of(bits) > BEARS_WHEN_KNOWN[1]:
                    break
        return bits


@dataclass(frozen=True, eq=False)
class Paper:
    """A mat or a piece where it lies."""

    lying: Lying
    centre: complex
    turn: complex
    half_mm: Spot
    codes: tuple[Code, ...]
    disc: bool = False

    def covers(self, code: Code) -> int:
        """One bit for each of the code's points that lies under it."""
        (width, height), back = self.half_mm, self.turn.conjugate()
        middle = (code.centre - self.centre) * back
        outside_mm = max(abs(middle.real) - width, abs(middle.imag) - height)
        if self.disc:
            outside_mm = abs(middle) - width
        if abs(outside_mm) > code.reach_mm * 0.85:
            return 0 if outside_mm > 0 else (1 << len(_GRID)) - 1
        bits = 0
        for point in code.points:
            point = (point - self.centre) * back
            inside = -width < point.real < width and -height < point.imag < height
            bits = 2 * bits + (abs(point) < width if self.disc else inside)
        return bits


class Papers:
    """Knows the size of everything in a game's kit, and where its tags are."""

    def __init__(self, setup: Setup, edition: int | None = None) -> None:
        game = find_game(setup.game)
        layout = game.layout_for(setup, edition)
        shapes = {face.id: layout.shapes[face.kind] for piece in game.every_piece for face in piece.faces}
        if "card" in layout.shapes:
            shapes[BACK] = layout.shape_of(BACK_FACE)
        self.discs = frozenset(name for name, shape in shapes.items() if shape.disc)
        self.framed_mm = 2 * FRAME_MODULES * layout.mats[0].module_mm
        """The side of a tag."""
        self._shapes = shapes
        codes_of = _labels_of if setup.has_stickers else _codes_of
        self._sizes = {name: (shape.width_mm, shape.height_mm) for name, shape in shapes.items()}
        self._codes = {name: codes_of(name, shape) for name, shape in shapes.items()}
        if layout.back is None:
            self._codes[BACK] = []
        for card in answer_cards.ANSWER_CARDS:
            shape = shapes[card] = answer_cards.SHAPE
            self._sizes[card], self._codes[card] = (shape.width_mm, shape.height_mm), _codes_of(card, shape)
        for mat in layout.mats:
            self._sizes[mat.id], middle = mat.size_mm, complex(*mat.size_mm) / 2
            self._codes[mat.id] = [
                Code(tag.id, complex(*tag.centre) - middle, mat.module_mm) for tag in mat.tags
            ]

    def stacks(self, face: str) -> bool:
        return self._shapes[face].stacks

    def __contains__(self, name: str) -> bool:
        return name in self._sizes

    def lay(self, lying: Lying) -> Paper:
        centre, turn = complex(lying.at.x, lying.at.y), turn_of(lying.at)
        (width, height), scaled = self._sizes[lying.name], turn * lying.scale
        codes = (
            Code(c.name, centre + c.centre * scaled, c.module * scaled, c.number)
            for c in self._codes[lying.name]
        )
        half_mm = width * lying.scale / 2, height * lying.scale / 2
        return Paper(lying, centre, turn, half_mm, tuple(codes), lying.name in self.discs)


def _codes_of(name: str, shape: Shape) -> list[Code]:
    return [
        Code(name, complex(x, y), shape.module_mm * turn_of(Placement(x, y, turned_deg)), number)
        for number, (x, y, turned_deg) in enumerate(shape.codes)
    ]


def _labels_of(name: str, shape: Shape) -> list[Code]:
    upright = turn_of(Placement(0, 0, tag_turn_deg(shape)))
    return [
        Code(
            name,
            complex(at.x, at.y) + TAG_X_MM * turn_of(at),
            shape.module_mm * turn_of(at) * upright,
            number,
        )
        for number, at in enumerate(stuck_by_hand(name, shape))
    ]


def turn_of(at: Placement) -> complex:
    return complex(math.cos(math.radians(at.turned_deg)), math.sin(math.radians(at.turned_deg)))


def covered_share(code: Code, papers: Iterable[Paper], capsules: Sequence[Capsule] = ()) -> float:
    bits = code.under(papers)
    for capsule in capsules:
        if distance_mm(capsule, code.centre) < code.reach_mm:
            bits |= sum(
                (distance_mm(capsule, point) < 0) << bit for bit, point in enumerate(code.points[::-1])
            )
    return share_of(bits)


def share_of(bits: int) -> float:
    return bits.bit_count() / len(_GRID)


def borne(bears: tuple[float, float, float], luck: float) -> float:
    """What one tag bears, by its luck from 0 to 1: a quantile of the triangular distribution."""
    least, most, commonest = bears
    if luck < (commonest - least) / (most - least):
        return least + math.sqrt(luck * (most - least) * (commonest - least))
    return most - math.sqrt((1 - luck) * (most - least) * (most - commonest))


def distance_mm(capsule: Capsule, point: complex) -> float:
    """From its edge; negative under it."""
    start = complex(*capsule.start)
    along = complex(*capsule.end) - start or 1e-6
    share = (point - start) / along
    return abs((share - min(max(share.real, 0.0), 1.0)) * along) - capsule.radius_mm
