"""The picture is compared with what should lie there, whatever the light and the sleeves."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.kit.catalogue import tag_names
from companion.simulation.script import Put
from tests.table.watching import faces, listing, new_script, watch

FIELD = "seat1.field1"
CARD = {"mean.1": Put("mean.1", FIELD, 2)}


def laid_on_camera():
    script = new_script()
    script.carry(1, CARD)
    script.wait(1.0)
    return script


@pytest.mark.parametrize(
    "script", [lambda: new_script(**CARD), laid_on_camera], ids=["never bare", "seen bare"]
)
@pytest.mark.parametrize("tone", [0.9, 1.0])
def test_a_sleeve_as_pale_as_paper_hides_a_card_and_does_not_remove_it(script, tone, monkeypatch):
    monkeypatch.setattr("companion.simulation.stage.ARM_TONE", (tone, tone))
    script = script()
    script.hover(1, FIELD, 2, 4.0)
    frames = watch(script, fps=5)
    assert listing(frames[-15], FIELD) == [("mean.1", "hidden")]
    assert not any(frame.gone for frame in frames)


def test_a_pale_sleeve_on_an_empty_zone_is_not_the_bare_mat(monkeypatch):
    monkeypatch.setattr("companion.simulation.stage.ARM_TONE", (1.0, 1.0))
    script = new_script()
    script.now_s = 10.0
    script.hover(1, FIELD, 2, 3.0)
    frames = watch(script, fps=5)
    assert [frames[index].zones[FIELD].clear for index in (45, 60, -1)] == [True, False, True]


def test_a_card_is_surely_gone_though_a_deep_shadow_lies_on_its_place():
    script = laid_on_camera()
    (x, y), from_s = watch(script, fps=5)[-1].zones[FIELD].pieces[0].at_px, script.now_s + 0.3
    script.carry(1, {"mean.1": None})

    def shade(seconds, reading):
        cells, cell_px = reading.shades.cells, reading.shades.cell_px
        light = cv2.circle(np.ones(cells.shape), (int(x / cell_px), int(y / cell_px)), 22, 0.45, cv2.FILLED)
        shaded = replace(reading.shades, cells=(cells * cv2.blur(light, (7, 7))).astype(np.uint8))
        return replace(reading, shades=shaded) if seconds > from_s else reading

    last = watch(script, fps=5, spoil=shade)[-1]
    assert (last.gone, last.faded, last.zones[FIELD].empty) == ({"mean.1": FIELD}, set(), True)


def test_on_a_mat_with_no_pattern_blank_paper_has_to_do():
    def wipe_faint_print(_seconds, reading):
        cells = reading.shades.cells
        return replace(reading, shades=replace(reading.shades, cells=np.where(cells > 175, 215, cells)))

    script = laid_on_camera()
    script.carry(1, {"mean.1": None})
    last = watch(script, fps=5, spoil=wipe_faint_print)[-1]
    assert (last.gone, last.zones[FIELD].empty) == ({"mean.1": FIELD}, True)


def test_a_card_whose_tag_is_never_read_is_told_from_bare_mat_and_from_an_arm():
    def miss(_seconds, reading):
        names = tag_names("bohnanza", 1)
        return replace(reading, tags=tuple(tag for tag in reading.tags if names[tag.text] != "mean.1"))

    script = laid_on_camera()
    script.hover(2, "seat2.field1", 2, 3.0)
    frames = watch(script, fps=5, spoil=miss)
    assert faces(frames[-1], FIELD) == []
    assert 2 in frames[-1].zones[FIELD].unread
    assert {name for frame in frames for name, zone in frame.zones.items() if zone.unread} == {FIELD}


def test_an_arm_that_lay_there_in_the_first_frame_is_soon_forgotten():
    script = new_script()
    script.now_s = -1.0
    script.hover(1, FIELD, 2, 7.0)
    script.now_s = 35.0
    script.carry(1, CARD)
    zone = watch(script, fps=4)[-1].zones[FIELD]
    assert (zone.clear, [placed.held for placed in zone.pieces]) == (True, [False])
