"""Acts a script out: where every piece and arm is at each instant."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from companion.games.shelf import find_game
from companion.simulation.scene import Arm, Lying, Scene
from companion.simulation.script import Gesture, Put, Script
from companion.table.layout import TABLE_MM, Placement, Spot
from companion.table.slots import stretches_of

# How exactly people lay things: standard deviations.
MAT_MM, MAT_DEG = 1.5, 0.5
PIECE_MM, PIECE_DEG = 0.9, 1.5
ARM_RADIUS_MM = (28.0, 42.0)
# From dark skin to a pale sleeve, as a share of blank paper's brightness.
ARM_TONE = (0.25, 0.84)
SHOULDER_BACK_MM = 160.0
# The share of a gesture's moving time by which the arm has picked up, starts to lay down, and has done so.
PICKED, LAYING, LAID = 0.3, 0.55, 0.75
LIFTED_SCALE = 1.08
# The camera goes on looking after the last gesture.
AFTERWARDS_S = 5.0


class _Change(NamedTuple):
    at_s: float
    piece: str
    lying: Lying | None


@dataclass
class _Reach:
    start_s: float
    end_s: float
    shoulder: Spot
    radius_mm: float
    tone: float
    path: list[tuple[float, Spot]]
    carrying: tuple[str, float, float] | None = None
    """A face that the camera can see in the hand, from when until when."""

    def hand_at(self, seconds: float) -> Spot:
        index = min(max(bisect_right(self.path, seconds, key=lambda point: point[0]), 1), len(self.path) - 1)
        (t0, (x0, y0)), (t1, (x1, y1)) = self.path[index - 1], self.path[index]
        share = (seconds - t0) / (t1 - t0) if t1 > t0 else 1.0
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share


class Stage:
    """Quickest when it is asked for rising times."""

    def __init__(self, script: Script, seed: int = 0, *, arms: bool = True) -> None:
        """Without `arms`, pieces jump from place to place, as in a series of photos."""
        self.script = script
        self._random = random = Random(seed)
        layout = find_game(script.setup.game).layout
        self._mat_at = {
            mat: Placement(random.gauss(x, MAT_MM), random.gauss(y, MAT_MM), random.gauss(turned, MAT_DEG))
            for mat, (x, y, turned) in layout.arrangement(script.setup.players).items()
        }
        mats = [mat for mat in layout.mats if mat.id in self._mat_at]
        self.mats = tuple(Lying(mat, at) for mat, at in self._mat_at.items())
        self._stretches = stretches_of(mats)
        self._seats = {
            seat: self._sit([self._mat_at[mat.id] for mat in mats if mat.seat == seat])
            for seat in script.setup.seats
        }
        self._first = {piece: self._lay(put) for piece, put in script.laid_out.items()}
        self._changes: list[_Change] = []
        self._reaches: list[_Reach] = []
        places = dict(self._first)
        for gesture in sorted(script.gestures, key=lambda gesture: gesture.start_s):
            self._plan(gesture, places, arms=arms)
        self._changes.sort(key=lambda change: change.at_s)
        ends = [gesture.end_s for gesture in script.gestures] + [boom.at_s for boom in script.booms]
        self.seconds = max([script.now_s, *ends]) + AFTERWARDS_S
        self._rewind()

    def _rewind(self) -> None:
        self._now_s = -math.inf
        self._lying = dict(self._first)
        self._pieces = tuple(self._lying.values())
        self._next_change = self._next_reach = 0
        self._reaching: list[_Reach] = []

    def at(self, seconds: float) -> Scene:
        if seconds < self._now_s:
            self._rewind()
        self._now_s = seconds
        first = self._next_change
        while self._next_change < len(self._changes) and self._changes[self._next_change].at_s <= seconds:
            _, piece, lying = self._changes[self._next_change]
            self._lying.pop(piece, None)
            if lying is not None:
                self._lying[piece] = lying
            self._next_change += 1
        if self._next_change != first:
            self._pieces = tuple(self._lying.values())
        while self._next_reach < len(self._reaches) and self._reaches[self._next_reach].start_s <= seconds:
            self._reaching.append(self._reaches[self._next_reach])
            self._next_reach += 1
        self._reaching = [reach for reach in self._reaching if reach.end_s > seconds]
        arms, carried = [], []
        for reach in self._reaching:
            hand = reach.hand_at(seconds)
            arms.append(Arm(reach.shoulder, hand, reach.radius_mm, reach.tone))
            if reach.carrying and reach.carrying[1] <= seconds < reach.carrying[2]:
                carried.append(Lying(reach.carrying[0], Placement(hand[0], hand[1], 20.0), LIFTED_SCALE))
        return Scene(self.mats, self._pieces, tuple(arms), tuple(carried))

    def _sit(self, mats: list[Placement]) -> tuple[Spot, float, float]:
        """A player's shoulder, behind the table's edge nearest their mats; their arm's radius and tone."""
        x, y = sum(mat.x for mat in mats) / len(mats), sum(mat.y for mat in mats) / len(mats)
        width, height = TABLE_MM
        back = SHOULDER_BACK_MM
        edges = [(x, -back), (x, height + back), (-back, y), (width + back, y)]
        shoulder = min(edges, key=lambda edge: math.dist(edge, (x, y)))
        return shoulder, self._random.uniform(*ARM_RADIUS_MM), self._random.uniform(*ARM_TONE)

    def _lay(self, put: Put) -> Lying:
        parts = self._stretches[put.zone]
        stretch = next((part for part in reversed(parts) if round(put.slot) >= part.first_slot), parts[0])
        x, y = stretch.point_at(put.slot)
        x = self._random.gauss(x + put.off_mm[0], PIECE_MM) - stretch.mat.size_mm[0] / 2
        y = self._random.gauss(y + put.off_mm[1], PIECE_MM) - stretch.mat.size_mm[1] / 2
        mat = self._mat_at[stretch.mat.id]
        cos, sin = math.cos(math.radians(mat.turned_deg)), math.sin(math.radians(mat.turned_deg))
        turned = self._random.gauss(mat.turned_deg + put.turned_deg, PIECE_DEG)
        return Lying(put.face, Placement(mat.x + x * cos - y * sin, mat.y + x * sin + y * cos, turned))

    def _plan(self, gesture: Gesture, places: dict[str, Lying], *, arms: bool) -> None:
        moving_s = gesture.end_s - gesture.start_s - gesture.pause_s
        picked_s = gesture.start_s + PICKED * moving_s
        laying_s = gesture.start_s + LAYING * moving_s + gesture.pause_s
        laid_s = laying_s + (LAID - LAYING) * moving_s
        sources = [(piece, places.pop(piece)) for piece in gesture.puts if piece in places]
        targets = [(piece, self._lay(put)) for piece, put in gesture.puts.items() if put is not None]
        places.update(targets)
        shoulder, radius_mm, tone = self._seats[gesture.seat]
        path = [(gesture.start_s, shoulder)]
        for index, (piece, lying) in enumerate(sources, 1):
            at_s = picked_s - (len(sources) - index) / len(sources) * PICKED * moving_s / 3
            path.append((at_s, lying.at[:2]))
            self._changes.append(_Change(at_s if arms else laid_s, piece, None))
        over = self._lay(gesture.over).at[:2] if gesture.over else None
        goal = over or (targets[0][1].at[:2] if targets else shoulder)
        halfway = over or ((path[-1][1][0] + goal[0]) / 2, (path[-1][1][1] + goal[1]) / 2)
        paused_s = (picked_s + laying_s - gesture.pause_s) / 2
        path += [(paused_s, halfway), (paused_s + gesture.pause_s, halfway)]
        for index, (piece, lying) in enumerate(targets):
            at_s = laying_s + index / len(targets) * (laid_s - laying_s)
            path.append((at_s, lying.at[:2]))
            self._changes.append(_Change(at_s if arms else laid_s, piece, lying))
        path += [(laid_s, path[-1][1]), (gesture.end_s, shoulder)]
        reach = _Reach(gesture.start_s, gesture.end_s, shoulder, radius_mm, tone, path)
        if gesture.over and gesture.over.face:
            reach.carrying = gesture.over.face, picked_s, laid_s
        elif targets and self._random.random() < 0.5:
            reach.carrying = targets[0][1].name, picked_s, laying_s
        if arms:
            self._reaches.append(reach)
