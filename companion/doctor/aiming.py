"""The one judgement of a picture, which the aiming page, the running table, the doctor and `scan` all show.

It advises only where something fails: small or soft tags that are all read are good tags.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from companion.doctor.places import AMPLE_MODULE_PX, SCANT_MODULE_PX, MatSurvey, Place, survey_mats
from companion.errors.devices import advise
from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import CAMERA_TEST, tag_names
from companion.kit.editions import Seen, surveys
from companion.table.layout import Mat
from companion.table.pieces import MODULE_MM, SMALL_MODULE_MM
from companion.wording import Phrase, say
from vision.flaws import LEAST_SHARPNESS, LEAST_WHITE
from vision.reading import Box, Flaw, Reading, Tag
from vision.tag import CODE_MODULES

# Mats that span this share of the picture's width or height leave no room to come closer.
FILLED = 0.8
# A camera that sees a mat from so far off the vertical stands at the table's end.
SIDE_DEG = 40
# Where paper is darker than this and tags are lost, more light is the first thing to try.
DIM_WHITE = 2 * LEAST_WHITE
# So soft, pieces are lost before the mats' tags are, which have blank paper round them.
HOPELESS_SHARPNESS = LEAST_SHARPNESS / 2
LIGHT_FAULTS = ("dark", "glare", "faint", "flicker")
MAT_FAULTS = ("no-mats", "mat-cut-off", "mat-missing", "test-cut-off", "mixed-editions", "other-level")


class Advice(NamedTuple):
    code: str
    """A flaw's, one of MAT_FAULTS, or `too-flat`."""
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
    """The one that suits the camera, while the camera test lies under it in a fair picture."""
    places: tuple[Place, ...] = ()


def judge_picture(reading: Reading, setup: Setup | None = None) -> Judgement:
    """What a picture shows, and what to change about the camera.

    With a set-up, it also names the mats of that game that are not in the picture.
    """
    if not reading.tags:
        return Judgement((_of_blank(reading),), None, (), ())
    seen = tuple(surveys(reading, setup))
    large, small = (
        tuple(tag for tag in reading.tags if tag.text in tag_names(CAMERA_TEST, edition))
        for edition in (1, 2)
    )
    mats = [survey for each in seen for survey in survey_mats(each, reading)]
    places = tuple(place for survey in mats for place in survey.places)
    loses_tags = any(survey.unread for survey in mats) if mats else len(small) < _printed()
    spoiled = [flaw for flaw in _spoiling(reading, loses_tags=loses_tags) if _touches(flaw, places)]
    advice = [Advice(flaw.code, advise(flaw, reading), flaw.box) for flaw in spoiled]
    # Where the whole picture is poor, neither a tag's size nor a missing mat can be told.
    fair = all(flaw.code == "flicker" or (flaw.box and "burnt" not in flaw.figures) for flaw in spoiled)
    if fair:
        advice += _of_mats(mats, reading, seen, setup) if mats else _without_mats(reading, large)
    if not advice:
        unreadable = (flaw for flaw in reading.flaws if flaw.code == "unreadable")
        advice += (Advice(flaw.code, advise(flaw, reading), flaw.box) for flaw in unreadable)
    measured = [piece.tag for each in seen for piece in each.pieces] or large or reading.tags
    unique = tuple(each for index, each in enumerate(advice) if each not in advice[:index])
    edition = _recommended(large, small) if fair else None
    return Judgement(unique, median(map(_module_px, measured)), seen, large, small, edition, places)


def _of_blank(reading: Reading) -> Advice:
    """With no tag read, what looks like small tags may be a cloth's pattern."""
    flaw = next((flaw for flaw in reading.flaws if flaw.code != "unreadable"), Flaw("no-tags"))
    text = say("device.aim-nothing-read") if flaw.code == "too-small" else advise(flaw, reading)
    return Advice(flaw.code, text, flaw.box)


def _spoiling(reading: Reading, *, loses_tags: bool) -> Iterator[Flaw]:
    light = [flaw for flaw in reading.flaws if flaw.code in LIGHT_FAULTS]
    yield from light
    codes = {flaw.code for flaw in reading.flaws}
    struggles = codes & {"too-small", "blurred", "unreadable"}
    if loses_tags and struggles and not light and median(tag.white for tag in reading.tags) < DIM_WHITE:
        yield Flaw("dark")
        return
    for flaw in reading.flaws:
        if flaw.code == "blurred" and (loses_tags or flaw.figures.get("sharpness", 0) < HOPELESS_SHARPNESS):
            yield flaw


def _touches(flaw: Flaw, places: Sequence[Place]) -> bool:
    """A window or a lamp beyond the mats does no harm."""
    if flaw.box is None or not places or "burnt" in flaw.figures:
        return True
    left, top, right, bottom = flaw.box
    spans = (tuple(zip(*place.outline, strict=True)) for place in places)
    return any(min(xs) < right and left < max(xs) and min(ys) < bottom and top < max(ys) for xs, ys in spans)


def _printed() -> int:
    """How many tags of each size the camera test has."""
    return len(tag_names(CAMERA_TEST, 1))


def _recommended(large: Sequence[Tag], small: Sequence[Tag]) -> int | None:
    """Only a test sheet that is whole in the picture, and well lit, says anything."""
    if len(large) < _printed():
        return None
    small_px = min(map(_module_px, large)) * SMALL_MODULE_MM / MODULE_MM
    if len(small) == len(large) and small_px >= SCANT_MODULE_PX:
        return 2
    return 1 if small_px < AMPLE_MODULE_PX and median(tag.white for tag in large) >= DIM_WHITE else None


def _without_mats(reading: Reading, large: Sequence[Tag]) -> Iterator[Advice]:
    tiny = median(map(_module_px, large or reading.tags)) < AMPLE_MODULE_PX
    if len(large) == _printed():
        return
    if tiny and any(flaw.code == "too-small" for flaw in reading.flaws):
        yield Advice("too-small", say("device.flaw-too-small"))
    elif large:
        yield Advice("test-cut-off", say("device.aim-test-cut-off", read=len(large), printed=_printed()))
    else:
        yield Advice("no-mats", say("device.aim-no-mats"))


def _of_mats(
    mats: Sequence[MatSurvey], reading: Reading, seen: Sequence[Seen], setup: Setup | None
) -> Iterator[Advice]:
    places, fills = [place for survey in mats for place in survey.places], _fills_picture(reading)
    for mat in (_name(place.mat) for place in places if place.fault == "outside"):
        text = say("device.aim-cut-off", mat=mat) if fills else say("device.aim-turn", mat=mat)
        yield Advice("mat-cut-off", text)
    faults = {place.fault for place in places}
    if "flat" in faults:
        yield Advice("too-flat", say("device.aim-too-flat"))
    elif "small" in faults:
        no_room = "outside" in faults or fills
        yield Advice("too-small", say("device.aim-too-far" if no_room else "device.flaw-too-small"))
    if setup is not None:
        from_side = max(survey.slant_deg for survey in mats) > SIDE_DEG
        yield from _of_kit([each for each in seen if each.game == setup.game], setup, from_side=from_side)


def _of_kit(seen: Sequence[Seen], setup: Setup, *, from_side: bool) -> Iterator[Advice]:
    game = find_game(setup.game)
    laid = max(seen, key=lambda each: len(each.poses), default=None)
    if laid is None or not laid.poses:
        yield Advice("no-mats", say("device.aim-other-game", game=game.title))
        return
    if any(each.pieces for each in seen if each is not laid):
        yield Advice("mixed-editions", say("kit.aim.mixed-editions"))
    if set(laid.layout.absent_zones) - set(game.layout_for(setup, laid.layout.edition).absent_zones):
        yield Advice("other-level", say("kit.aim.other-level"))
    needed = laid.layout.arrangement(setup.players).keys() - laid.poses.keys()
    for mat in (
        _name(mat) for mat in laid.layout.mats if mat.id in needed and game.needs_mat(setup, mat.seat)
    ):
        text = say("device.aim-missing-far", mat=mat) if from_side else say("service.mat-missing", mat=mat)
        yield Advice("mat-missing", text)


def _fills_picture(reading: Reading) -> bool:
    corners = [corner for tag in reading.tags for corner in tag.corners]
    spans = (max(axis) - min(axis) for axis in zip(*corners, strict=True))
    return any(span >= FILLED * side for span, side in zip(spans, reading.size, strict=False))


def _name(mat: Mat) -> Phrase:
    return say("service.middle-mat") if mat.seat is None else say("service.seat-mat", number=mat.seat)


def _module_px(tag: Tag) -> float:
    return (
        sum(math.dist(tag.corners[corner - 1], tag.corners[corner]) for corner in range(4)) / 4 / CODE_MODULES
    )
