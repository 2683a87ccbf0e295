import pickle
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.kit.catalogue import every_tag
from tests.vision.scenes import chips, codes, read, strewn, tally
from vision.live import LiveReader
from vision.search import Search


@pytest.fixture
def reader():
    return LiveReader(every_tag())


def covered(grey, truth, tone=140):
    return cv2.circle(grey, (round(truth.at_px.real), round(truth.at_px.imag)), 30, tone, cv2.FILLED)


def test_still_tags_are_reported_exactly_alike_and_nothing_moves(reader):
    studio, truths = strewn(flicker=0.04)
    first, *later = (reader.read(studio.frame()) for _ in range(20))
    assert tally(first, truths) == (12, 12, 0)
    assert all(reading.tags == first.tags and reading.motion == () for reading in later)


def test_a_tag_is_dropped_in_the_frame_that_covers_it_and_is_back_unchanged_in_the_next(reader):
    studio, truths = strewn()
    before = reader.read(studio.frame())
    hidden = reader.read(covered(studio.frame(), truths[0]))
    assert {tag.text for tag in hidden.tags} == {truth.text for truth in truths[1:]}
    assert set(reader.read(studio.frame()).tags) == set(before.tags)


def test_a_reading_reaches_another_process_whole(reader):
    studio, truths = strewn(paper=40)
    reader.read(studio.frame())
    sent = reader.read(covered(studio.frame(), truths[0]))
    got = pickle.loads(pickle.dumps(sent))
    assert sent.motion
    assert sent.flaws
    assert replace(got, shades=sent.shades) == sent
    assert got.tags[0].centre == sent.tags[0].centre
    assert np.array_equal(got.shades.cells, sent.shades.cells)


def test_motion_is_boxed_tightly(reader):
    studio, truths = strewn()
    reader.read(studio.frame())
    boxes = np.array(reader.read(covered(studio.frame(), truths[0], 10)).motion)
    at = truths[0].at_px
    bounds = [*boxes.min(axis=0)[:2], *boxes.max(axis=0)[2:]]
    assert bounds == pytest.approx([at.real - 30, at.imag - 30, at.real + 30, at.imag + 30], abs=10)


def test_new_pieces_are_read_in_their_first_frame_and_the_old_ones_are_gone(reader):
    studio, _ = strewn()
    for _ in range(4):
        reader.read(studio.frame())
    truths = studio.strew(8, stock=chips())
    assert tally(reader.read(studio.frame()), truths) == (8, 8, 0)


def test_another_tag_in_the_very_same_place_is_not_taken_for_the_old_one(reader):
    for face in chips()[:6]:
        studio, truths = strewn(stock=[face])
        assert tally(reader.read(studio.frame()), truths) == (12, 12, 0)


@pytest.mark.parametrize("module_px", [0.62, 0.8])
def test_nor_is_a_blurred_tag_though_any_two_of_those_look_alike(reader, module_px):
    for face in chips()[:5]:
        studio, truths = strewn(module_px, 40, stock=[face])
        total = tally(reader.read(studio.frame()), truths)
        assert total.wrong == 0
        assert total.recall > 0.5


def test_nor_is_a_noisy_tag_that_has_lain_still(reader):
    for face in chips()[:12]:
        studio, truths = strewn(0.8, 40, stock=[face], noise=7)
        for _ in range(4):
            total = tally(reader.read(studio.frame()), truths)
            assert total.wrong == 0
        assert total.recall > 0.5


@pytest.mark.parametrize("shift_px", [2, 5, 14])
def test_a_bumped_camera_loses_no_frame(reader, shift_px):
    studio, _ = strewn()
    before = {tag.text: tag.centre for tag in reader.read(studio.frame()).tags}
    after = reader.read(np.roll(studio.frame(), shift_px, axis=1)).tags
    assert sorted(tag.centre[0] - before[tag.text][0] for tag in after) == pytest.approx(
        [shift_px] * 12, abs=0.7
    )


def test_a_step_in_exposure_is_no_motion_and_changes_only_white(reader):
    studio, _ = strewn()
    before = reader.read(studio.frame())
    after = reader.read(cv2.convertScaleAbs(studio.frame(), alpha=0.7))
    assert after.motion == ()
    assert [tag.corners for tag in after.tags] == [tag.corners for tag in before.tags]
    assert [tag.white for tag in after.tags] == pytest.approx(
        [0.7 * tag.white for tag in before.tags], rel=0.06
    )


def test_tags_that_a_search_missed_are_found_though_nothing_moves(reader, monkeypatch):
    studio, truths = strewn()
    with monkeypatch.context() as blind:
        blind.setattr(Search, "scan", lambda *_, **__: None)
        for _ in range(40):
            assert reader.read(studio.frame()).tags == ()
    for _ in range(72):
        reading = reader.read(studio.frame())
    assert tally(reading, truths) == (12, 12, 0)


def test_several_frames_read_what_one_cannot(reader):
    studio, truths = strewn(1.25, 24, paper=110, noise=15, shadow=0.3)
    for _ in range(30):
        reading = reader.read(studio.frame())
    singly = np.mean([tally(read(studio.frame()), truths).read for _ in range(4)])
    assert tally(reading, truths).read >= singly + 2
    assert tally(reading, truths).wrong == 0


def test_strong_flicker_is_named_and_loses_no_tag(reader):
    studio, truths = strewn(flicker=0.3)
    for _ in range(14):
        reading = reader.read(studio.frame())
        assert tally(reading, truths) == (12, 12, 0)
    assert "flicker" in codes(reading)


def test_the_camera_may_change_its_size_or_reuse_its_buffer(reader):
    studio, truths = strewn()
    for shape in ((1, 1), (5, 3), (40, 700)):
        for _ in range(7):
            assert reader.read(np.zeros(shape, np.uint8)).size == shape[::-1]
    buffer = studio.frame()
    assert tally(reader.read(buffer), truths) == (12, 12, 0)
    buffer[:] = 90
    assert all(reader.read(buffer).tags == () for _ in range(8))


def test_a_shadows_edge_is_not_taken_for_the_tag_that_lay_across_it(reader):
    studio, truths = strewn()
    at = truths[0].at_px

    def shaded(grey):
        grey = grey.copy()
        grey[: round(at.imag)] = grey[: round(at.imag)] * 0.4
        return grey

    assert truths[0].text in {tag.text for tag in reader.read(shaded(studio.frame())).tags}
    bare = shaded(cv2.circle(studio.frame(), (round(at.real), round(at.imag)), 45, 220, cv2.FILLED))
    assert truths[0].text not in {tag.text for tag in reader.read(bare).tags}


def shifted(grey, x_px, y_px=0.0):
    matrix = np.array([[1, 0, x_px], [0, 1, y_px]])
    return cv2.warpAffine(grey, matrix, grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


@pytest.fixture
def searches(monkeypatch):
    """Counts those that a frame brings about, leaving out sweeps."""
    made, scan = [], Search.scan

    def counted(search, windows, levels, *, thorough=False):
        made.extend(() if thorough else windows)
        scan(search, windows, levels, thorough=thorough)

    monkeypatch.setattr(Search, "scan", counted)
    return made


def test_a_swaying_camera_changes_no_report_and_is_no_motion(reader, searches):
    studio, _ = strewn(1.1, 24)
    first = reader.read(studio.frame())
    for step in range(1, 16):
        reading = reader.read(shifted(studio.frame(), 1.5 * np.sin(0.7 * step), np.sin(0.4 * step)))
        assert (reading.tags, reading.motion) == (first.tags, ())
    assert len(searches) == 1


def test_a_camera_that_sags_slowly_is_followed(reader):
    studio, _ = strewn()
    before = {tag.text: tag.centre[1] for tag in reader.read(studio.frame()).tags}
    for step in range(20):
        tags = reader.read(shifted(studio.frame(), 0, step / 2)).tags
        assert [tag.centre[1] - before[tag.text] for tag in tags] == pytest.approx([step / 2] * 12, abs=2.8)


def test_a_passing_shadow_loses_no_tag_and_needs_no_search(reader, searches):
    studio, truths = strewn()
    reader.read(studio.frame())
    for middle in range(0, 800, 70):
        light = np.clip(np.abs(np.arange(800) - middle) / 80, 0.5, 1)
        assert tally(reader.read((studio.frame() * light).astype(np.uint8)), truths) == (12, 12, 0)
    assert len(searches) == 1


@pytest.mark.parametrize("nudge_px", [0.7, 1, 1.5, 3, 5, 8])
def test_a_tag_that_is_nudged_under_a_hand_is_read_when_the_hand_leaves(reader, nudge_px):
    studio, truths = strewn()
    reader.read(studio.frame())
    for _ in range(4):
        reader.read(covered(studio.frame(), truths[0]))
    grey, (x, y) = studio.frame(), (round(truths[0].at_px.real), round(truths[0].at_px.imag))
    around = np.s_[y - 45 : y + 45, x - 45 : x + 45]
    grey[around] = shifted(grey, nudge_px)[around]
    assert tally(reader.read(grey), truths) == (12, 12, 0)


def test_a_tag_that_was_hidden_until_it_was_forgotten_is_read_at_once(reader, monkeypatch):
    monkeypatch.setattr("vision.tracks.REMEMBERED_FRAMES", 2)
    studio, truths = strewn()
    reader.read(covered(studio.frame(), truths[1]))
    for _ in range(4):
        reader.read(covered(covered(studio.frame(), truths[0]), truths[1]))
    reader.read(covered(studio.frame(), truths[0]))
    reader.read(covered(studio.frame(), truths[0]))
    assert tally(reader.read(studio.frame()), truths) == (12, 12, 0)
