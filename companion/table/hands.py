"""Whose hand was at a place, and when: told from where the picture changed."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from companion.table.evidence import MS, SECOND, Evidence, Seating
from vision.reading import Box, Point

REMEMBERED_NS = 45 * SECOND
# A hand that has not moved over a place for this long has finished there, or rests.
PAUSE_NS = 600 * MS
# A plain sleeve shows no motion as it slides along, so an arm is followed back through this much time.
APPROACH_NS = 1000 * MS
# An arm points at its owner's shoulder, which is this near to where the owner is thought to sit.
SHOULDER_MM = 330.0
# A seat that fits worse than another by this much is ruled out.
WORSE_MM = 180.0
# A shorter piece of an arm points nowhere.
SHORTEST_ARM_MM = 170.0
# Patches of motion this near each other belong to one arm.
JOINED_MM = 20.0
# From a card's tag to the wrist of the hand that holds it.
HAND_MM = 100.0


class Reach(NamedTuple):
    from_ns: int
    """When the hand got there."""
    seats: frozenset[int]
    """Whose it may have been. Empty if no arm was seen."""


class Hands:
    def __init__(self) -> None:
        self._frames: deque[tuple[int, tuple[Box, ...]]] = deque()
        self._seating = Seating()

    def follow(self, evidence: Evidence) -> None:
        self._seating = evidence.seating
        if evidence.motion:
            self._frames.append((evidence.at_ns, evidence.motion))
            while evidence.at_ns - self._frames[0][0] > REMEMBERED_NS:
                self._frames.popleft()

    def last_reach(self, point: Point, at_ns: int) -> Reach:
        """The latest unbroken motion over a point, if it lasted until about `at_ns`."""
        spot, from_ns = (*point, *point), at_ns
        votes: Counter[int] = Counter()
        latest = frozenset[int]()
        for index in reversed(range(len(self._frames))):
            frame_ns, boxes = self._frames[index]
            if from_ns - frame_ns > PAUSE_NS:
                break
            if frame_ns <= at_ns and any(self._touch(spot, box) for box in boxes):
                from_ns = frame_ns
                votes.update(self._owners(spot, index))
                if at_ns - frame_ns <= PAUSE_NS:
                    latest = _most_voted(votes)
        # One hand may follow another without a break.
        seats, armless = _most_voted(votes) | latest, self._seating.armless
        return Reach(from_ns, seats | armless if seats - armless else frozenset())

    def has_moved_near(self, point: Point, since_ns: int, until_ns: int) -> bool:
        (x, y), hand_px = point, HAND_MM * self._seating.px_per_mm
        around = x - hand_px, y - hand_px, x + hand_px, y + hand_px
        later = takewhile(lambda frame: frame[0] > since_ns, reversed(self._frames))
        return any(self._touch(around, box) for at_ns, boxes in later if at_ns <= until_ns for box in boxes)

    def _owners(self, spot: Box, index: int) -> list[int]:
        """Follow the motion from a spot outwards, and back in time, until it shows where the arm points."""
        arm, start_ns, scale = [spot], self._frames[index][0], self._seating.px_per_mm
        while index >= 0 and start_ns - self._frames[index][0] <= APPROACH_NS:
            if not (arm := self._joined(arm, self._frames[index][1])) or self._are_two_arms(arm):
                break
            root = min(arm, key=self._depth)
            tip = max((spot, *arm), key=lambda box: abs(_middle(box) - _middle(root)))
            elbow, hand = _middle(root), _middle(tip)
            # An arm that spans the table could be from either side, and was shorter a moment before.
            if abs(elbow - hand) >= SHORTEST_ARM_MM * scale <= self._depth(tip) - self._depth(root):
                turn = abs(elbow - hand) / (elbow - hand) / scale
                ways = {seat: (complex(*body) - elbow) * turn for seat, body in self._seating.seats_px}
                aside = {seat: abs(way.imag) for seat, way in ways.items() if way.real > 0}
                limit = min(SHOULDER_MM, min(aside.values(), default=0) + WORSE_MM)
                return [seat for seat in aside if aside[seat] < limit]
            index -= 1
        return []

    def _are_two_arms(self, boxes: Sequence[Box]) -> bool:
        """Motion that crosses the picture's edge at places far apart is of two arms that have met."""
        width, height = self._seating.picture_px
        crossings = []
        for box in boxes:
            middle = _middle(box)
            crossings += [complex(x, middle.imag) for x in box[::2] if not 0 < x < width]
            crossings += [complex(middle.real, y) for y in box[1::2] if not 0 < y < height]
        apart_px = max((abs(a - b) for a, b in combinations(crossings, 2)), default=0.0)
        return apart_px > 2 * SHOULDER_MM * self._seating.px_per_mm

    def _depth(self, box: Box) -> float:
        """How far in it lies. An arm comes in over the picture's edge, and near somebody's seat."""
        width, height = self._seating.picture_px
        bodies = (abs(complex(*body) - _middle(box)) for _, body in self._seating.seats_px)
        return 2 * min(box[0], box[1], width - box[2], height - box[3]) + min(bodies, default=0)

    def _joined(self, seeds: Sequence[Box], boxes: Sequence[Box]) -> list[Box]:
        """Those of the boxes that touch a seed, directly or through one another."""
        found, rest = list(seeds), list(boxes)
        for box in found:
            near = [other for other in rest if self._touch(box, other)]
            found += near
            rest = [other for other in rest if other not in near]
        return found[len(seeds) :]

    def _touch(self, a: Box, b: Box) -> bool:
        gap = JOINED_MM * self._seating.px_per_mm
        return a[0] - gap < b[2] and b[0] - gap < a[2] and a[1] - gap < b[3] and b[1] - gap < a[3]


def _most_voted(votes: Counter[int]) -> frozenset[int]:
    most = max(votes.values(), default=0)
    return frozenset(seat for seat in votes if 2 * votes[seat] > most)


def _middle(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2
