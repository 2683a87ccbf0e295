"""Acts a script out: where every piece and arm is at each instant."""

import cmath
import math
from bisect import bisect_right
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from companion.simulation.heights import Heights
from companion.simulation.plan import TablePlan, from_mat, onto_mat, reaching, spot
from companion.simulation.scene import Arm, Lying, Scene
from companion.simulation.script import Gesture, Put, Script, Stop
from companion.table.layout import Placement, Spot

# How exactly tidy people lay things: standard deviations.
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
# The exposure changes in steps of this size.
LIGHT_STEP = 0.02
# In a real room, a hand that lays or takes a piece shifts its neighbours this often, and by up to this much.
JOSTLES, JOSTLE_MM, JOSTLE_DEG, NEIGHBOURS_MM = 0.2, 3.0, 4.0, (15.0, 65.0)


class _Change(NamedTuple):
    at_s: float
    piece: str
    lying: Lying | None
    mat: str = ""


@dataclass
class _Reach:
    """A plain arm that moves evenly from point to point."""

    start_s: float
    end_s: float
    shoulder: Spot
    radius_mm: float
    tone: float
    path: list[tuple[float, Spot]]
    carrying: tuple[str, float, float] | None = None
    """A face that the camera can see in the hand, from when until when."""
    idle = False

    def at(self, seconds: float) -> tuple[Arm, Lying | None]:
        index = min(max(bisect_right(self.path, seconds, key=lambda point: point[0]), 1), len(self.path) - 1)
        (t0, (x0, y0)), (t1, (x1, y1)) = self.path[index - 1], self.path[index]
        share = (seconds - t0) / (t1 - t0) if t1 > t0 else 1.0
        hand = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
        arm = Arm(self.shoulder, hand, self.radius_mm, self.tone)
        if self.carrying and self.carrying[1] <= seconds < self.carrying[2]:
            return arm, Lying(self.carrying[0], Placement(*hand, 20.0), LIFTED_SCALE)
        return arm, None


@dataclass
class _Journey:
    """An arm that follows a route. It speeds up, lifts what it holds, and slows down again."""

    start_s: float
    end_s: float
    body: Arm
    left: bool
    stops: list[Stop]

    @property
    def idle(self) -> bool:
        return self.left != self.body.left

    def at(self, seconds: float) -> tuple[Arm, Lying | None]:
        index = next(index for index, stop in enumerate(self.stops) if stop.to_s > seconds)
        before, stop = self.stops[index - 1], self.stops[index]
        hand, holds, scale = stop.at, stop.holds, stop.scale
        if seconds < stop.from_s:
            share = (1 - math.cos(math.pi * (seconds - before.to_s) / (stop.from_s - before.to_s))) / 2
            way = complex(*stop.at) - complex(*before.at)
            hand = spot(complex(*before.at) + way * share)
            scale += (LIFTED_SCALE - 1) * 4 * share * (1 - share) * min(abs(way) / 200, 1.0)
        elif seconds >= stop.acts_s and (stop.picks or stop.lays):
            holds = ""
        arm = reaching(self.body, hand, left=self.left)
        if not holds:
            return arm, None
        turned = math.degrees(cmath.phase(complex(*hand) - complex(*arm.shoulder))) + 90
        return arm, Lying(holds, Placement(*hand, turned), scale)


class Stage:
    """Gives a script's scene at any time. It is quickest when it is asked for rising times."""

    def __init__(self, script: Script, seed: int = 0, *, arms: bool = True) -> None:
        """Without `arms`, pieces jump from place to place, as in a series of photos."""
        self.script = script
        self._random = random = Random(seed)
        self._table = table = TablePlan(script)
        self._mat_at = {
            mat: Placement(random.gauss(x, MAT_MM), random.gauss(y, MAT_MM), random.gauss(turned, MAT_DEG))
            for mat, (x, y, turned) in table.places.items()
        }
        self.mats = tuple(Lying(mat, at) for mat, at in self._mat_at.items())
        self._seats = {
            seat: (
                table.behind(
                    [self._mat_at[mat.id] for mat in table.mats if mat.seat == seat], SHOULDER_BACK_MM
                ),
                random.uniform(*ARM_RADIUS_MM),
                random.uniform(*ARM_TONE),
            )
            for seat in script.setup.seats
        }
        self._heights = Heights(script)
        self._first = {piece: self._lay(put, 0.0) for piece, put in script.laid_out.items()}
        # A change with no piece is that of its mat.
        self._changes = [
            _Change(push.at_s, "", Lying(push.mat, self._mat_then(push.mat, push.at_s)), push.mat)
            for push in script.pushes
        ]
        self._reaches: list[_Reach | _Journey] = []
        places = {piece: lying for piece, (lying, _) in self._first.items()}
        for gesture in sorted(script.gestures, key=lambda gesture: gesture.start_s):
            reach = self._follow(gesture) if gesture.route else self._plan(gesture, places, arms=arms)
            self._reaches += [reach] if arms else []
        self._changes.sort(key=lambda change: change.at_s)
        ends = [gesture.end_s for gesture in script.gestures] + [boom.at_s for boom in script.booms]
        self.seconds = max([script.now_s, *ends]) + AFTERWARDS_S
        self._rewind()

    def _rewind(self) -> None:
        self._now_s = -math.inf
        self._lying: dict[str, Lying] = {}
        for piece, (lying, _) in self._first.items():
            self._lying[piece] = self._heights.laid(piece, lying, self._lying)
        self._on_mat = {piece: mat for piece, (_, mat) in self._first.items()}
        self._mats, self._pieces = self.mats, tuple(self._lying.values())
        self._next_change = self._next_reach = 0
        self._reaching: list[_Reach | _Journey] = []

    def at(self, seconds: float) -> Scene:
        if seconds < self._now_s:
            self._rewind()
        self._now_s = seconds
        first = self._next_change
        while self._next_change < len(self._changes) and self._changes[self._next_change].at_s <= seconds:
            self._apply(self._changes[self._next_change])
            self._next_change += 1
        if self._next_change != first:
            self._pieces = tuple(self._lying.values())
        while self._next_reach < len(self._reaches) and self._reaches[self._next_reach].start_s <= seconds:
            self._reaching.append(self._reaches[self._next_reach])
            self._next_reach += 1
        self._reaching = [reach for reach in self._reaching if reach.end_s > seconds]
        posed = [self._heights.held(*reach.at(seconds), idle=reach.idle) for reach in self._reaching]
        depth, period_s = self.script.drift
        return Scene(
            self._mats,
            self._pieces,
            tuple([arm for arm, _ in posed]),
            tuple([held for _, held in posed if held]),
            tuple(
                [part for mug in self.script.mugs if mug.from_s <= seconds < mug.to_s for part in mug.parts]
            ),
            1 + LIGHT_STEP * round(depth * math.sin(math.tau * seconds / period_s) / LIGHT_STEP),
        )

    def where(self, piece: str) -> Lying | None:
        """How a piece lies in the scene that was asked for last."""
        return self._lying.get(piece)

    def _apply(self, change: _Change) -> None:
        _, piece, lying, mat = change
        was = self._lying.pop(piece, None)
        if piece and self.script.room == "real" and (touched := lying or was):
            self._jostle(touched.at, Random(f"{change.at_s} {piece}"))
        if lying is not None and piece:
            self._lying[piece], self._on_mat[piece] = self._heights.laid(piece, lying, self._lying), mat
        elif lying is not None:
            old, new = next(other.at for other in self._mats if other.name == mat), lying.at
            self._mats = tuple(lying if other.name == mat else other for other in self._mats)
            for other in self._lying:
                if self._on_mat[other] == mat:
                    self._shift(other, old, new)

    def _jostle(self, hand: Placement, random: Random) -> None:
        """One neighbour, with the rest of its pile."""
        near, far = NEIGHBOURS_MM
        spots = [lying.at for lying in self._lying.values() if near < math.dist(lying.at[:2], hand[:2]) < far]
        if spots and random.random() < JOSTLES:
            old, by = (
                random.choice(spots),
                cmath.rect(random.uniform(0, JOSTLE_MM), random.uniform(0, math.tau)),
            )
            turned = old.turned_deg + random.uniform(-JOSTLE_DEG, JOSTLE_DEG)
            for piece, lying in self._lying.items():
                if math.dist(lying.at[:2], old[:2]) < near:
                    self._shift(piece, old, Placement(old.x + by.real, old.y + by.imag, turned))

    def _shift(self, piece: str, old: Placement, new: Placement) -> None:
        """It goes along with something that moves from one place to another."""
        x, y, turned = self._lying[piece].at
        place = from_mat(new, onto_mat(old, complex(x, y)))
        at = Placement(*spot(place), turned + (new.turned_deg - old.turned_deg))
        self._lying[piece] = self._lying[piece]._replace(at=at)

    def _mat_then(self, mat: str, seconds: float) -> Placement:
        at = self._mat_at[mat]
        for push in self.script.pushes:
            if push.mat == mat and push.at_s <= seconds:
                at = Placement(
                    at.x + push.shift_mm[0], at.y + push.shift_mm[1], at.turned_deg + push.turned_deg
                )
        return at

    def _lay(self, put: Put, seconds: float) -> tuple[Lying, str]:
        """How it comes to lie, and on which mat."""
        (mat, place), gauss = self._table.on_mat(put), self._random.gauss
        at = self._mat_then(mat, seconds)
        place = from_mat(at, complex(gauss(place.real, PIECE_MM), gauss(place.imag, PIECE_MM)))
        return Lying(put.face, Placement(*spot(place), gauss(at.turned_deg + put.turned_deg, PIECE_DEG))), mat

    def _follow(self, gesture: Gesture) -> _Journey:
        stops = []
        for stop in gesture.route:
            at_s = stop.acts_s
            self._changes += [_Change(at_s, piece, None) for piece in stop.picks]
            self._changes += [_Change(at_s, piece, *self._lay(put, at_s)) for piece, put in stop.lays.items()]
            if stop.mat:
                on_mat = onto_mat(self._table.places[stop.mat], complex(*stop.at))
                stop = stop._replace(at=spot(from_mat(self._mat_then(stop.mat, at_s), on_mat)))
            stops.append(stop)
        return _Journey(gesture.start_s, gesture.end_s, self.script.bodies[gesture.seat], gesture.left, stops)

    def _plan(self, gesture: Gesture, places: dict[str, Lying], *, arms: bool) -> _Reach:
        moving_s = gesture.end_s - gesture.start_s - gesture.pause_s
        picked_s = gesture.start_s + PICKED * moving_s
        laying_s = gesture.start_s + LAYING * moving_s + gesture.pause_s
        laid_s = laying_s + (LAID - LAYING) * moving_s
        sources = [(piece, places.pop(piece)) for piece in gesture.puts if piece in places]
        targets = [(piece, *self._lay(put, laid_s)) for piece, put in gesture.puts.items() if put is not None]
        places.update((piece, lying) for piece, lying, _ in targets)
        shoulder, radius_mm, tone = self._seats[gesture.seat]
        path = [(gesture.start_s, shoulder)]
        for index, (piece, lying) in enumerate(sources, 1):
            at_s = picked_s - (len(sources) - index) / len(sources) * PICKED * moving_s / 3
            path.append((at_s, lying.at[:2]))
            self._changes.append(_Change(at_s if arms else laid_s, piece, None))
        over = self._lay(gesture.over, laid_s)[0].at[:2] if gesture.over else None
        goal = over or (targets[0][1].at[:2] if targets else shoulder)
        halfway = over or ((path[-1][1][0] + goal[0]) / 2, (path[-1][1][1] + goal[1]) / 2)
        paused_s = (picked_s + laying_s - gesture.pause_s) / 2
        path += [(paused_s, halfway), (paused_s + gesture.pause_s, halfway)]
        for index, (piece, lying, mat) in enumerate(targets):
            at_s = laying_s + index / len(targets) * (laid_s - laying_s)
            path.append((at_s, lying.at[:2]))
            self._changes.append(_Change(at_s if arms else laid_s, piece, lying, mat))
        path += [(laid_s, path[-1][1]), (gesture.end_s, shoulder)]
        reach = _Reach(gesture.start_s, gesture.end_s, shoulder, radius_mm, tone, path)
        if gesture.over and gesture.over.face:
            reach.carrying = gesture.over.face, picked_s, laid_s
        elif targets and self._random.random() < 0.5:
            reach.carrying = targets[0][1].name, picked_s, laying_s
        return reach
