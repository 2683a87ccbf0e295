from itertools import combinations

import cv2
import pytest

from companion.games.shelf import GAME_IDS, find_game
from companion.table.side_plan import LEAN_DEG, side_plan

LAYOUTS = [(game, layout) for game in map(find_game, GAME_IDS) for layout in game.layouts]


@pytest.mark.parametrize(("game", "layout"), LAYOUTS, ids=lambda value: getattr(value, "id", ""))
def test_every_mat_has_a_place_of_its_own_and_seats_go_clockwise(game, layout):
    players = 3 if 3 in game.players else 2
    plan = side_plan(layout, players)
    assert plan.places.keys() == layout.arrangement(players).keys()
    mats = [mat for mat in layout.mats if mat.id in plan.places]
    sheets = [(plan.places[mat.id][:2], mat.size_mm, plan.places[mat.id].turned_deg) for mat in mats]
    assert not any(cv2.rotatedRectangleIntersection(*pair)[0] for pair in combinations(sheets, 2))
    first_mats = {mat.seat: plan.places[mat.id].turned_deg for mat in reversed(mats) if mat.seat}
    turns = [turned for _, turned in sorted(first_mats.items())]
    assert turns == sorted(turns)


def test_a_lower_phone_stands_farther_back_and_leans_less():
    plan = side_plan(find_game("quanto").layouts[-1], 2)
    high, low = plan.stand(450), plan.stand(300)
    assert high.lean_deg == LEAN_DEG > low.lean_deg
    assert plan.size_mm[1] < high.at[1] < low.at[1]


def test_three_players_of_bohnanza_end_within_75_cm_of_the_phone():
    plan = side_plan(find_game("bohnanza").layout, 3)
    assert plan.stand().at[1] - min(y for _, y in plan.needed) < 750
