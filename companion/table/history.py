"""What has happened on the table, as a list of clues in order of time. It knows no game and no story.

Hindsight changes the list. A clue that turns up late is sorted in where it belongs, and the clues of a
piece that is put back where it lay are taken out again.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from companion.table.evidence import MS, SECOND, Evidence, Placed, Presence, ZoneEvidence
from companion.table.hands import Hands, Reach
from companion.table.pieces import BACK
from companion.table.table import TIME_LAPSE_NS

__all__ = ["Clue", "History", "Kind"]

# A passing arm hides a piece for less than this.
HIDDEN_NS = 1500 * MS
# After this long with no clue, nobody is in the middle of a move.
PAUSE_NS = 8 * SECOND
# A piece that is away for longer than this, between two zones, has been somewhere else meanwhile.
CARRIED_NS = 8 * SECOND
# A card that kept still for this long, with an arm beside it all the time, may have been lying there.
HELD_NS = 3500 * MS
# A piece that is only picked up and put down again is back within this time.
FIDGET_NS = 3 * SECOND
# A hand gets from a pile to any place on the table within this time.
FETCHED_NS = 2 * SECOND
# A pile that has not lately shifted this often does not show when it is taken from.
FEWEST_TAKINGS = 3
SAME_SLOT = 0.02

Kind = Literal["came", "left", "hidden", "covered", "backs", "nudged", "shown", "pause"]


@dataclass(frozen=True, eq=False, slots=True)
class Clue:
    """A piece `came` to rest in a zone, `left` it, has been `hidden` there for a while, or was `covered`
    by another. The number of `backs` in a zone changed, or one was `nudged`. A card was `shown` in a hand.
    There was a `pause`."""

    kind: Kind
    piece: str
    zone: str
    earliest_ns: int
    latest_ns: int
    seats: frozenset[int] = frozenset()
    """Whose hand may have done it. Empty if no arm was seen."""
    sure: bool = True
    """False for a card that came in a hand and was covered before the hand left, and for one that has left
    only by the look of blank paper."""
    slot: float = 0.0
    count: int = 0

    def precedes(self, other: "Clue") -> bool:
        return self.latest_ns < other.earliest_ns

    def overlaps(self, other: "Clue") -> bool:
        return not (self.precedes(other) or other.precedes(self))


@dataclass(slots=True)
class _Stay:
    zone: str
    placed: Placed
    reach: Reach
    since_ns: int
    """0 if it was put back."""
    announced: bool = False
    lost: Reach | None = None
    """The hand that hid it, for as long as its tag is not read."""
    hidden: Clue | None = None


class History:
    def __init__(self, wanted: Callable[[Kind, str], bool]) -> None:
        """`wanted` says which kinds of clue matter in which zone."""
        self.evidence = Evidence()
        self.clues: list[Clue] = []
        self.unchanged = 0
        """How many of the first clues are as they were. Whoever reads the clues sets it again."""
        self.backs: dict[str, int] = {}
        """How many face-down cards show in each zone."""
        self.backs_log: dict[str, list[tuple[int, int]]] = {}
        """For each zone, when that number changed, and to what."""
        self.nudges: Counter[str] = Counter()
        """How often the top card of each face-down pile has shifted."""
        self.changed_ns = 0
        self.takes_back = True
        """Whether a piece that comes back to its place undoes its move. Not so when people tidy up."""
        self.longest_absence_ns = math.inf
        """A piece that comes back after longer than this is laid anew, as a card from a hand may be."""
        self.one_way: tuple[str, ...] = ()
        """Zones that nothing is put back into: a card that comes again has come round, and is laid anew."""
        self.forgotten_ns = 0
        """The clues go back to this time."""
        self._wanted = wanted
        self._hands = Hands()
        self._stays: dict[str, _Stay] = {}
        self._nudged_ns: dict[str, int] = {}
        self._fewer_ns: dict[str, int] = {}
        self._shown: dict[str, str] = {}
        self._awaited: dict[str, Clue] = {}
        self._before_ns = 0
        self._paused = True

    def follow(self, evidence: Evidence) -> None:
        old, self.evidence = self.evidence, evidence
        self._before_ns = old.at_ns if old.zones else evidence.at_ns
        self._hands.follow(evidence)
        if evidence.zones is not old.zones:
            changed = [zone for name, zone in evidence.zones.items() if zone is not old.zones.get(name)]
            for zone in changed:
                self._see_who_left(zone, old.zones.get(zone.name))
            for zone in changed:
                self._see_who_lies(zone)
                self._count_backs(zone)
        for name in list(self._fewer_ns):
            self._count_backs(evidence.zones[name])
        if evidence.glimpses is not old.glimpses:
            self._see_hands()
        self.tick(evidence.at_ns)

    def tick(self, now_ns: int) -> None:
        for piece, stay in self._stays.items():
            if stay.lost and not stay.hidden and now_ns - stay.lost.from_ns >= HIDDEN_NS and stay.announced:
                if not self._wanted("hidden", stay.zone):
                    continue
                stay.hidden = Clue("hidden", piece, stay.zone, stay.lost.from_ns, now_ns, stay.lost.seats)
                self._add(stay.hidden)
        if now_ns - self.changed_ns >= PAUSE_NS:
            self.pause(now_ns)

    def pause(self, now_ns: int) -> None:
        if not self._paused:
            self._add(Clue("pause", "", "", now_ns + 1, now_ns + 1))
            self._paused = True

    def lying(self, zone: str) -> list[Placed]:
        """The faces in a zone that have been laid down, in slot order. None of them is in a hand."""
        pieces = self.evidence.zones[zone].pieces if zone in self.evidence.zones else ()
        return [placed for placed in pieces if self.zone_of(placed.face.piece) == zone]

    def came_ns(self, zone: str) -> dict[str, int]:
        """When each piece came to the zone at the earliest, as far back as the clues go."""
        return {
            clue.piece: clue.earliest_ns for clue in self.clues if clue.zone == zone and clue.kind == "came"
        }

    def came_by(self, pile: str, clue: Clue) -> bool | None:
        """Whether the hand behind a clue had just been at a face-down pile. None if there is no telling."""
        takings = [other for other in self.clues if other.zone == pile and not other.count]
        if len(takings) < FEWEST_TAKINGS:
            return None
        taken = any(
            clue.earliest_ns - FETCHED_NS < other.latest_ns
            and other.earliest_ns <= clue.latest_ns + FETCHED_NS // 3
            and (not (other.seats and clue.seats) or other.seats & clue.seats)
            for other in takings
        )
        return taken or (False if clue.earliest_ns < clue.latest_ns or clue.seats else None)

    def zone_of(self, piece: str) -> str | None:
        stay = self._stays.get(piece)
        return stay.zone if stay and stay.announced and not stay.placed.held else None

    def shows(self, piece: str, zone: str) -> bool:
        """Whether the piece is read in that zone right now."""
        stay = self._stays.get(piece)
        return stay is not None and stay.zone == zone and stay.lost is None

    def outlasts(self, piece: str, zone: str, clue: Clue) -> bool:
        """Whether the piece was still read in that zone after the clue.

        If it is hidden, and shows again later, then the clues from this one on count as changed.
        """
        stay = self._stays.get(piece)
        if stay is not None and stay.zone == zone:
            if stay.lost is None or (stay.since_ns < clue.latest_ns < stay.lost.from_ns):
                return stay.since_ns <= clue.latest_ns
            if piece not in self._awaited or clue.earliest_ns < self._awaited[piece].earliest_ns:
                self._awaited[piece] = clue
            return False
        leaving = (other for other in self.clues if other.piece == piece and other.zone == zone)
        return any(other.kind == "left" and other.sure and clue.precedes(other) for other in leaving)

    def start_again(self, believed: Mapping[str, str]) -> None:
        """Replace all clues by how the table differs from these places of pieces."""
        self.clues, self.unchanged, self.forgotten_ns = [], 0, self.evidence.at_ns
        for clue in self.differences(believed):
            self._add(clue)

    def differences(self, believed: Mapping[str, str]) -> Iterator[Clue]:
        now_ns, zones = self.evidence.at_ns, self.evidence.zones
        for piece, zone in believed.items():
            stay = self._stays.get(piece)
            if (stay is None or stay.zone != zone) and zone in zones and zones[zone].located:
                yield Clue("left", piece, zone, 0, now_ns, sure=stay is not None or zones[zone].clear)
        for zone, count in self.backs.items():
            yield Clue("backs", BACK, zone, 0, now_ns, count=count)
        for zone in zones:
            for placed in self.lying(zone):
                if believed.get(placed.face.piece) != zone and placed.presence is not Presence.COVERED:
                    yield Clue("came", placed.face.piece, zone, 0, now_ns, slot=placed.slot)

    def forget(self, count: int) -> None:
        """The first clues are settled, and hindsight no longer changes them."""
        self.forgotten_ns = max((clue.earliest_ns for clue in self.clues[:count]), default=self.forgotten_ns)
        del self.clues[:count]
        self.unchanged -= count

    def _see_who_left(self, zone: ZoneEvidence, before: ZoneEvidence | None) -> None:
        now = {placed.face.piece: placed.since_ns for placed in zone.pieces}
        for placed in before.pieces if before else ():
            piece = placed.face.piece
            if piece != BACK and now.get(piece) != placed.since_ns and (stay := self._stays.pop(piece, None)):
                self._leave(piece, stay)

    def _leave(self, piece: str, stay: _Stay) -> None:
        now_ns = self.evidence.at_ns
        self._awaited.pop(piece, None)
        if (
            not stay.announced
            and (stay.lost.from_ns if stay.lost else now_ns) - stay.placed.since_ns > HELD_NS
        ):
            stay.announced = True
            self._arrive(stay, sure=False)
        sure = piece not in self.evidence.faded
        # Where a card lay under its neighbour, a pale place says nothing new.
        if stay.announced and (
            sure
            or not (
                stay.hidden and stay.hidden.kind == "covered" and stay.lost and not self._is_recent(stay.lost)
            )
        ):
            first = last = self._reach(stay.placed, now_ns)
            # A card that lay under others was taken by the last hand, and not by the one that covered it.
            if stay.lost and stay.placed.presence is not Presence.COVERED and self._is_recent(stay.lost):
                first = stay.lost
                self._remove(stay.hidden)
            seats = first.seats | last.seats
            self._add(Clue("left", piece, stay.zone, first.from_ns, now_ns, seats, sure, stay.placed.slot))

    def _is_recent(self, reach: Reach) -> bool:
        return reach.from_ns >= min(self._before_ns, self.evidence.at_ns - CARRIED_NS)

    def _see_who_lies(self, zone: ZoneEvidence) -> None:
        for placed in zone.pieces:
            piece = placed.face.piece
            if piece == BACK:
                continue
            if (stay := self._stays.get(piece)) is None:
                stay = self._stays[piece] = _Stay(
                    zone.name, placed, self._reach(placed, placed.since_ns), placed.since_ns
                )
            turned_over, stay.placed = stay.placed.face != placed.face, placed
            if placed.presence is not Presence.THERE:
                stay.lost = stay.lost or self._reach(placed, self.evidence.at_ns)._replace(
                    from_ns=self._before_ns
                )
            elif stay.lost is not None:
                self._remove(stay.hidden)
                stay.lost = stay.hidden = None
                if (clue := self._awaited.pop(piece, None)) in self.clues:
                    self.unchanged = min(self.unchanged, self.clues.index(clue))
            covered = placed.presence is Presence.COVERED
            if (
                covered
                and stay.announced
                and stay.lost
                and not stay.hidden
                and self._wanted("covered", zone.name)
            ):
                stay.hidden = Clue("covered", piece, zone.name, stay.lost.from_ns, self.evidence.at_ns)
                self._add(stay.hidden)
            if (turned_over or not stay.announced) and (covered or not (placed.held or stay.lost)):
                stay.announced = True
                self._arrive(stay, sure=not covered)

    def _arrive(self, stay: _Stay, *, sure: bool) -> None:
        placed, piece = stay.placed, stay.placed.face.piece
        came = Clue(
            "came", piece, stay.zone, stay.reach.from_ns, placed.since_ns, stay.reach.seats, sure, placed.slot
        )
        own = [clue for clue in self.clues if clue.piece == piece and clue.kind in ("came", "left")]
        start = self._start_of_round_trip(own, came)
        hidden = [clue for clue in self.clues if clue.piece == piece and clue.kind in ("hidden", "covered")]
        if start is None:
            for clue in hidden:
                self._remove(clue if clue.zone == stay.zone else None)
            self._add(came)
            return
        for clue in (*own[start:], *hidden):
            self._remove(clue)
        self.changed_ns, first, left = self.evidence.at_ns, own[start - 1], own[start]
        if not start or _lies_as_before(left, came) or not _was_brief(first, left):
            stay.since_ns = 0
            return
        # It was only tried there. Unless it was away for long, either time may be the one that counts.
        self._remove(first)
        soon = came.earliest_ns - own[-1].latest_ns < CARRIED_NS
        self._add(
            replace(came, earliest_ns=first.earliest_ns, seats=first.seats | came.seats) if soon else came
        )

    def _start_of_round_trip(self, own: Sequence[Clue], came: Clue) -> int | None:
        """Which of a piece's clues says that it left the zone to which it has now been put back, if any."""
        start = max((i for i, c in enumerate(own) if (c.kind, c.zone) == ("left", came.zone)), default=None)
        if start is None or (start == len(own) - 1 and _lies_as_before(own[start], came)):
            return start
        longest_ns = self.longest_absence_ns if self.takes_back else FIDGET_NS
        if came.zone in self.one_way or came.earliest_ns - own[start].latest_ns > longest_ns:
            return None
        hops = [b.earliest_ns - a.latest_ns for a, b in pairwise((*own[start:], came)) if a.kind == "left"]
        return start if len(hops) == 1 or (len(hops) == 2 and max(hops) < CARRIED_NS) else None

    def _count_backs(self, zone: ZoneEvidence) -> None:
        now_ns = self.evidence.at_ns
        backs = [placed for placed in zone.pieces if placed.face.id == BACK]
        showing = [placed for placed in backs if placed.presence is Presence.THERE and not placed.held]
        for placed in backs:
            if placed.presence is Presence.THERE and placed.nudged_ns > self._nudged_ns.get(zone.name, 0):
                self._nudged_ns[zone.name] = placed.nudged_ns
                self.nudges[zone.name] += 1
                reach = self._reach(placed, placed.nudged_ns)
                self._add(Clue("nudged", BACK, zone.name, reach.from_ns, placed.nudged_ns, reach.seats))
        known = self.backs.get(zone.name, 0)
        fewer = (
            len(showing) + sum(placed.held or placed.presence is Presence.HIDDEN for placed in backs) < known
        )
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
            self._add(Clue("shown", piece, zone, now_ns, now_ns))

    def _reach(self, placed: Placed, at_ns: int) -> Reach:
        if self._photo_ns(at_ns) < at_ns:
            return Reach(self._photo_ns(at_ns), frozenset())
        return self._hands.last_reach(placed.at_px, at_ns)

    def _photo_ns(self, at_ns: int) -> int:
        """In a series of photos, whatever is new may have happened at any time since the one before."""
        is_photo = at_ns == self.evidence.at_ns and at_ns - self._before_ns >= TIME_LAPSE_NS
        return self._before_ns + 1 if is_photo else at_ns

    def _add(self, clue: Clue) -> None:
        if clue.kind in ("came", "left", "backs"):
            self.changed_ns, self._paused = self.evidence.at_ns, False
        if self._wanted(clue.kind, clue.zone):
            index = bisect_right(self.clues, clue.earliest_ns, key=lambda other: other.earliest_ns)
            # One piece's clues stay in the order in which they were seen.
            own = (i for i in range(len(self.clues), index, -1) if self.clues[i - 1].piece == clue.piece)
            index = index if clue.piece == BACK else next(own, index)
            self.clues.insert(index, clue)
            self.unchanged = min(self.unchanged, index)

    def _remove(self, clue: Clue | None) -> None:
        if clue in self.clues:
            self.unchanged = min(self.unchanged, self.clues.index(clue))
            self.clues.remove(clue)


def _lies_as_before(left: Clue, came: Clue) -> bool:
    """Then it never went, and only a pale sleeve lay over it."""
    return not left.sure and abs(left.slot - came.slot) < SAME_SLOT


def _was_brief(came: Clue, left: Clue) -> bool:
    """Whether the piece was only tried there, and its own hand took it back."""
    same_hand = bool(came.seats & left.seats)
    return came.kind == "came" and same_hand and left.earliest_ns - came.latest_ns < CARRIED_NS
