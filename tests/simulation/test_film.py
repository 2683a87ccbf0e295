from random import Random

import numpy as np
import pytest

from companion.games.shelf import find_game, set_up
from companion.kit.catalogue import every_tag, tag_names
from companion.simulation.camera.film import Film, colour_picture
from companion.simulation.camera.optics import Lens, Optics, Sensor, outline
from companion.simulation.scene import Arm, Lying, Scene
from companion.table.layout import Placement
from vision.reader import TagReader

SETUP = set_up("bubble-bomb")
SMALL = Optics(size=(650, 370), table_mm=(360, 200))
CHIPS = (Lying("chip1a", Placement(80, 100, 30)), Lying("chip2a", Placement(260, 100)))
ARM = Arm((80, 400), (80, 90), 35, 0.6)


def names(grey):
    return {tag_names(SETUP.game, 1)[tag.text]: tag for tag in TagReader(every_tag()).read(grey).tags}


@pytest.mark.parametrize(
    "optics", [Optics(), Optics(tilt_deg=25, distortion=0.3, mirrored=True), Optics.random(Random(1))]
)
def test_the_camera_just_sees_the_whole_table(optics):
    lens, rim = Lens(optics), outline(*optics.table_mm)
    seen = lens.to_pixels(rim)
    assert min(
        seen.real.min(), seen.imag.min(), 1920 - seen.real.max(), 1080 - seen.imag.max()
    ) == pytest.approx(16, abs=10)
    assert lens.to_table(seen) == pytest.approx(rim, abs=0.01)


def test_a_piece_is_filmed_where_it_lies_and_turned_clockwise():
    film = Film(SETUP, SMALL, 0, edition=1)
    shape = find_game(SETUP.game).layouts[0].shapes["chip"]
    code = 80 + 100j + complex(shape.code_x_mm, shape.code_y_mm) * np.exp(1j * np.radians(30))
    tag = names(film.frame(Scene((), CHIPS), 0))["chip1a"]
    assert abs(complex(*tag.centre) - film.lens.to_pixels(np.array(code))) < 0.5


def test_no_frame_keeps_a_trace_of_an_earlier_scene():
    quiet = SMALL.but(noise=0)
    film = Film(SETUP, quiet, 0, edition=1)
    for number in range(8):
        arm = ARM._replace(hand=(40 * number, 90))
        film.frame(Scene((), CHIPS, (arm,), (Lying("chip3a", Placement(*arm.hand), 1.1),)), number / 4)
    last = Scene((), (CHIPS[1], Lying("chip1b", Placement(150, 60, 200))), (ARM,))
    fresh = Film(SETUP, quiet, 0, edition=1).frame(last, 0).astype(int)
    film.frame(last, 2.5)
    assert all(np.abs(film.frame(last, 3 + number) - fresh).max() < 12 for number in range(10))


def test_the_later_piece_lies_on_top():
    film, pile = Film(SETUP, SMALL, 0, edition=1), (CHIPS[1], CHIPS[1]._replace(name="chip5a"))
    assert set(names(film.frame(Scene((), pile), 0))) == {"chip5a"}
    assert set(names(film.frame(Scene((), pile[::-1]), 1))) == {"chip2a"}


def test_an_arm_hides_what_is_under_it_and_not_what_it_carries():
    scene = Scene((), CHIPS, (ARM,), (Lying("chip3a", Placement(80, 160), 1.1),))
    assert set(names(Film(SETUP, SMALL, 0, edition=1).frame(scene, 0))) == {"chip2a", "chip3a"}


def test_a_piece_that_is_carried_fast_is_smeared():
    film = Film(SETUP, SMALL, 0, edition=1)
    frames = [
        film.frame(Scene((), (), (), (Lying("chip3a", Placement(x, 100)),)), at / 30)
        for at, x in enumerate((100, 140, 140))
    ]
    assert [len(names(frame)) for frame in frames] == [1, 0, 1]


def test_a_seed_gives_one_film_in_which_no_frame_repeats_the_last():
    scene = Scene((), CHIPS)
    first, second = (
        [film.frame(scene, at) for at in range(12)]
        for film in (Film(SETUP, SMALL, 5, edition=1), Film(SETUP, SMALL, 5, edition=1))
    )
    assert np.array_equal(first, second)
    assert np.diff(np.array(first, float), axis=0).std(axis=(1, 2)).min() > 2


def test_a_bump_moves_the_picture():
    film, scene = Film(SETUP, SMALL.but(bump_every_s=10), 0, edition=1), Scene((), CHIPS)
    before, after = (complex(*names(film.frame(scene, at))["chip2a"].centre) for at in (0, 16))
    assert abs(after - before) / film.lens.px_per_mm == pytest.approx(SMALL.bump_mm, abs=0.8)


def test_the_blur_is_as_wide_as_stated():
    plain = SMALL.but(noise=0, sharpening=0, jpeg_quality=None, shadow=0, vignette=0, weave=0, cloth=0, ink=0)
    film = Film(SETUP, plain.but(tilt_deg=0, roll_deg=0, distortion=0), 0, edition=1)
    grey = film.frame(Scene((Lying("bubble-bomb.points1", Placement(180, 100)),), ()), 0)
    slope = np.diff(grey[len(grey) // 2].astype(float))
    steps = np.arange(-3, 4)
    edge = slope[slope.argmax() + steps].clip(0)
    sigma = np.sqrt(np.cov(steps, aweights=edge, ddof=0))
    # Differences of neighbours widen an edge by as much as a pixel's own square does.
    assert sigma == pytest.approx(np.sqrt(plain.blur_px**2 + 2 / 12), rel=0.06)


def test_a_shadow_takes_its_share_of_the_light():
    optics = SMALL.but(noise=0, sharpening=0, jpeg_quality=None, vignette=0, shadow=0.5, paper=200)
    grey = Sensor(optics, np.random.default_rng(0)).develop(np.full((370, 650), 255, np.uint8), 0, 0, 0)
    assert (grey.min(), grey.max()) == (100, 200)


def test_a_colour_picture_shows_a_pink_chip_as_pink():
    chip = next(
        face.id
        for piece in find_game(SETUP.game).every_piece
        for face in piece.faces
        if face.shows.get("colour") == "pink"
    )
    picture = colour_picture(
        SETUP, SMALL.but(cloth=0), Scene((), (Lying(chip, Placement(180, 100)),)), edition=1
    )
    blue, green, red = picture.mean(axis=(0, 1))
    assert red > blue > green
