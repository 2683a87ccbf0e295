"""Cards that the camera reads in a hand, on Quanto's display, where they pass over others."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from companion.games.shelf import set_up
from companion.kit.catalogue import tag_names
from companion.simulation import trial
from companion.simulation.scene import Lying
from companion.simulation.script import Put, Script
from companion.simulation.stage import LIFTED_SCALE, Stage
from companion.table.evidence import SECOND, Sighting
from companion.table.layout import Placement
from vision.shades import CellShades

FPS = 8
DISPLAY = ["3.1", "4.1", "5.1", "6.1"]


def new_script():
    script = Script(set_up("quanto", 2), Random(0), now_s=2.0, edition=1)
    script.laid_out |= {card: Put(card, "display", slot) for slot, card in enumerate(DISPLAY)}
    return script


def watch(script, carried=lambda scene, seconds: scene.carried, *, restless=False):
    stage, table = Stage(script), trial.new_match(script).table
    camera = trial.by_geometry(stage, flawless=True)
    for frame in range(int(stage.seconds * FPS)):
        scene = stage.at(frame / FPS)
        reading = camera(replace(scene, carried=carried(scene, frame / FPS)), frame / FPS)
        if restless:
            reading = replace(reading, motion=((0, 0, *reading.size),))
        yield frame / FPS, table.see(Sighting(frame * SECOND // FPS, reading)).zones["display"]


@pytest.mark.parametrize("slot", [0.2, 0.35, 1.3, 1.4, 2.5, 3.3])
def test_a_hand_card_shown_over_others_leaves_nothing_behind(slot):
    script = new_script()
    script.hover(2, "display", slot, 3.0, showing="10.1")
    *_, (_, last) = watch(script)
    assert ([placed.face.id for placed in last.pieces], last.clear) == (DISPLAY, True)


@pytest.mark.parametrize("off_mm", [(30, -80), (52, 0), (80, 10), (30, 40)])
def test_a_card_last_read_on_its_way_out_is_seen_to_be_gone(off_mm):
    script = new_script()
    script.carry(2, {"4.1": Put("4.1", "seat2.score"), "4.2": Put("4.2", "seat2.score")}, pause_s=1.0)
    x, y, _ = Stage(script).at(0).pieces[1].at
    in_hand = Lying("4.1", Placement(x + off_mm[0], y + off_mm[1], 20.0), LIFTED_SCALE)

    def carried(scene, seconds):
        return (in_hand,) if 2.5 < seconds < 3.3 else ()

    *_, (_, last) = watch(script, carried)
    assert [placed.face.id for placed in last.pieces] == ["3.1", "5.1", "6.1"]


def test_a_zone_in_full_view_settles_though_something_moves_near_it():
    script = new_script()
    script.carry(1, {"7.1": Put("7.1", "display", 4)})
    left_s = script.now_s
    seen_s = next(
        seconds for seconds, zone in watch(script, restless=True) if zone.clear and len(zone.pieces) == 5
    )
    assert seen_s - left_s < 0.5


def lit_by(light, reading):
    """`light` is the share of the light that falls on each column of the picture."""

    cells, cell_px = reading.shades.cells, reading.shades.cell_px
    lit = cells * np.array([light(column * cell_px) for column in range(cells.shape[1])])
    tags = tuple(tag._replace(white=light(tag.centre[0]) * tag.white) for tag in reading.tags)
    return replace(reading, tags=tags, shades=CellShades(lit.astype(np.uint8), cell_px))


@pytest.mark.parametrize(
    ("shadow_from_px", "exposure"),
    [(-30, 1.0), (20, 0.78)],
    ids=["in a shadow, with lit cloth as pale as itself", "beside a shadow, as the exposure drifts"],
)
def test_a_card_is_seen_to_be_laid_down(shadow_from_px, exposure, monkeypatch):
    monkeypatch.setattr("companion.simulation.camera.sighted.CLOTH", (0.5, 0.5))
    script = new_script()
    script.carry(1, {"7.1": Put("7.1", "display", 4)})
    stage, table = Stage(script), trial.new_match(script).table
    camera = trial.by_geometry(stage, flawless=True)
    last = camera(stage.at(stage.seconds), stage.seconds)
    card_px = next(tag.centre[0] for tag in last.tags if tag_names("quanto", 1)[tag.text] == "7.1")
    for frame in range(int(stage.seconds * FPS)):
        seconds = frame / FPS
        scene = stage.at(seconds)
        gain = exposure if len(scene.pieces) > len(DISPLAY) else 1.0

        def light(x, gain=gain):
            return gain * (0.6 if x > card_px + shadow_from_px else 1.0)

        reading = lit_by(light, camera(scene, seconds))
        zone = table.see(Sighting(frame * SECOND // FPS, reading)).zones["display"]
    assert [placed.held for placed in zone.pieces] == [False] * 5
