"""The one judgement of a picture, which the aiming page, the doctor and `scan` all show."""

import math
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from companion.errors.devices import advise
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import CAMERA_TEST, tag_names
from companion.kit.editions import Seen, surveys
from companion.table.layout import Mat
from companion.table.pieces import MODULE_MM, SMALL_MODULE_MM
from companion.table.poses import Pose
from companion.wording import Phrase, say
from vision.reading import Box, Reading, Tag
from vision.tag import CODE_MODULES

# A mat's blank margin may be cut off. Tags and pieces begin about here.
MARGIN_MM = 10.0
# Tags that span this share of the picture's width or height leave no room to lower the camera.
FILLED = 0.8
# Smaller tags are read in a fair picture, but with little to spare for a dim evening.
AMPLE_MODULE_PX = 1.3
# With fewer pixels to a module of its small tags, a slightly soft picture loses many of them.
SECOND_EDITION_MODULE_PX = 0.95
# What 2304 pixels give it over the largest table, less a little for tilt.
AMPLE_SECOND_EDITION_MODULE_PX = 1.05


class Advice(NamedTuple):
    code: str
    """A flaw's, or `small`, `no-mats`, `mat-cut-off`, `mat-missing`, `test-cut-off`,
    `mixed-editions` or `other-level`."""
    text: Phrase
    box: Box | None = None


class Judgement(NamedTuple):
    advice: tuple[Advice, ...]
    """What to change, the most pressing first. Empty when the picture is good."""
    module_px: float | None
    """Of the pieces' tags, or of all tags if no piece is read."""
    seen: tuple[Seen, ...]
    """For each game and edition of which a tag is read."""
    test_tags: tuple[Tag, ...]
    """The camera test's large tags."""
    small_test_tags: tuple[Tag, ...] = ()
    edition: int | None = None
    """The one that suits the camera, while the camera test lies under it."""


def judge_picture(reading: Reading, setup: Setup | None = None) -> Judgement:
    """What a picture shows, and what to change about the camera.

    With a set-up, it also names the mats of that game that are not in the picture.
    """
    seen = tuple(surveys(reading, setup))
    test_tags = tuple(tag for tag in reading.tags if tag.text in tag_names(CAMERA_TEST, 1))
    small = tuple(tag for tag in reading.tags if tag.text in tag_names(CAMERA_TEST, 2))
    measured = [piece.tag for each in seen for piece in each.pieces] or test_tags or reading.tags
    module_px = median(map(_side_px, measured)) / CODE_MODULES if measured else None
    filled = _fills_picture(reading)
    second = {each.layout.edition for each in seen} == {2}
    # The camera test recommends the second edition from this size, so there it is only a little small.
    suited = second and module_px is not None and module_px >= SECOND_EDITION_MODULE_PX
    advice = [
        Advice(flaw.code, say("device.aim-too-far"))
        if flaw.code == "too-small" and filled
        else Advice(flaw.code, advise(flaw, reading), flaw.box)
        for flaw in reading.flaws
        if not (suited and flaw.code == "too-small")
    ]
    if module_px is None:
        advice = advice or [Advice("no-tags", say("device.flaw-no-tags"))]
        return Judgement(tuple(advice), None, seen, test_tags)
    # Where most tags go unread, neither the room around them nor a missing mat can be told.
    if not _overexposed(reading) and not any(each.code in ("blurred", "too-small") for each in advice):
        if module_px < (AMPLE_SECOND_EDITION_MODULE_PX if second else AMPLE_MODULE_PX) and not filled:
            text = say("device.tags-small", count=len(reading.tags), size=f"{module_px:.1f}")
            advice.append(Advice("small", text))
        advice += _of_sheets(reading, seen, test_tags, setup)
    unique = [each for index, each in enumerate(advice) if each not in advice[:index]]
    edition = None if _overexposed(reading) else _recommended(test_tags, small, advice)
    return Judgement(tuple(unique), module_px, seen, test_tags, small, edition)


def _overexposed(reading: Reading) -> bool:
    """Glare all over, and not in one spot."""
    return any("burnt" in flaw.figures for flaw in reading.flaws)


def _recommended(large: Sequence[Tag], small: Sequence[Tag], advice: Sequence[Advice]) -> int | None:
    """Only a test sheet that is whole in the picture says anything."""
    if len(large) < len(tag_names(CAMERA_TEST, 1)):
        return None
    small_px = min(map(_side_px, large)) / CODE_MODULES * SMALL_MODULE_MM / MODULE_MM
    poor = any(each.code in ("blurred", "dark", "faint") for each in advice)
    if poor or small_px < SECOND_EDITION_MODULE_PX:
        return 1
    # With none at all, this is the first edition's sheet.
    return None if not small else 2 if len(small) == len(large) else 1


def _of_sheets(
    reading: Reading, seen: Sequence[Seen], test_tags: Sequence[Tag], setup: Setup | None
) -> Iterator[Advice]:
    found = [laid for each in seen for laid in each.mats]
    printed = len(tag_names(CAMERA_TEST, 1))
    if 0 < len(test_tags) < printed:
        yield Advice("test-cut-off", say("device.aim-test-cut-off", read=len(test_tags), printed=printed))
    if not found:
        if not test_tags:
            yield Advice("no-mats", say("device.aim-no-mats"))
        return
    for mat, pose in found:
        if not _in_picture(mat, pose, reading.size):
            yield Advice("mat-cut-off", say("service.mat-cut-off", mat=_name(mat)))
    if setup is not None:
        yield from _of_kit([each for each in seen if each.game == setup.game], setup)


def _of_kit(seen: Sequence[Seen], setup: Setup) -> Iterator[Advice]:
    game = find_game(setup.game)
    laid = max(seen, key=lambda each: len(each.poses), default=Seen(game.id, game.layouts[0], {}, ()))
    if any(each.pieces for each in seen if each is not laid):
        yield Advice("mixed-editions", say("kit.aim.mixed-editions"))
    if set(laid.layout.absent_zones) - set(game.layout_for(setup, laid.layout.edition).absent_zones):
        yield Advice("other-level", say("kit.aim.other-level"))
    needed = laid.layout.arrangement(setup.players).keys() - laid.poses.keys()
    for mat in (mat for mat in laid.layout.mats if mat.id in needed):
        yield Advice("mat-missing", say("service.mat-missing", mat=_name(mat)))


def _in_picture(mat: Mat, pose: Pose, size: tuple[int, int]) -> bool:
    xs, ys = ((MARGIN_MM, side - MARGIN_MM) for side in mat.size_mm)
    return all(0 <= x < size[0] and 0 <= y < size[1] for x, y in (pose.to_px(x, y) for x in xs for y in ys))


def _fills_picture(reading: Reading) -> bool:
    corners = [corner for tag in reading.tags for corner in tag.corners]
    spans = (max(axis) - min(axis) for axis in zip(*corners, strict=True))
    return any(span >= FILLED * side for span, side in zip(spans, reading.size, strict=False))


def _name(mat: Mat) -> Phrase:
    return say("service.middle-mat") if mat.seat is None else say("service.seat-mat", number=mat.seat)


def _side_px(tag: Tag) -> float:
    return sum(math.dist(tag.corners[corner - 1], tag.corners[corner]) for corner in range(4)) / 4
