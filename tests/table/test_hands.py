"""Whose arm it was, told from where the picture changed."""

from companion.table.evidence import MS, Evidence, Seating
from companion.table.hands import Hands

SEATING = Seating(1.6, ((1, (960, 1400)), (2, (-250, 540)), (3, (960, -320)), (4, (2170, 540))))
FROM_THE_RIGHT = ((1500, 480, 1920, 600), (1100, 480, 1500, 600), (800, 480, 1100, 600))
FROM_THE_LEFT = ((0, 480, 400, 600), (400, 480, 780, 600))


def seats_behind(*frames):
    hands = Hands()
    for index, motion in enumerate(frames):
        hands.follow(Evidence(250 * MS * index, motion=motion, seating=SEATING))
    return hands.last_reach((900, 540), 250 * MS * index).seats


def test_an_arm_points_at_its_owner():
    assert seats_behind(FROM_THE_RIGHT) == {4}


def test_two_arms_that_meet_point_at_nobody():
    assert seats_behind(FROM_THE_LEFT, FROM_THE_LEFT + FROM_THE_RIGHT) == set()
