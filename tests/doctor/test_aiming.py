"""The aiming page, the doctor and `scan` judge a picture alike, and name its real fault."""

import json
import re
from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner

from companion.cli import scan
from companion.doctor.aiming import MAT_FAULTS, judge_picture
from companion.doctor.picture import picture_checks
from companion.games.shelf import set_up
from companion.kit.printing import camera_test, make_kit
from companion.service.api.aiming import aim_of
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.camera.rooms import optics_of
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


def from_the_side(game="bohnanza", players=2, seed=1, size=None, **optics):
    script = write_script(set_up(game, players, {"starter": True}), seed, view="side")
    film = Film(script.setup, optics_of(script, seed, size).but(**optics), seed)
    return film.frame(Stage(script, seed, arms=False).at(20), 0)


def with_window(grey):
    grey[:90, :300] = 255
    return grey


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
    "small tags that are all read": (lambda: filmed(px_per_mm=1.36), []),
    "soft tags that are all read": (lambda: filmed(blur_px=1.2), []),
    "second edition at 1920 pixels": (lambda: filmed(edition=2), []),
    "second edition, too far": (lambda: filmed(edition=2, px_per_mm=0.95), ["too-small"]),
    "a mat half outside": (lambda: filmed()[:, :1500].copy(), ["mat-cut-off"]),
    "from the side": (from_the_side, []),
    "from the side, a bright patch of bare paper": (lambda: from_the_side("quanto", seed=2), []),
    "from the side, a window behind the table": (lambda: with_window(from_the_side()), []),
    "test sheet": (lambda: sheet_on_table(600), []),
    "test sheet half outside": (lambda: sheet_on_table(150), ["test-cut-off"]),
}


@pytest.mark.parametrize("name", PICTURES)
def test_every_screen_names_the_same_cause(name, tmp_path):
    picture, codes = PICTURES[name]
    cv2.imwrite(str(tmp_path / "a.png"), grey := picture())
    reading, words = read(grey), Words()
    scanned = json.loads(CliRunner().invoke(scan.command, [str(tmp_path / "a.png"), "--json"]).output)
    assert list(dict.fromkeys(advice["code"] for advice in scanned["advice"])) == codes
    texts = [advice["text"] for advice in scanned["advice"]]
    assert list(aim_of(b"", reading, None, words).advice) == texts[:1]
    checks = picture_checks(reading)
    assert [words(check.text) for check in checks if check.level != "ok"] == texts[:1]
    assert not any(check.level == "ok" for check in checks) or set(codes) <= set(MAT_FAULTS)
    assert not re.search(r"\d+ cm|[Ll]ower|[Hh]ang", " ".join(texts))


def test_the_chosen_games_missing_mats_are_named():
    reading = read(filmed())
    advice = judge_picture(reading, set_up("bubble-bomb", 3)).advice
    assert [Words()(each.text) for each in advice] == ["The camera does not see a mat of seat 3."]


@pytest.mark.parametrize(("margin_px", "advice"), [(0, "move the camera back"), (900, "Turn the camera")])
def test_a_camera_with_room_to_spare_is_turned_and_not_moved_back(margin_px, advice):
    grey = filmed()
    left = round(min(x for tag in read(grey).tags for x, _ in tag.corners))
    cut = np.pad(grey[:, left - 30 : 1500], ((0, margin_px), (margin_px, 0)), constant_values=120)
    assert advice in Words()(judge_picture(read(cut)).advice[0].text)


@pytest.mark.parametrize(
    ("px_per_mm", "blur_px", "white", "edition", "codes"),
    [
        (1.9, 0.7, 0.8, 2, []),
        (1.1, 0.7, 0.8, 1, []),
        (1.9, 2, 0.8, None, ["blurred"]),
        (1.5, 0.9, 0.12, None, ["dark"]),
    ],
    ids=["good", "far", "blurred", "dim"],
)
def test_the_camera_test_blames_the_tags_size_only_in_a_fair_picture(
    px_per_mm, blur_px, white, edition, codes
):
    page = pypdfium2.PdfDocument(camera_test(edition=2))[0]
    sheet = page.render(px_per_mm * 25.4 / 72, grayscale=True).to_numpy().squeeze()
    light = cv2.GaussianBlur(np.pad(sheet, 200, constant_values=120) * white + 10, (0, 0), blur_px)
    judgement = judge_picture(read(np.random.default_rng(1).normal(light, 2).astype(np.uint8)))
    assert (judgement.edition, [advice.code for advice in judgement.advice]) == (edition, codes)
