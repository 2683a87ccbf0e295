"""What a mat looks like with nothing on it, learnt from the camera, and what lies on it in one frame."""

import math
from collections.abc import Iterable, Sequence
from copy import deepcopy
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np

from companion.table.layout import Mat, Rect, Spot
from companion.table.pieces import Shape
from companion.table.places import Outline
from companion.table.surface import (
    DARK_LEVELS,
    FAINTEST,
    OTHER_LIGHT,
    PRINT,
    STRONGER,
    Cells,
    Comparison,
    Grid,
    MatPicture,
    mask_of,
)

# A piece's edge may be this far from where its tag puts it: it is jostled, askew, or on top of others.
SLACK_MM = 6.0
# A hand that holds a piece, or hides it, shows within this distance of its edge.
BESIDE_MM = 15.0
# A pattern is missing where less than this share of it shows, if it has this many times the noise's power.
MISSING, ABOVE_NOISE = 0.3, 2.0
# Across an edge, the light changes by this factor.
EDGE = 1.2
# A fingernail's worth of cells is no accident.
FEWEST_CELLS = 14
# Fingers along a slot's line look like it, so this share of a place's pattern has to show.
ENOUGH = 0.4
# A pile whose picture changed by this many times the faintest pattern's power has had its top card moved.
SHIFTED = 3.5
# A card is printed all over, and a mug is not.
PRINTED_SHARE = 0.75
# The share that one look at the bare mat has in what is learnt.
SHARE = 1 / 3
# What is learnt is trusted for as long as it has been seen, up to this. A second in which something else
# shows takes a part of a second off that, and hardly any if it is print: cards lie for longer than arms.
MOST_TRUST_S, BY_A_THING, BY_PRINT = 40.0, 1 / 3, 1 / 30

_A_FINGER, _A_HAND = np.ones((5, 5), np.uint8), np.ones((11, 11), np.uint8)


class Shown(Enum):
    """What shows where a piece lay."""

    MAT = auto()
    """The mat's own pattern."""
    BLANK = auto()
    """Something like paper, where too little pattern is known, with no arm near."""
    OTHER = auto()


class BareMat:
    """It is learnt and not drawn, so it is right for any game's art, any printer, and the cloth around."""

    def __init__(self, mat: Mat) -> None:
        self.grid = grid = Grid(mat.extent)
        self.sheet = grid.mask([upright(Rect(0, 0, *mat.size_mm))])
        self.inner = ~_widened(~self.sheet)
        """The sheet without its rim, where a change in the cloth shows too."""
        self.known = grid.mask()
        self.pattern: Cells = np.zeros(self.known.shape, np.float32)
        self.light: Cells = np.ones(self.known.shape, np.float32)
        self.least_power = 2 * FAINTEST**2
        """The mean square from which a part of `pattern` stands out of the camera's noise."""
        self._trust_s: Cells = np.zeros(self.known.shape, np.float32)
        self.first: BareMat | None = None
        """As it was when it first became well known."""

    def learn(self, look: "Look", seconds: float) -> bool:
        """Take a look for `seconds` of the mat's time. Says whether all that shows is well known.

        So an arm that lay there at the first look is soon forgotten, and one that comes later is not learnt.
        """
        # Beside the sheet things come and go, and the cloth slides when the mat is pushed.
        doubtful = _widened(look.foreign & self.inner | look.arms)
        sure, printed = look.seen & ~doubtful, _widened(look.unread)
        differences = np.sort(look.difference[_SOME][(sure & self.sheet)[_SOME] > 0])
        if len(differences):
            self.least_power = max(ABOVE_NOISE * float(differences[len(differences) // 2]), 2 * FAINTEST**2)
        change = np.where(doubtful, np.where(printed, -BY_PRINT, -BY_A_THING), 1.0) * (look.free > 0)
        self._trust_s = np.minimum(self._trust_s + seconds * change, MOST_TRUST_S) * (self.known > 0)
        new = look.free & ~self.known & ~doubtful | look.seen & mask_of(self._trust_s < 0)
        if cv2.countNonZero(look.arms):
            new |= doubtful & look.as_at_first
        self._trust_s[new > 0] = 1.0
        light = look.picture.light / look.gain
        for mask, share in ((sure, SHARE), (new, 1.0)):
            cv2.accumulateWeighted(look.picture.pattern, self.pattern, share, mask)
            cv2.accumulateWeighted(light, self.light, share, mask)
        self.known |= new
        is_known = bool(self._trust_s[look.free > 0].min(initial=MOST_TRUST_S) > MOST_TRUST_S / 8)
        if is_known and self.first is None:
            self.first = deepcopy(self)
        return is_known

    def is_wrong(self, look: "Look", read: Sequence[Spot]) -> bool:
        """Nothing lies on a tag that is read. If those look foreign, the mat's pose was off."""
        return bool(read) and all(look.hides_any([spot]) for spot in read)


_SOME = np.s_[::6, ::6]


class Look:
    """One picture of a mat, set against the bare mat and the pieces that are known to lie on it."""

    def __init__(self, bare: BareMat, picture: MatPicture, pieces: Sequence[Outline]) -> None:
        self._bare, self.picture, self.pieces, self._grid = bare, picture, pieces, bare.grid

    @cached_property
    def free(self) -> Cells:
        return ~self._grid.mask(self.pieces, SLACK_MM)

    @cached_property
    def seen(self) -> Cells:
        """Free cells whose bare look is known."""
        return self.free & self._bare.known

    @cached_property
    def gain(self) -> float:
        return self._gain_of(self.picture)

    def _gain_of(self, picture: MatPicture) -> float:
        """How much lighter it is than what was learnt."""
        ratios = np.sort((picture.light[_SOME] / self._bare.light[_SOME])[self.seen[_SOME] > 0])
        return float(ratios[len(ratios) // 2]) if len(ratios) else 1.0

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison.of(self.picture.pattern, self._bare.pattern, self.seen)

    @cached_property
    def difference(self) -> Cells:
        seen, both, expected = self._comparison
        return seen + expected - 2 * both

    @cached_property
    def foreign(self) -> Cells:
        """Where something lies that is neither the mat nor a known piece."""
        bare, (seen, both, expected), agree = self._bare, self._comparison, self._comparison.agree()
        missing = (expected > bare.least_power) & (both < MISSING * expected)
        printed = (self.difference > PRINT**2) & (seen > STRONGER * expected)
        unlike = mask_of(missing | printed) & ~agree
        usual = self.gain * bare.light
        as_usual = cv2.inRange(self.picture.light, usual / OTHER_LIGHT, usual * OTHER_LIGHT)
        unlike |= ~(as_usual | _widened(agree))
        return cv2.morphologyEx(unlike & self.seen, cv2.MORPH_OPEN, _A_FINGER)

    @cached_property
    def arms(self) -> Cells:
        """What is foreign and reaches in from beyond the sheet."""
        on_sheet = self.foreign & self._bare.inner
        if not cv2.countNonZero(on_sheet):
            return on_sheet
        count, labels = cv2.connectedComponents(_widened(self.foreign))
        inside, beyond = (
            np.bincount(labels[part > 0], minlength=count)
            for part in (on_sheet, self.foreign & ~self._bare.sheet)
        )
        reaches_in = mask_of((inside >= FEWEST_CELLS) & (beyond >= 2 * FEWEST_CELLS))
        return reaches_in.take(labels) & self.foreign

    @cached_property
    def as_at_first(self) -> Cells:
        """Where the mat shows as it first did. A mug that stood there for long may have been learnt since."""
        if self._bare.first is None:
            return self._grid.mask()
        look = Look(self._bare.first, self.picture, self.pieces)
        return look.seen & ~_widened(look.foreign)

    def has_an_arm_beside(self, piece: Outline) -> bool:
        return self.has_beside(self.arms, piece) and self.has_beside(self.arms & ~self.as_at_first, piece)

    @cached_property
    def unread(self) -> Cells:
        """What is foreign, no arm, and printed."""
        return self.foreign & ~self.arms & mask_of(self._comparison.seen > PRINT**2)

    def hides_any(self, spots: Iterable[Spot]) -> bool:
        """Whether something foreign covers most of any of these places of tags."""
        parts = (self.foreign[self._grid.around(spot, SLACK_MM)] for spot in spots)
        return bool(cv2.countNonZero(self.foreign)) and any(2 * np.count_nonzero(p) > p.size for p in parts)

    def unread_in(self, box: Rect) -> list[Spot] | None:
        """The middles of the unread cells there. None if an arm is in the way."""
        if not self.foreign[self._grid.within(box)].any():
            return []
        inside = self._grid.mask([upright(box)]) & self._bare.sheet
        if cv2.countNonZero(self.arms & inside):
            return None
        unread = self.unread & inside
        is_card = cv2.countNonZero(unread) > PRINTED_SHARE * cv2.countNonZero(self.foreign & inside)
        return self._grid.spots(unread) if is_card else []

    def has_beside(self, cells: Cells, piece: Outline, reach_mm: float = BESIDE_MM) -> bool:
        """Whether one of this look's masks comes so near to a piece."""
        return cv2.countNonZero(cells & self._grid.mask([piece], reach_mm)) >= FEWEST_CELLS

    def has_shifted(self, pile: Outline, before: MatPicture) -> bool | None:
        """Whether a pile looks other than before. None if it is too plain to tell that it has not."""
        place = self._grid.mask([pile], SLACK_MM) > 0
        now, then = self.picture.pattern[place], before.pattern[place]
        if np.mean((now - then) ** 2) > SHIFTED * self._bare.least_power:
            return True
        return False if np.mean(now**2) > 2 * PRINT**2 else None

    def in_place_of(self, piece: Outline, others: Iterable[Outline], own: MatPicture, white: float) -> Shown:
        """`others` may hide a part of the place, `own` shows the piece, and `white` was paper then."""
        bare, grid, shape = self._bare, self._grid, piece.shape
        window = grid.around(piece.centre, math.hypot(shape.width_mm, shape.height_mm) / 2)
        place = (grid.mask([piece], -SLACK_MM * 0.75) & ~grid.mask(others, SLACK_MM / 2))[window]
        if np.count_nonzero(place) < FEWEST_CELLS:
            return Shown.OTHER
        seen, expected, light = self.picture.pattern[window], bare.pattern[window], bare.light[window]
        is_close = (_power(seen - expected) < PRINT**2) & (place > 0)
        if np.count_nonzero(is_close) < FEWEST_CELLS:
            return Shown.OTHER
        comparison = Comparison.of(seen, expected, place)
        patterned = (comparison.expected > bare.least_power) & (place > 0)
        showing, enough = (
            comparison.agree() & place,
            max(2 * FEWEST_CELLS, ENOUGH * np.count_nonzero(patterned)),
        )
        if cv2.countNonZero(showing & _evenly_lit(light, bare.inner[window])) >= enough:
            return Shown.MAT
        missing = patterned & (comparison.both < MISSING * comparison.expected)
        # A part that looked the same with the piece on it says nothing.
        telling = (_power(own.pattern[window] - expected) > PRINT**2) & (place > 0)
        blank = telling & is_close
        enough = max(FEWEST_CELLS, 2 * int(missing.sum()), int(telling.sum()) / 2)
        if np.count_nonzero(blank) < enough or self.has_beside(self.foreign, piece):
            return Shown.OTHER
        paper = (white + DARK_LEVELS) * self.gain / self._gain_of(own)
        blank &= (self.picture.light[window] > paper / OTHER_LIGHT) | (bare.sheet[window] == 0)
        is_bare = np.count_nonzero(blank) >= enough and not self.has_beside(self.arms, piece, 2 * BESIDE_MM)
        return Shown.BLANK if is_bare else Shown.OTHER


def _widened(mask: Cells) -> Cells:
    return cv2.dilate(mask, _A_HAND)


def _evenly_lit(light: Cells, paper: Cells) -> Cells:
    """Away from a shadow's edge, which falls alike on the mat and on whatever lies there."""
    lightest, darkest = (
        cv2.dilate(light * (paper > 0), _A_HAND),
        cv2.erode(np.where(paper, light, light.max()), _A_HAND),
    )
    return mask_of(lightest < EDGE * darkest)


def _power(pattern: Cells) -> Cells:
    return cv2.blur(pattern * pattern, (3, 3))


def upright(box: Rect) -> Outline:
    middle = box.x + box.width / 2, box.y + box.height / 2
    return Outline(middle, middle, 1.0, 0.0, Shape(box.width, box.height, 0, 0))
