"""Families do what their habits say, with either edition of the kit."""

import json
import math

import pytest
from click.testing import CliRunner

from companion.cli.simulate import command
from companion.games.shelf import GAME_IDS, set_up
from companion.kit.catalogue import tag_names
from companion.simulation.bots import write_script
from companion.simulation.demo_camera import Shoot
from companion.simulation.plan import TablePlan
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from companion.table.pieces import BACK


def family(game, options=None, *, edition=1, seed=1, **habits):
    fixed = {name: str(value) for name, value in habits.items()}
    return write_script(set_up(game, 3, options), seed, people="family", habits=fixed, edition=edition)


def laid(script, place):
    stops = (stop for gesture in script.gestures for stop in gesture.route)
    return [put for stop in stops for put in stop.lays.values() if put.zone.endswith(place)]


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_seed_is_one_family_and_one_game(game):
    one, again, other = (family(game, seed=seed) for seed in (1, 1, 2))
    assert (one.habits, one.gestures) == (again.habits, again.gestures)
    assert one.habits != other.habits


def test_pieces_land_askew_upside_down_and_sideways():
    script = family("quanto", off_mm=10, off_deg=20, upside_down=0.5, sideways=0.1, lets_go=0)
    puts = laid(script, "display")
    assert 9 < max(math.hypot(*put.off_mm) for put in puts) <= 10
    assert 18 < max(abs((put.turned_deg + 45) % 90 - 45) for put in puts) <= 20
    assert {round(put.turned_deg / 90) % 4 for put in puts} == {0, 1, 2, 3}


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize(
    ("fields", "steps_mm"), [("fanned", (33, 24.5)), ("overlapped", (12, 12)), ("spread", (51, 32))]
)
def test_fields_are_fanned_by_millimetres(fields, steps_mm, edition):
    script = family("bohnanza", edition=edition, fields=fields)
    second = min(put.slot for put in laid(script, "seat1.field1") if put.slot)
    step_mm = math.hypot(*TablePlan(script).stretches["seat1.field1"][0].step_at(0))
    assert second * step_mm == pytest.approx(steps_mm[edition - 1])


def test_talers_are_laid_out_piled_or_kept_in_the_hand():
    slots = {
        way: {put.slot for put in laid(family("bohnanza", talers=way), "talers")}
        for way in ("laid-out", "piled", "in-hand")
    }
    assert (len(slots["laid-out"]) > 2, slots["piled"], slots["in-hand"]) == (True, {0}, set())


def test_captures_can_go_face_down_onto_the_pile():
    script = family("quanto", captures="face-down")
    moves = [gesture for gesture in script.gestures if gesture.end_s <= script.ended_s]
    faces = {put.face for gesture in moves for put in gesture.puts.values() if put and "score" in put.zone}
    assert (faces, laid(script, "catch")) == ({BACK}, [])


def test_rows_creep_past_their_mat_and_bunch():
    slots = [put.slot for put in laid(family("bohnanza", closes_up=0, row_step=0.8), "row")]
    assert max(slots) > 9
    assert any(slot % 1 for slot in slots)


def test_moves_are_taken_back_and_fouls_left_standing():
    script = family("quanto", takes_back=0.2, leaves_fouls=1, seed=2)
    assert "take-back" in {move.kind for move in script.played}
    assert not all(foul.put_right for foul in script.fouls)


def test_arms_rest_mugs_stand_mats_move_and_the_light_drifts():
    script = family("quanto", resting=0.4, rest_s=30, sleeves="striped", mugs=1, pushes=1, drift=0.2)
    stage = Stage(script)
    scenes = [stage.at(seconds) for seconds in range(int(stage.seconds))]
    assert 20 < max(rest.end_s - rest.start_s for rest in script.gestures if not rest.puts) < 33
    assert all(arm.sleeve.stripe_mm and len(arm.capsules()) > 5 for scene in scenes for arm in scene.arms)
    assert any(scene.clutter for scene in scenes)
    assert sum(first != last for first, last in zip(scenes[0].mats, scenes[-1].mats, strict=True)) == 1
    assert [pick(scene.light for scene in scenes) for pick in (min, max)] == pytest.approx([0.8, 1.2])


@pytest.mark.parametrize(
    ("habits", "message"), [({"hats": 1}, "no habit 'hats'"), ({"sleeves": "lace"}, "one of white, dark")]
)
def test_an_unknown_habit_is_named(habits, message):
    with pytest.raises(ValueError, match=message):
        family("quanto", **habits)


@pytest.mark.parametrize("people", ["tidy", "family"])
@pytest.mark.parametrize(
    "options", [{"level": 2}, {"level": 3}, {"deck": "classic"}, {"deck": "classic", "hidden-hands": True}]
)
def test_bots_find_their_places_in_every_garden_of_the_second_edition(options, people):
    script = write_script(set_up("bohnanza", 3, options), 1, people=people, edition=2)
    stage = Stage(script, arms=False)
    assert {mat.name for mat in stage.mats} == set(script.layout.arrangement(3))
    assert len(stage.at(script.ended_s / 2).pieces) > 10


def test_a_card_of_the_second_edition_shows_both_its_tags():
    script = write_script(set_up("quanto", 2), 1, edition=2)
    stage, dealt = Stage(script, arms=False), script.played[0]
    reading = by_geometry(stage, flawless=True)(stage.at(dealt.end_s), dealt.end_s)
    names = [tag_names("quanto", 2)[tag.text] for tag in reading.tags]
    assert [names.count(card) for card in dealt.pieces] == [2] * 4


def test_the_demo_films_the_second_edition_with_the_camera_that_it_is_made_for():
    assert Shoot(set_up("bubble-bomb", 2), 1, 0.0, 0, edition=2)().read().grey.shape == (1296, 2304)


def test_simulate_takes_the_people_and_the_edition(tmp_path):
    (deck := tmp_path / "short.toml").write_text("points-to-win = 3\n")
    flags = ["--players", "2", "--sightings", "--people", "family", "--edition", "2", "--json"]
    result = CliRunner().invoke(command, ["bubble-bomb", "--deck", str(deck), *flags])
    counts = json.loads(result.stdout)
    assert (counts["exact_scores"], counts["falsely_accused"], counts["moves"] > 0) == (1, 0, True)
