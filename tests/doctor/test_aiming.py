"""The aiming page, the doctor and `scan` judge a picture alike, and name its real fault."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner

from companion.cli import scan
from companion.doctor.aiming import judge_picture
from companion.doctor.picture import picture_checks
from companion.games.shelf import set_up
from companion.kit.printing import camera_test, make_kit
from companion.service.api.aiming import aim_of
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.scene import Scene
from companion.simulation.stage import Stage
from companion.wording import Words
from tests.vision.scenes import read

SETUP = set_up("bubble-bomb", 2)


@cache
def stage(edition=1):
    return Stage(write_script(SETUP, 1, edition=edition))


def filmed(keep=("mats", "pieces"), edition=1, **optics):
    scene = stage(edition).at(0)
    kept = Scene(*(getattr(scene, part) if part in keep else () for part in ("mats", "pieces")))
    return Film(SETUP, Optics(**optics), 1, edition=edition).frame(kept, 0)


def with_lit_phone(grey):
    grey[400:620, 1700:1810] = 210
    return grey


def sheet_on_table(left_px):
    sheet = (
        pypdfium2.PdfDocument(make_kit(SETUP, edition=1).pdf)[0]
        .render(2 * 25.4 / 72, grayscale=True)
        .to_numpy()
    )
    table = np.full((900, 2000), 120, np.uint8)
    table[100 : 100 + sheet.shape[0], left_px : left_px + sheet.shape[1]] = sheet.squeeze() * 0.9
    return table[:, 400:].copy()


PICTURES = {
    "good": (filmed, []),
    "bare checked cloth": (lambda: filmed(keep=(), checks_mm=25), ["no-tags"]),
    "pieces without mats": (lambda: filmed(keep=("pieces",)), ["no-mats"]),
    "dark, with a lit phone": (lambda: with_lit_phone(filmed(paper=9)), ["dark"]),
    "overexposed": (lambda: filmed(paper=1600), ["glare"]),
    "overexposed, with a tag or two left": (lambda: filmed(paper=1200, px_per_mm=1.3), ["glare"]),
    "overexposed, with half of the tags left": (lambda: filmed(paper=900, px_per_mm=1.3), ["glare"]),
    "bright, with every tag left": (lambda: filmed(paper=400, shadow=0.5), []),
    "blurred": (lambda: filmed(blur_px=1.9), ["blurred"]),
    "too blurred for any tag": (lambda: filmed(blur_px=4), ["blurred"]),
    "too far for any tag": (lambda: filmed(px_per_mm=0.45), ["too-small"]),
    "further still": (lambda: filmed(px_per_mm=0.4), ["too-small"]),
    "a little too far": (lambda: filmed(px_per_mm=1.36), ["small"]),
    "second edition": (lambda: filmed(edition=2, size=(2304, 1296)), []),
    "second edition, a little too far": (
        lambda: filmed(edition=2, size=(2304, 1296), px_per_mm=1.65),
        ["small"],
    ),
    "test sheet": (lambda: sheet_on_table(600), []),
    "test sheet half outside": (lambda: sheet_on_table(150), ["test-cut-off"]),
}


@pytest.mark.parametrize("name", PICTURES)
def test_every_screen_names_the_same_cause(name, tmp_path):
    picture, codes = PICTURES[name]
    cv2.imwrite(str(tmp_path / "a.png"), grey := picture())
    reading, words = read(grey), Words()
    scanned = json.loads(CliRunner().invoke(scan.command, [str(tmp_path / "a.png"), "--json"]).output)
    assert [advice["code"] for advice in scanned["advice"]] == codes
    texts = [advice["text"] for advice in scanned["advice"]]
    assert list(aim_of(b"", reading, None, words).advice) == texts
    assert [words(check.text) for check in picture_checks(reading) if check.level != "ok"] == texts


def test_the_chosen_games_missing_mats_are_named():
    reading = read(filmed())
    advice = judge_picture(reading, set_up("bubble-bomb", 3)).advice
    assert [Words()(each.text) for each in advice] == ["The camera does not see a mat of seat 3."]


def test_a_camera_that_the_mats_already_fill_is_not_told_to_come_lower():
    reading = read(filmed(px_per_mm=1.36))
    lowest = max(y for tag in reading.tags for _, y in tag.corners)
    advice = judge_picture(replace(reading, size=(1920, round(lowest) + 20))).advice
    assert [each.code for each in advice if each.code != "mat-cut-off"] == []


@pytest.mark.parametrize(("px_per_mm", "blur_px", "edition"), [(1.9, 0.7, 2), (1.5, 0.7, 1), (1.9, 2, 1)])
def test_the_camera_test_recommends_an_edition(px_per_mm, blur_px, edition):
    page = pypdfium2.PdfDocument(camera_test(edition=2))[0]
    sheet = page.render(px_per_mm * 25.4 / 72, grayscale=True).to_numpy().squeeze()
    grey = cv2.GaussianBlur((sheet * 0.8 + 20).astype(np.uint8), (0, 0), blur_px)
    assert judge_picture(read(np.pad(grey, 200, constant_values=120))).edition == edition
