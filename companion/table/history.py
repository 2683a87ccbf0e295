"""Turns the table's evidence into clues. It knows no game and no story.

A clue that turns up late is sorted in where it belongs, and the clues of a piece that is put back where it
lay are taken out again.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from companion.table.clues import CARRIED_NS, PAUSE_NS, Clue, Clues, Kind
from companion.table.evidence import MS, SECOND, TIME_LAPSE_NS, Evidence, Placed, Presence, ZoneEvidence
from companion.table.hands import Reach
from companion.table.pieces import BACK
from companion.table.record import FETCHED_NS, Loss, Record, Stay
from companion.table.round_trips import round_trip

__all__ = ["Clue", "History", "Kind"]

# A passing arm hides a piece for less than this.
HIDDEN_NS = 1500 * MS
# A card that kept still for this long, with an arm beside it all the time, may have been lying there.
HELD_NS = 3500 * MS
# A move that is taken back is undone within this time.
TAKEN_BACK_NS = 30 * SECOND
# A piece that is only picked up and put down again is back within this time.
FIDGET_NS = 3 * SECOND
# What has changed where the camera was blind shows within this time of its seeing again.
CATCH_UP_NS = 2 * SECOND
# Hands cannot change more zones than this from one frame to the next. If more did, frames are missing.
MOST_ZONES = 4


class History(Record):
    def __init__(self, wanted: Callable[[Kind, str], bool]) -> None:
        """`wanted` says which kinds of clue matter in which zone."""
        super().__init__()
        self.takes_back = True
        """Whether a piece that comes back to its place undoes its move. Not so when people tidy up."""
        self.longest_absence_ns = TAKEN_BACK_NS
        """A piece that comes back after longer than this is laid anew, as a card from a hand or a shuffled
        deck may be. A long pause counts as a short one."""
        self.one_way: tuple[str, ...] = ()
        """Zones that nothing is put back into: a card that comes again has come round, and is laid anew."""
        self._wanted = wanted
        self._nudged_ns: dict[str, int] = {}
        self._fewer_ns: dict[str, int] = {}
        self._shown: dict[str, str] = {}
        self._first_ns = self._before_ns = 0
        self._paused = True

    # Time passes.

    def follow(self, evidence: Evidence) -> None:
        old, self.evidence = self.evidence, evidence
        self._before_ns = old.at_ns if old.zones else evidence.at_ns
        self._first_ns = self._first_ns if old.zones else evidence.at_ns
        self._hands.follow(evidence)
        if evidence.zones is not old.zones:
            changed = [zone for name, zone in evidence.zones.items() if zone is not old.zones.get(name)]
            for zone in changed:
                self._see_who_left(zone, old.zones.get(zone.name))
            for zone in changed:
                self._see_who_lies(zone)
                self._feel_nudges(zone)
                self._count_backs(zone)
        for stay in self._stays.values() if evidence.blind != old.blind else ():
            if stay.zone in evidence.blind and stay.placed.presence is Presence.HIDDEN:
                self.clues.take_out(stay.hidden)
                stay.hidden = None
        for name in list(self._fewer_ns):
            self._count_backs(evidence.zones[name])
        if evidence.glimpses is not old.glimpses:
            self._see_hands()
        self.tick(evidence.at_ns)

    def tick(self, now_ns: int) -> None:
        passed_ns, self._now_ns = max(now_ns - self._now_ns, 0), max(now_ns, self._now_ns)
        if self.evidence.blind:
            self.blind_ns = self._now_ns
        if self.evidence.sees_nothing:
            self.changed_ns += passed_ns
        for piece, stay in self._stays.items():
            if not stay.lost or stay.hidden or now_ns - stay.lost.from_ns < HIDDEN_NS:
                continue
            if stay.announced and self._wanted("hidden", stay.zone) and stay.zone not in self.evidence.blind:
                from_ns, seats = self._hider(stay.placed, stay.lost)
                stay.hidden = Clue("hidden", piece, stay.zone, from_ns, now_ns, seats)
                self._add(stay.hidden)
        if now_ns - self.changed_ns >= PAUSE_NS:
            self.pause(now_ns)

    def pause(self, now_ns: int) -> None:
        if not self._paused:
            self._add(Clue("pause", "", "", now_ns + 1, now_ns + 1))
            self._paused = True

    def look_back(self, since_ns: int) -> None:
        """What has just happened bears on the moves since then."""
        if self.shows_arms:
            self._reconsider_since(since_ns)

    def start_again(self, believed: Mapping[str, str]) -> None:
        """Replace all clues by how the table differs from these places of pieces."""
        self.clues, self.forgotten_ns = Clues(), self.evidence.at_ns
        for clue in self.differences(believed):
            self._add(clue)

    def forget(self, count: int) -> None:
        """The first clues are settled, and hindsight no longer changes them."""
        self.forgotten_ns = max((clue.earliest_ns for clue in self.clues[:count]), default=self.forgotten_ns)
        del self.clues[:count]
        self.clues.unchanged -= count

    # Pieces that lie face up.

    def _see_who_left(self, zone: ZoneEvidence, before: ZoneEvidence | None) -> None:
        now = {placed.face.piece: placed.since_ns for placed in zone.pieces}
        for placed in before.pieces if before else ():
            piece = placed.face.piece
            if piece != BACK and now.get(piece) != placed.since_ns and (stay := self._stays.pop(piece, None)):
                self._leave(piece, stay)

    def _leave(self, piece: str, stay: Stay) -> None:
        now_ns, lost = self.evidence.at_ns, stay.lost
        self._read_until_ns[piece, stay.zone] = lost.from_ns if lost else now_ns
        if not stay.announced and (lost.from_ns if lost else now_ns) - stay.placed.since_ns > HELD_NS:
            self._arrive(stay, sure=False)
        sure = piece not in self.evidence.faded
        lost_lately = lost is not None and lost.from_ns >= min(self._before_ns, now_ns - CARRIED_NS)
        # Where a card lay under its neighbour, a pale place says nothing new.
        long_covered = stay.hidden is not None and stay.hidden.kind == "covered" and not lost_lately
        if lost and stay.hidden and sure:
            self.look_back(max(lost.from_ns, now_ns - CARRIED_NS))
        if not stay.announced or (long_covered and not sure):
            return
        first = last = self._reach(stay.placed, now_ns)
        # A card that lay under others was taken by the last hand, and not by the one that covered it.
        if lost and lost_lately and stay.placed.presence is not Presence.COVERED:
            first = self._hider(stay.placed, lost)
            self.clues.take_out(stay.hidden)
        seats = first.seats | last.seats
        self._add(Clue("left", piece, stay.zone, first.from_ns, now_ns, seats, sure, stay.placed.slot))

    def _hider(self, placed: Placed, lost: Loss) -> Reach:
        """It is worked out late, since most tags that an arm hides simply show again."""
        if lost.missed_ns - lost.from_ns >= TIME_LAPSE_NS:
            return Reach(lost.from_ns, frozenset())
        return self._hands.last_reach(placed.at_px, lost.missed_ns)._replace(from_ns=lost.from_ns)

    def _see_who_lies(self, zone: ZoneEvidence) -> None:
        for placed in (placed for placed in zone.pieces if placed.face.piece != BACK):
            piece = placed.face.piece
            if piece not in self._stays:
                self._stays[piece] = Stay(
                    zone.name, placed, self._reach(placed, placed.since_ns), placed.since_ns
                )
            stay = self._stays[piece]
            stay.held_ns = self._before_ns if stay.placed.held else stay.held_ns
            turned_over, stay.placed = stay.placed.face != placed.face, placed
            if placed.presence is not Presence.THERE:
                self._lose_sight_of(stay)
            elif stay.lost is not None:
                self._see_again(stay, stay.lost.from_ns)
            covered = placed.presence is Presence.COVERED
            if stay.unsure and not (placed.held or stay.lost):
                self._see_for_sure(stay, stay.unsure)
            if (turned_over or not stay.announced) and (covered or not (placed.held or stay.lost)):
                self._arrive(stay, sure=not covered)

    def _lose_sight_of(self, stay: Stay) -> None:
        placed, now_ns = stay.placed, self.evidence.at_ns
        stay.lost = stay.lost or Loss(self._before_ns, now_ns)
        newly_covered = placed.presence is Presence.COVERED and stay.announced and not stay.hidden
        if newly_covered and self._wanted("covered", stay.zone):
            stay.hidden = Clue("covered", placed.face.piece, stay.zone, stay.lost.from_ns, now_ns)
            self._add(stay.hidden)

    def _see_again(self, stay: Stay, lost_ns: int) -> None:
        """It has outlasted whatever happened while it was hidden, so that has to be explained anew."""
        self.clues.take_out(stay.hidden)
        stay.lost = stay.hidden = None
        self._reconsider_since(lost_ns)

    def _reconsider_since(self, at_ns: int) -> None:
        meanwhile = (c for c in self.clues if c.kind in ("came", "left") and c.latest_ns >= at_ns)
        if first := next(meanwhile, None):
            self.clues.reconsider_from(first)

    def _see_for_sure(self, stay: Stay, came: Clue) -> None:
        stay.unsure = None
        if self.shows_arms and came in self.clues and self.evidence.at_ns - came.latest_ns < CARRIED_NS:
            self.clues.take_out(came)
            self.clues.sort_in(replace(came, sure=True, slot=stay.placed.slot))

    def _arrive(self, stay: Stay, *, sure: bool) -> None:
        placed, piece, reach = stay.placed, stay.placed.face.piece, stay.reach
        stay.announced = True
        came = Clue("came", piece, stay.zone, reach.from_ns, placed.since_ns, reach.seats, sure, placed.slot)
        hidden = self.clues.about(piece, "hidden", "covered")
        longest_ns = self.longest_absence_ns if self.takes_back else FIDGET_NS
        trip = round_trip(self.clues, came, -math.inf if came.zone in self.one_way else longest_ns)
        if trip is None:
            self.clues.take_out(*(clue for clue in hidden if clue.zone == stay.zone))
            self._add(came)
            stay.unsure = None if sure else came
            return
        self.look_back(trip.undone[0].earliest_ns - FETCHED_NS)
        self.clues.take_out(*trip.undone, *hidden)
        self.changed_ns = self.evidence.at_ns
        if trip.laid_anew:
            self._add(trip.laid_anew)
        else:
            stay.since_ns = 0

    # Face-down cards, and cards in hands.

    def _feel_nudges(self, zone: ZoneEvidence) -> None:
        for placed in (placed for placed in zone.pieces if placed.face.id == BACK):
            if placed.presence is Presence.THERE and placed.nudged_ns > self._nudged_ns.get(zone.name, 0):
                self._nudged_ns[zone.name] = placed.nudged_ns
                self.nudges[zone.name] += 1
                reach = self._reach(placed, placed.nudged_ns)
                since_ns, sure = reach.from_ns, placed.shifted or not placed.bare
                self._add(Clue("nudged", BACK, zone.name, since_ns, placed.nudged_ns, reach.seats, sure))

    def _count_backs(self, zone: ZoneEvidence) -> None:
        now_ns, known = self.evidence.at_ns, self.backs.get(zone.name, 0)
        backs = [placed for placed in zone.pieces if placed.face.id == BACK]
        showing = [placed for placed in backs if placed.presence is Presence.THERE and not placed.held]
        unseen = [placed for placed in backs if placed.held or placed.presence is Presence.HIDDEN]
        fewer = len(showing) + len(unseen) < known
        if not fewer:
            self._fewer_ns.pop(zone.name, None)
        elif showing and self._photo_ns(now_ns) == now_ns:
            # A tag that its neighbour overlaps is read only now and then.
            fewer = now_ns - self._fewer_ns.setdefault(zone.name, now_ns) >= FIDGET_NS
        if zone.settled and (len(showing) > known or fewer):
            self._fewer_ns.pop(zone.name, None)
            self.backs[zone.name] = len(showing)
            self.backs_log.setdefault(zone.name, []).append((now_ns, len(showing)))
            since_ns = min(max(zone.changed_ns, now_ns - FIDGET_NS), self._photo_ns(now_ns))
            self._add(Clue("backs", BACK, zone.name, since_ns, now_ns, count=len(showing)))

    def _see_hands(self) -> None:
        now_ns, before = self.evidence.at_ns, self._shown
        self._shown = {
            piece: glimpse.zone
            for piece, glimpse in self.evidence.glimpses.items()
            if glimpse.zone and self.zone_of(piece) is None
        }
        for piece, zone in sorted(self._shown.items() - before.items()):
            if self._wanted("shown", zone):
                reach = self._hands.last_reach(self.evidence.glimpses[piece].at_px, now_ns)
                self._add(Clue("shown", piece, zone, now_ns, now_ns, reach.seats))

    # For all of them.

    def _reach(self, placed: Placed, at_ns: int) -> Reach:
        if self._photo_ns(at_ns) < at_ns:
            return Reach(self._photo_ns(at_ns), frozenset())
        return self._hands.last_reach(placed.at_px, at_ns)

    def _photo_ns(self, at_ns: int) -> int:
        """In a series of photos, whatever is new may have happened at any time since the one before."""
        is_photo = at_ns == self.evidence.at_ns and at_ns - self._before_ns >= TIME_LAPSE_NS
        return self._before_ns + 1 if is_photo else at_ns

    def _add(self, clue: Clue) -> None:
        self.shows_arms |= bool(clue.seats)
        if clue.kind in ("came", "left", "backs"):
            self.changed_ns, self._paused = self.evidence.at_ns, False
            zones = {other.zone for other in self.clues if other.latest_ns >= clue.latest_ns}
            self.after_a_gap = self._photo_ns(self.changed_ns) < self.changed_ns or len(zones) > MOST_ZONES
            self.has_gaps |= self.after_a_gap and self.changed_ns - self._first_ns > CATCH_UP_NS
            self.changed_unseen = self.changed_ns - self.blind_ns < CATCH_UP_NS
        if self._wanted(clue.kind, clue.zone):
            self.clues.sort_in(clue)
