"""The picture for aiming the camera: outlines of mats, pieces and flaws, and what to change."""

from collections.abc import Iterable
from typing import Literal

from companion.device_words import advise
from companion.games.game import Setup
from companion.games.shelf import GAME_IDS, find_game
from companion.kit.catalogue import CAMERA_TEST, tag_names
from companion.table.layout import Mat
from companion.table.survey import survey
from companion.wording import Phrase, Words, say
from vision.reading import Box, Point, Reading
from web.records import Aim, Outline

# A mat's blank margin may be cut off. Tags and pieces begin about here.
_MARGIN_MM = 10.0


def aim_of(jpeg: bytes, reading: Reading, setup: Setup | None, words: Words) -> Aim:
    """With a match's set-up, it also says which of its mats are not in the picture."""
    width, height = reading.size

    def outline(kind: Literal["mat", "piece", "flaw"], points: Iterable[Point]) -> Outline:
        fractions = tuple((round((x + 0.5) / width, 4), round((y + 0.5) / height, 4)) for x, y in points)
        return Outline(kind, fractions)

    outlines, advice = [], []
    texts = {tag.text for tag in reading.tags}
    found: list[Mat] = []
    for game in (find_game(game_id) for game_id in GAME_IDS if not texts.isdisjoint(tag_names(game_id))):
        seen = survey(game.layout, game.every_piece, tag_names(game.id), reading)
        for mat in (mat for mat in game.layout.mats if mat.id in seen.mats):
            found.append(mat)
            to_px = seen.mats[mat.id].to_px
            outlines.append(outline("mat", (to_px(*corner) for corner in _corners((0, 0, *mat.size_mm)))))
            inner = (_MARGIN_MM, _MARGIN_MM, mat.size_mm[0] - _MARGIN_MM, mat.size_mm[1] - _MARGIN_MM)
            if not all(0 <= x < width and 0 <= y < height for x, y in (to_px(*at) for at in _corners(inner))):
                advice.append(say("service.mat-cut-off", mat=_name(mat)))
        outlines += [outline("piece", piece.tag.corners) for piece in seen.pieces]
    test_sheet = [tag for tag in reading.tags if tag.text in tag_names(CAMERA_TEST)]
    outlines += [outline("piece", tag.corners) for tag in test_sheet]
    for flaw in reading.flaws:
        advice.append(advise(flaw, reading))
        if flaw.box is not None:
            outlines.append(outline("flaw", _corners(flaw.box)))
    if setup is not None and len(reading.tags) > len(test_sheet):
        layout = find_game(setup.game).layout
        needed = layout.arrangement(setup.players).keys() - {mat.id for mat in found}
        advice += [say("service.mat-missing", mat=_name(mat)) for mat in layout.mats if mat.id in needed]
    return Aim(jpeg, tuple(outlines), tuple(dict.fromkeys(map(words, advice))))


def _name(mat: Mat) -> Phrase:
    return say("service.middle-mat") if mat.seat is None else say("service.seat-mat", number=mat.seat)


def _corners(box: Box) -> tuple[Point, ...]:
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)
