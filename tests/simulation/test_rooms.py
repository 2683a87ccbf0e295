import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli.simulate import command as simulate
from companion.cli.watch import command as watch
from companion.games.shelf import set_up
from companion.kit.catalogue import every_tag, tag_names
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Lens, Optics
from companion.simulation.camera.rooms import optics_of
from companion.simulation.people.pauses import pause
from companion.simulation.scene import Arm, Lying, Scene, Sleeve
from companion.simulation.series import SeenGame
from companion.simulation.stage import Stage
from companion.simulation.video import write_video
from companion.table.layout import Placement
from companion.table.side_plan import side_plan
from vision.reader import TagReader

SETUP = set_up("bubble-bomb", 2)
SIDE = write_script(SETUP, 1, view="side")
PLAN = side_plan(SIDE.layout, 2)
BARE = Optics((640, 360), (400, 225), shadow=0, vignette=0, weave=0, cloth=0.8)


@pytest.mark.parametrize("height_mm", [300, 450, 500])
def test_the_phone_stands_where_the_plan_says_and_sees_every_mat(height_mm):
    lens = Lens(optics_of(SIDE, 3, height_mm=height_mm))
    seen = lens.to_pixels(np.array([complex(*corner) for corner in PLAN.needed]))
    assert min(seen.real.min(), seen.imag.min(), 1920 - seen.real.max(), 1080 - seen.imag.max()) > 0
    foot, (x, y, _) = complex(*PLAN.stand(height_mm).at), lens.flattened(Lying("", Placement(0, 0), 1, 50)).at
    assert complex(x, y) - foot == pytest.approx(-foot * height_mm / (height_mm - 50))


def test_from_the_side_an_arm_hides_what_lies_behind_it():
    film, x = Film(SETUP, optics_of(SIDE), 0), PLAN.size_mm[0] / 2
    chips = Lying("chip1a", Placement(x, 130)), Lying("chip2a", Placement(x, 290))
    arm = Arm((x - 500, 270), (x + 250, 270), 30, 0.6, Sleeve(0.3))

    def read(arm):
        tags = TagReader(every_tag()).read(film.frame(Scene((), chips, (arm,)), 0)).tags
        return {tag_names(SETUP.game)[tag.text] for tag in tags}

    assert (read(arm), read(arm._replace(rise=0.35))) == ({"chip1a"}, {"chip2a"})


def test_the_far_end_is_out_of_focus():
    blurs_px = Lens(optics_of(SIDE)).defocus_px(np.array([960, 960 + 540j]))
    assert blurs_px == pytest.approx([0.59, 0], abs=0.03)


def test_an_arm_and_its_shadow_have_the_sensors_noise():
    film, scene = Film(SETUP, BARE, 0), Scene((), (), (Arm((200, 400), (200, 60), 40, 0.6),))
    changes = np.diff([film.frame(scene, at).astype(float) for at in range(9)], axis=0)
    spots = film.lens.to_pixels(np.array([60 + 150j, 200 + 150j, 247 + 150j])).round()
    table, *others = (changes[:, 200:280, int(x) - 4 : int(x) + 4].std() for x in spots.real)
    assert others == pytest.approx([table, table], rel=0.12)


def test_in_a_real_room_a_shadow_takes_half_the_light_and_the_exposure_follows():
    real = BARE.but(arm_shadow=0.5, lamp_slant=0.8, follows_hands=True)
    film, arm = Film(SETUP, real, 0), Arm((100, 900), (100, 40), 40, 0.1, rise=0.1, lift_mm=100)
    before = film.frame(Scene((), ()), 0)
    after = film.frame(Scene((), (), (arm,)), 5)
    lit, shaded = after[150:200, 590:].mean(), after[150:200, 340:370].mean()
    assert shaded / lit == pytest.approx(0.5, abs=0.02)
    assert lit > 1.2 * before.mean()


def test_a_real_room_keeps_a_familys_habits_and_moves():
    plain, real = (write_script(SETUP, 2, people="family", room=room) for room in ("plain", "real"))
    assert (real.habits, real.scores) == (plain.habits, plain.scores)
    assert real.ended_s > plain.ended_s + 10


def test_real_rooms_have_white_tables_flicker_smear_and_skin_of_every_tone():
    scripts = [write_script(SETUP, seed, people="family", room="real") for seed in range(6)]
    tones = [body.tone for script in scripts for body in script.bodies.values()]
    assert min(tones) < 0.3 and max(tones) > 0.86
    rooms = [optics_of(scripts[0], seed) for seed in range(20)]
    assert 0 < sum(room.cloth >= 0.9 for room in rooms) < 20
    assert all(room.flicker > 0 and room.exposure_s == 0.033 for room in rooms)


def test_only_in_a_real_room_are_neighbours_jostled():
    plain, real = (Stage(replace(SIDE, room=room)) for room in ("plain", "real"))
    ends = ({lying.name: complex(*lying.at[:2]) for lying in stage.at(60).pieces} for stage in (plain, real))
    still, jostled = ends
    assert 0.5 < max(abs(jostled[name] - at) for name, at in still.items()) < 10


def test_nothing_moves_in_a_pause_and_all_else_comes_later():
    script = write_script(SETUP, 1)
    at_s, ended_s, last_s = script.gestures[0].start_s, script.ended_s, script.booms[-1].at_s
    pause(script, at_s, 300)
    assert not Stage(script).at(at_s + 299).arms
    assert (script.ended_s, script.booms[-1].at_s) == (ended_s + 300, last_s + 300)


def test_a_deck_is_a_pile_with_height():
    deck = next(lying for lying in Stage(write_script(set_up("quanto", 2), 1, view="side")).at(0).pieces)
    assert 20 < deck.height_mm < 35


def test_watch_reads_a_filmed_game_with_its_presses(tmp_path):
    boom = next(boom for boom in SIDE.booms if boom.verdict == "true")
    gestures = [gesture for gesture in SIDE.gestures if gesture.start_s < boom.at_s]
    script = replace(SIDE, gestures=gestures, booms=[boom], fouls=[], now_s=boom.at_s)
    presses = write_video(tmp_path / "game.mp4", SeenGame(script, 1, fps=2, size=(1600, 900)))
    arguments = [
        SETUP.game,
        str(tmp_path / "game.mp4"),
        "--players",
        "2",
        "--presses",
        str(presses),
        "--json",
    ]
    assert tuple(json.loads(CliRunner().invoke(watch, arguments).stdout)["scores"]) == SIDE.scores_at(
        boom.at_s
    )


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("--size", "1921", "no picture size"),
        ("--size", "big", "no picture size"),
        ("--film", "no/a.mp4", "no folder"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_filmed(flag, value, words):
    result = CliRunner().invoke(simulate, ["quanto", flag, value])
    assert (result.exit_code, words in result.output) == (2, True)
