import json
import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks import reader_spoils as spoils
from benchmarks.reader_scenes import MODULE_PX, Truth, score
from tests.vision.scenes import chips, codes, read, strewn, tally
from vision import zbar
from vision.photo import load_photo
from vision.reader import TagReader
from vision.tag import FRAMED_MODULES, code_modules

ROOT = Path(__file__).parents[2]
PHOTOS = ROOT.parent / "shared" / "photos"


@pytest.mark.parametrize(("module_px", "count"), [(1.0, 24), (1.25, 24), (1.5, 12), (2.5, 6), (5, 2)])
def test_reads_every_tag_with_no_hint_of_size(module_px, count):
    studio, truths = strewn(module_px, count)
    assert len(truths) == count
    assert tally(read(studio.frame()), truths) == (count, count, 0)


@pytest.mark.parametrize(
    "room",
    [
        {"paper": 70},
        {"paper": 380},
        {"glare": 140, "glare_mm": 100},
        {"flicker": 0.4},
        {"blur_px": 1.1},
        {"shake_px": 3},
        {"tilt_deg": 25},
        {"distortion": 0.25},
        {"mirrored": True},
        {"cloth": 0.03},
        {"checks_mm": 25, "weave": 0.3},
        {"spoil": spoils.ink_spread(0.25)},
        {"spoil": spoils.faded(0.4)},
        {"spoil": spoils.bent(15)},
        {"spoil": spoils.bad_cut(2.7)},
        {"spoil": spoils.fingertip(5.4)},
    ],
    ids=lambda room: "-".join(room),
)
def test_holds_in_real_rooms(room):
    studio, truths = strewn(**room)
    assert tally(read(studio.frame()), truths) == (12, 12, 0)


@pytest.mark.parametrize("scale", [0.2, 1, 7])
def test_reads_a_lone_tag_from_thumbnail_to_close_up(scale):
    face = chips()[0]
    grey = cv2.resize(face.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    (tag,) = read(grey).tags
    assert tag.text == face.text
    assert abs(complex(*tag.centre) + 0.5 + 0.5j - face.code_px * scale) < 0.25 * MODULE_PX * scale


@pytest.mark.parametrize(("width_px", "least"), [(28, 40), (23, 40), (18, 32)])
def test_reads_tags_too_small_for_any_module_to_show(width_px, least):
    studio, truths = strewn(width_px / FRAMED_MODULES, 40)
    total = tally(read(studio.frame()), truths)
    assert (total.shown, total.wrong) == (40, 0)
    assert total.read >= least


def test_a_shadows_edge_through_small_tags_loses_none():
    studio, truths = strewn(0.8, 24, shadow=0)
    grey = studio.frame().astype(np.float32)
    for x, y in ((round(truth.at_px.real), round(truth.at_px.imag)) for truth in truths):
        grey[y - 25 : y + 2, x - 25 : x + 25] *= 0.55
    assert tally(read(grey.astype(np.uint8)), truths) == (24, 24, 0)


def test_reads_small_and_large_tags_in_one_picture():
    small, large = strewn(1.25)[0], strewn(5, 2, seed=1)[0]
    assert len(read(np.vstack([small.frame(), large.frame()])).tags) == 14


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_corners_start_at_the_codes_own_top_left(turns, mirrored):
    face = chips()[3]
    marks = np.zeros(face.image.shape, int)
    for number, corner in enumerate((-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j), 1):
        at = face.code_px + corner * 10.5 * MODULE_PX
        marks[round(at.imag) - 3 : round(at.imag) + 3, round(at.real) - 3 : round(at.real) + 3] = number
    grey, marks = (np.rot90(a.T if mirrored else a, turns) for a in (face.image, marks))
    (tag,) = read(grey).tags
    assert [marks[round(y), round(x)] for x, y in tag.corners] == [1, 2, 3, 4]


def test_the_same_text_is_reported_at_each_of_its_places():
    studio, truths = strewn(stock=chips()[:1])
    assert tally(read(studio.frame()), truths) == (12, 12, 0)


@pytest.mark.parametrize(("module_px", "blur_px", "paper"), [(1.1, 0.7, 200), (1.5, 1.0, 90), (4, 0.5, 160)])
def test_white_is_the_level_of_blank_paper_however_blurred_the_tag(module_px, blur_px, paper):
    studio, _ = strewn(module_px, blur_px=blur_px, paper=paper, shadow=0, vignette=0)
    assert np.median([tag.white for tag in read(studio.frame()).tags]) == pytest.approx(paper, rel=0.04)


def test_shades_tell_blank_paper_from_print_after_crossing_a_pipe():
    grey = np.full((200, 300), 210, np.uint8)
    grey[40:60, 200:230] = 30
    shades = pickle.loads(pickle.dumps(read(grey))).shades
    assert shades.span(100, 100, 15) == (210, 210)
    assert shades.span(195, 50, 15) == (30, 210)
    assert shades.span(215, 50, 0) == (30, 30)
    assert shades.span(-3, 50, 15) == shades.span(100, 204, 15) == (0, 0)
    every_115_px = np.array([(115.0, 0, 100), (0, 1, 50), (0, 0, 1)])
    assert shades.warped(every_115_px, (2, 1)).tolist() == [[210, 30]]


@pytest.mark.parametrize(
    ("module_px", "blur_px"), [(0.62, 0.7), (0.8, 0.7), (1.0, 0.7), (1.25, 1.3), (1.5, 0.7), (3, 0.5)]
)
def test_foreign_codes_in_our_frame_are_never_pieces(module_px, blur_px):
    studio, _ = strewn(module_px, 40, spoils.foreign, blur_px=blur_px)
    assert read(studio.frame()).tags == ()


@pytest.mark.skipif(not zbar.available(), reason="needs libzbar")
def test_a_foreign_code_is_named():
    assert read(spoils.with_code(chips()[0], code_modules("HELLO")).image).foreign == ("HELLO",)


@pytest.mark.parametrize("module_px", [0.9, 1.1])
def test_a_short_codebook_does_not_claim_other_tags(module_px):
    studio, truths = strewn(module_px, 24, blur_px=0.9)
    assert [tag.text for tag in TagReader([truths[0].text]).read(studio.frame()).tags] == [truths[0].text]


def test_a_tag_made_of_two_halves_is_neither():
    upper, lower = (code_modules(face.text) for face in chips()[:2])
    assert read(spoils.with_code(chips()[0], np.vstack([upper[:12], lower[12:]])).image).tags == ()


def test_reads_without_libzbar(monkeypatch):
    monkeypatch.setattr(zbar, "_decoder", lambda: None)
    studio, truths = strewn(1.1)
    assert tally(read(studio.frame()), truths) == (12, 12, 0)
    assert read(spoils.with_code(chips()[0], code_modules("HELLO")).image).foreign == ()


@pytest.mark.skipif(not PHOTOS.is_dir(), reason="needs the outside photos")
@pytest.mark.parametrize("scale", [0.3, 1])
def test_photos_of_other_things_hold_no_piece(scale):
    photos = [load_photo(path) for path in PHOTOS.glob("*.png")]
    assert photos
    assert not any(read(cv2.resize(grey, None, fx=scale, fy=scale)).tags for grey in photos)


def test_tags_as_first_released_are_still_read():
    sample = json.loads((ROOT / "fixtures/reader/tags-1.json").read_text())
    reading = read(load_photo(ROOT / "fixtures/reader/tags-1.jpg"))
    truths = [Truth(text, complex(*at), 1.5) for text, at in sample.items()]
    assert tally(reading, truths) == (12, 12, 0)


def test_the_score_counts_a_misplaced_or_doubled_read_as_wrong():
    truths = [Truth("A", 0j, 1.5), Truth("B", 100j, 1.5)]
    assert score([("A", 1j), ("A", 1j), ("A", 100j), ("C", 100j)], truths) == (2, 1, 3)


@pytest.mark.parametrize(
    ("code", "room"),
    [
        ("too-small", {"module_px": 0.95}),
        ("dark", {"paper": 40}),
        ("blurred", {"blur_px": 1.3}),
        ("faint", {"spoil": spoils.faded(0.7)}),
        ("glare", {"glare": 400, "glare_mm": 50, "paper": 170, "count": 24}),
    ],
)
def test_says_why_a_picture_is_poor(code, room):
    assert code in codes(read(strewn(**room)[0].frame()))


@pytest.mark.parametrize("module_px", [1.1, 1.5])
def test_a_fair_picture_gets_no_advice(module_px):
    assert codes(read(strewn(module_px)[0].frame())) == set()


def test_says_how_small_the_tags_are():
    (flaw,) = read(strewn(1.0, tilt_deg=0, distortion=0)[0].frame()).flaws
    assert flaw.figures["module_px"] == pytest.approx(1.0, abs=0.02)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (7, 500), (500, 9), (33, 65), (301, 299)])
def test_noise_of_any_shape_holds_no_tag(shape):
    assert read(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)).tags == ()


@pytest.mark.parametrize(
    "image", [np.zeros((9, 9, 3), np.uint8), np.zeros((9, 9)), np.zeros((0, 9), np.uint8)]
)
def test_what_is_no_grey_image_is_refused(image):
    with pytest.raises(ValueError, match="image"):
        read(image)


@pytest.mark.parametrize("module_px", [0.8, 1.0, 1.5])
def test_tags_in_strong_light_do_not_outshine_the_few_in_its_shade(module_px):
    studio, truths = strewn(module_px, 24, paper=255, ink=0.25, shadow=0, vignette=0, cloth=0.4)
    light = np.interp(np.arange(800), (620, 700), (1, 0.5))
    assert tally(read((studio.frame() * light).astype(np.uint8)), truths) == (24, 24, 0)
