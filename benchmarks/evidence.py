"""Counts the table's evidence against what really lay there, with no referee in between.

python -m benchmarks.evidence quanto --pixels 1920x1080 --games 4 --cache games

It takes the flags of benchmarks.games. docs/architecture.md says what is counted.
"""

import math
import time
from collections import Counter, defaultdict
from functools import partial
from typing import NamedTuple

import cv2

from benchmarks.games import arguments, seen_game, setups
from companion.games.shelf import find_game
from companion.kit.catalogue import tag_names
from companion.simulation.camera.cover import distance_mm
from companion.simulation.camera.optics import Lens
from companion.simulation.camera.rooms import optics_of
from companion.simulation.plan import from_mat, spot
from companion.simulation.scene import Lying
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Presence, Sighting
from companion.table.history import History
from companion.table.layout import Placement
from companion.table.pieces import BACK
from companion.table.table import Table

# What has been in plain view for this long should be known.
PATIENCE_S = 1.0
# An arm that is further than this from a piece's middle is not in its way.
ARM_MM = 50.0
# A piece that lies this near to where another lay may have taken its place, or cover it.
SAME_PLACE_MM = 30.0


class Act(NamedTuple):
    at_s: float
    zone: str
    seat: int | None


class Truth:
    """Where each piece lies, whose hand put it there or took it, and what the arms hide."""

    def __init__(self, script, seed, size=None):
        self.stage, self._lens = Stage(script, seed), Lens(optics_of(script, seed, size))
        self._acts = defaultdict(list)
        for piece, put in script.laid_out.items():
            self._acts[piece].append(Act(0.0, put.zone, None))
        stops = ((stop, gesture.seat) for gesture in script.gestures for stop in gesture.route)
        for stop, seat in sorted(stops, key=lambda pair: pair[0].acts_s):
            for piece in (*stop.picks, *stop.lays):
                zone = stop.lays[piece].zone if piece in stop.lays else ""
                self._acts[piece].append(Act(stop.acts_s, zone, seat))
        pieces = find_game(script.setup.game).every_piece
        self._pieces = {face.id: piece.id for piece in pieces for face in piece.faces}
        self._mats = {mat.id: mat for mat in script.layout.mats}
        self.lay = {}
        """Where each piece last lay face up."""

    def go_to(self, seconds):
        self.seconds, self.scene = seconds, self.stage.at(seconds)
        self.up = {self._pieces[each.name]: each for each in self.scene.pieces if each.name in self._pieces}
        self.lay |= self.up
        self._arms = [self._flattened(part) for part in self.scene.capsules()]

    def last_act(self, piece):
        return next(
            (act for act in reversed(self._acts[piece]) if act.at_s <= self.seconds), Act(0, "", None)
        )

    def seats_at(self, piece, since_s):
        lately = (act for act in self._acts[piece] if since_s <= act.at_s <= self.seconds)
        return {act.seat for act in (*lately, self.last_act(piece))}

    def open_zones(self):
        """Those with no arm near any slot."""
        is_open = {}
        for lying in self.scene.mats:
            middle = complex(*self._mats[lying.name].size_mm) / 2
            for zone in self._mats[lying.name].zones:
                spots = (spot(from_mat(lying.at, complex(*slot) - middle)) for slot in zone.slots)
                is_open[zone.name] = is_open.get(zone.name, True) and all(map(self.is_clear_of_arms, spots))
        return [name for name in is_open if is_open[name]]

    def is_clear_of_arms(self, at):
        return all(distance_mm(part, complex(*at[:2])) > ARM_MM for part in self._arms)

    def near(self, at):
        return [each for each in self.scene.pieces if math.dist(each.at[:2], at[:2]) < SAME_PLACE_MM]

    def _flattened(self, part):
        start, end = (
            self._lens.flattened(Lying("", Placement(*at), 1.0, min(height, 250.0)))
            for at, height in zip((part.start, part.end), part.heights_mm, strict=True)
        )
        return part._replace(start=start.at[:2], end=end.at[:2], radius_mm=part.radius_mm * start.scale)


class Audit:
    """Follows one game. `on_fault` is told each fault's kind, its second, and the piece or zone."""

    def __init__(self, script, seed, size=None, on_fault=None):
        game, self._truth, self._on_fault = find_game(script.setup.game), Truth(script, seed, size), on_fault
        names = tag_names(game.id, script.edition)
        self._table = Table(script.layout, game.every_piece, names, script.setup.players)
        self._history = History(lambda kind, _zone: kind in ("came", "left"))
        self._listed, self._since_s, self._counted, self.counts = {}, {}, set(), Counter()

    def see(self, sighting):
        started = time.process_time()
        evidence = self._table.see(sighting)
        self.counts.update(microseconds=round(1e6 * (time.process_time() - started)), frames=1)
        self._truth.go_to(sighting.at_ns / SECOND)
        before = self._listed
        self._listed = {
            placed.face.piece: (name, placed)
            for name, zone in evidence.zones.items()
            for placed in zone.pieces
            if placed.face.id != BACK
        }
        for piece in sorted(before.keys() - self._listed.keys()):
            self._check_gone(piece, *before[piece])
        for piece, (zone, placed) in self._listed.items():
            if not placed.held and (piece not in before or before[piece][1].held):
                self._check_came(piece, zone, placed)
        self._check_delays(evidence)
        self._check_arms(evidence)

    def _note(self, kind, what):
        self.counts[kind] += 1
        if self._on_fault:
            self._on_fault(kind, self._truth.seconds, what)

    def _check_gone(self, piece, zone, placed):
        self.counts["gone"] += 1
        truth, act = self._truth, self._truth.last_act(piece)
        stayed = piece in truth.up and act.zone == zone and act.at_s <= placed.since_ns / SECOND
        # A chip under another counts as gone.
        if stayed and (placed.face.kind == "card" or truth.near(truth.up[piece].at)[-1] is truth.up[piece]):
            self._note("false gone", piece)

    def _check_came(self, piece, zone, placed):
        self.counts["came"] += 1
        if piece not in self._truth.up and placed.presence is Presence.THERE:
            self._note("false came", piece)
        elif piece in self._truth.up and self._truth.last_act(piece).zone != zone:
            self._note("wrong zone", piece)

    def _check_delays(self, evidence):
        truth = self._truth
        late = [("late clear", name) for name in truth.open_zones() if not evidence.zones[name].clear]
        for piece, (_, placed) in self._listed.items():
            if piece in truth.lay and truth.is_clear_of_arms(at := truth.lay[piece].at):
                if piece not in truth.up and not truth.near(at):
                    late.append(("late gone", piece))
                elif piece in truth.up and placed.held:
                    late.append(("late came", piece))
        self._since_s = {fault: self._since_s.get(fault, truth.seconds) for fault in late}
        for fault, since_s in self._since_s.items():
            if truth.seconds - since_s >= PATIENCE_S and (fault, since_s) not in self._counted:
                self._counted.add((fault, since_s))
                self._note(*fault)

    def _check_arms(self, evidence):
        history = self._history
        history.follow(evidence)
        for clue in history.clues:
            if clue.seats and clue not in self._counted:
                self._counted.add(clue)
                self.counts["arms named"] += 1
                if not clue.seats & self._truth.seats_at(clue.piece, clue.earliest_ns / SECOND - 2):
                    self._note("wrong seat", clue.piece)
        history.forget(max(len(history.clues) - 20, 0))


def main():
    parser, total = arguments(), Counter()
    parser.set_defaults(people="family", room="real", games=4)
    args = parser.parse_args()
    if args.people != "family" or (args.room, args.view) == ("plain", "above"):
        parser.error("The truth is known only for families, in a real room or from the side.")
    cv2.setNumThreads(1)
    in_turn = setups(args)
    for seed in range(args.seed, args.seed + args.games):
        game = seen_game(in_turn[seed % len(in_turn)], seed, args)
        audit = Audit(game.script, seed, game.size, partial(print, f"seed {seed}:") if args.verbose else None)
        for event in game.events:
            if isinstance(event, Sighting):
                audit.see(event)
        total += audit.counts
    print(f"Table.see: {total.pop('microseconds') / total['frames'] / 1000:.2f} ms a frame")
    for kind, count in sorted(total.items()):
        print(f"{kind:<12}{count:>8}")


if __name__ == "__main__":
    main()
