"""A script whose hands are a family's: they travel to each piece, take their time, and lay things askew."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2

from companion.simulation.camera.cover import Papers
from companion.simulation.people.habits import Habits
from companion.simulation.plan import TablePlan, spot, to_the_side
from companion.simulation.scene import Lying
from companion.simulation.script import Gesture, Put, Script, Stop
from companion.table.layout import Placement
from companion.table.pieces import BACK

# A hand gets going, and then takes a time that grows with the root of the distance: 0.46 s for 400 mm.
START_S, ROOT_MM_S = 0.1, 0.018
GRIP_S = (0.12, 0.3)
# Along a fan or a row the hand hardly stops.
IN_PASSING_S = 0.06
# Pieces nearer to each other than this are taken, or laid, in one grip.
ONE_GRIP_MM = 22.0
# Cards that are pushed close together are squared up against each other, and so is a packet of them.
BUNCHED, PACKET, NEAT_MM, NEAT_DEG = 0.35, 0.25, 2.0, 3.0
# Pieces that are not cards are laid beside each other: one that covers more of another is laid again.
OVERLAP_MM2, TRIES = 250.0, 6
# A square of this share of a disc's width has the disc's area.
SQUARED_DISC = math.sqrt(math.pi) / 2
# A card that is held out is between the table and 4 cm above it.
SHOWN_SCALE = (1.0, 1.04)


@dataclass
class FamilyScript(Script):
    """A script whose gestures are as untidy as a family's.

    The bots say where things are meant to go. Each gesture's route says where they really do.
    """

    sources: dict[str, str] = field(default_factory=dict)
    """For pieces that are in a face-down pile: its zone, where the hand that lays one fetches it first."""

    @property
    def manner(self) -> Habits:
        assert self.habits is not None
        return self.habits

    @cached_property
    def plan(self) -> TablePlan:
        return TablePlan(self)

    @cached_property
    def _papers(self) -> Papers:
        return Papers(self.setup, self.edition)

    @cached_property
    def _lying(self) -> dict[str, tuple[Put, Put]]:
        """By piece: where it was meant to go, and where it lies."""
        lying: dict[str, tuple[Put, Put]] = {}
        for piece, put in self.laid_out.items():
            self.laid_out[piece] = put if self.gestures else self._landing(piece, put, lying)
            lying[piece] = put, self.laid_out[piece]
        for gesture in self.gestures:
            for stop in gesture.route:
                for piece in stop.picks:
                    lying.pop(piece, None)
                lying |= {piece: (gesture.puts.get(piece) or put, put) for piece, put in stop.lays.items()}
        return lying

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def carry(
        self,
        seat: int,
        puts: Mapping[str, Put | None],
        *,
        pause_s: float = 0.0,
        pace: float = 1.0,
        neatly: bool = False,
        showing: tuple[Put, float] | None = None,
    ) -> None:
        """With `showing`, the hand first holds that face out at that place for so many seconds."""
        lying, route = self._lying, Route(self, seat, pace)
        laid = {piece: put for piece, put in puts.items() if put is not None}
        slid = {piece for piece, put in laid.items() if piece in lying and lying[piece][0].zone == put.zone}
        visible, face = self.chance(self.manner.shows_carried), ""
        if showing:
            face = showing[0].face
            route.go(showing[0], showing[1], holds=face, scale=self.random.uniform(*SHOWN_SCALE))
        for zone in dict.fromkeys(self.sources.pop(piece) for piece in laid if piece in self.sources):
            self._fetch(route, zone, puts)
            face = self.random.choice((BACK, ""))
        for piece in (piece for piece in puts if piece in lying and piece not in slid):
            was = lying.pop(piece)[1]
            route.go(was, picks=(piece,), holds=face * visible)
            face = was.face
        for piece, put in laid.items():
            before = lying.pop(piece, None)
            landing = self._landing(piece, put, lying, before, route.last_laid, neatly=neatly)
            if before and before[0] != put:
                route.go(before[1], picks=(piece,))
            lying[piece], holds = (put, landing), (face if self.chance(0.5) else "") or put.face
            if pause_s:
                route.hesitate(landing, pause_s, holds * visible)
            route.go(landing, lays={piece: landing}, holds=holds * (visible and not before))
            pause_s, face = 0.0, ""
        route.finish(puts, face * visible)

    def hover(self, seat: int, zone: str, slot: float, seconds: float, *, showing: str = "") -> None:
        """Over a pile that is the source of some pieces, it takes them into the hand."""
        route, fetched = Route(self, seat), [piece for piece, pile in self.sources.items() if pile == zone]
        if fetched:
            self._fetch(route, zone, {})
            self.sources = {piece: pile for piece, pile in self.sources.items() if pile != zone}
        else:
            scale = self.random.uniform(*SHOWN_SCALE) + 0.04
            route.go(Put(showing, zone, slot), seconds, holds=showing, scale=scale)
        self._lying  # noqa: B018  The first pieces must have landed before any gesture is written.
        route.finish({}, BACK * bool(fetched and self.chance(self.manner.shows_carried)) or showing)

    def linger(self, seconds: float) -> None:
        """The hand of the last gesture stays this much longer where it last laid something."""
        gesture = self.gestures[-1]
        *earlier, last, home = gesture.route
        stay = Stop(last.at, last.to_s, last.to_s + seconds, last.mat)
        home = home._replace(from_s=home.from_s + seconds, to_s=home.to_s + seconds)
        self.gestures[-1] = replace(gesture, end_s=home.to_s, route=(*earlier, last, stay, home))
        self.now_s = home.to_s

    def _fetch(self, route: "Route", zone: str, puts: Mapping[str, Put | None]) -> None:
        """Taking a pile's top card shows the next, which never lies just as that one did."""
        tops = [
            (piece, put) for piece, (_, put) in self._lying.items() if put.zone == zone and piece not in puts
        ]
        lays = {piece: self._askew(put, NEAT_MM, NEAT_DEG) for piece, put in tops[-1:]}
        route.go(tops[-1][1] if tops else Put(BACK, zone), lays=lays)

    def _landing(
        self,
        piece: str,
        put: Put,
        lying: Mapping[str, tuple[Put, Put]],
        before: tuple[Put, Put] | None = None,
        beneath: Put | None = None,
        *,
        neatly: bool = False,
    ) -> Put:
        """`before` is how the piece lay in the same zone, and `beneath` what this hand has just laid."""
        habits = self.manner
        if before and before[0] == put:
            return before[1]
        if neatly:
            return self._askew(put, NEAT_MM, NEAT_DEG)
        if beneath and (beneath.zone, beneath.slot) == (put.zone, put.slot):
            squared = beneath._replace(face=put.face, turned_deg=beneath.turned_deg + self._turn(sideways=0))
            return self._askew(squared, habits.off_mm * PACKET, habits.off_deg * PACKET)
        care, tries = BUNCHED if put.slot % 1 else 1.0, []
        for _ in range(1 if self._papers.stacks(put.face) else TRIES):
            turn = 90 * round(before[1].turned_deg / 90) if before else self._turn(habits.sideways)
            turned = put._replace(turned_deg=put.turned_deg + turn)
            tries.append(self._askew(turned, habits.off_mm * care, habits.off_deg * care))
            if self._papers.stacks(put.face) or self._overlap_mm2(tries[-1], lying) <= OVERLAP_MM2:
                return tries[-1]
        return min(tries, key=lambda landing: self._overlap_mm2(landing, lying))

    def _turn(self, sideways: float) -> float:
        return (
            self.random.choice((90, -90))
            if self.chance(sideways)
            else 180 * self.chance(self.manner.upside_down)
        )

    def _askew(self, put: Put, most_mm: float, most_deg: float) -> Put:
        random = self.random
        off = complex(*put.off_mm) + cmath.rect(
            most_mm * math.sqrt(random.random()), random.uniform(0, math.tau)
        )
        return put._replace(off_mm=spot(off), turned_deg=put.turned_deg + random.uniform(-most_deg, most_deg))

    def _overlap_mm2(self, put: Put, lying: Mapping[str, tuple[Put, Put]]) -> float:
        def box(of: Put) -> cv2.typing.RotatedRect:
            paper = self._papers.lay(Lying(of.face, Placement(0, 0)))
            width, height = (half * (SQUARED_DISC if paper.disc else 1) for half in paper.half_mm)
            return spot(self.plan.on_mat(of)[1]), (2 * width, 2 * height), of.turned_deg

        own = box(put)
        others = (other for _, other in lying.values() if other.zone == put.zone and other.slot != put.slot)
        shared = (cv2.rotatedRectangleIntersection(own, box(other))[1] for other in others)
        return max((cv2.contourArea(corners) for corners in shared if corners is not None), default=0.0)


class Route:
    """One reach in the making: from the player's place beside the table, from stop to stop, and back."""

    def __init__(self, script: FamilyScript, seat: int, pace: float = 1.0, *, idle_arm: bool = False) -> None:
        self._script, self._seat = script, seat
        body = script.bodies[seat]
        self.left = body.left != idle_arm
        self._pace = pace * script.manner.pace * script.random.uniform(0.8, 1.25)
        home = complex(*body.hand) + to_the_side(body, left=self.left)
        self.stops = [Stop(spot(home), script.now_s, script.now_s)]
        self.last_laid: Put | None = None
        self._zone = ""

    def go(
        self,
        to: Put,
        seconds: float | None = None,
        *,
        picks: tuple[str, ...] = (),
        lays: Mapping[str, Put] | None = None,
        holds: str = "",
        scale: float = 1.0,
    ) -> None:
        """Stay for `seconds`, or else for as long as a grip takes."""
        (mat, place), last, lays = self._script.plan.on_table(to), self.stops[-1], dict(lays or {})
        self.last_laid = to if lays else None
        alike = (picks and last.picks) or (lays and last.lays)
        if alike and abs(place - complex(*last.at)) < ONE_GRIP_MM:
            self.stops[-1] = last._replace(picks=(*last.picks, *picks), lays={**last.lays, **lays})
            return
        if seconds is None:
            passing = alike and to.zone == self._zone
            seconds = (IN_PASSING_S if passing else self._script.random.uniform(*GRIP_S)) / self._pace
        self._zone = to.zone
        self.stay(place, seconds, mat, holds)
        self.stops[-1] = self.stops[-1]._replace(picks=picks, lays=lays, scale=scale)

    def hesitate(self, towards: Put, seconds: float, holds: str) -> None:
        goal, share = self._script.plan.on_table(towards)[1], self._script.random.uniform(0.4, 0.95)
        self.stay(complex(*self.stops[-1].at) * (1 - share) + goal * share, seconds, "", holds)
        self.stops[-1] = self.stops[-1]._replace(scale=self._script.random.uniform(1.02, 1.1))

    def stay(self, place: complex, seconds: float, mat: str = "", holds: str = "") -> None:
        last = self.stops[-1]
        from_s = last.to_s + (START_S + ROOT_MM_S * math.sqrt(abs(place - complex(*last.at)))) / self._pace
        self.stops.append(Stop(spot(place), from_s, from_s + seconds, mat, holds=holds))

    def finish(self, puts: Mapping[str, Put | None], holds: str = "") -> None:
        """Go back, and write the gesture into the script."""
        self.stay(complex(*self.stops[0].at), 0.0, holds=holds)
        script, end_s = self._script, self.stops[-1].to_s
        script.gestures.append(
            Gesture(self._seat, script.now_s, end_s, dict(puts), route=tuple(self.stops), left=self.left)
        )
        script.now_s = end_s
