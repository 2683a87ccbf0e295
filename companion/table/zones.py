"""One zone over time: when it has settled, and whether all of it can be seen."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from companion.table.evidence import MS, SECOND, Placed, Presence, ZoneEvidence
from companion.table.layout import Spot
from companion.table.looks import Looks, touches
from companion.table.pieces import Shape
from companion.table.places import Outline
from companion.table.poses import Pose
from companion.table.slots import Stretch
from companion.table.surface import MatPicture
from companion.table.tracks import Track
from vision.reading import Box

# Longer than the gap between two cards laid by one hand, and short enough to show a move within 700 ms.
SETTLE_NS = 280 * MS
# Motion that hides no piece and changes none for this long is a shadow or a sleeve nearby.
RESTLESS_NS = 1500 * MS
# Where every slot is in view as well, it is a hand on its way to somewhere else.
IN_VIEW_NS = 450 * MS
# Something on an empty slot that never moves and hides no piece is a shadow's edge or a stain.
SCENERY_NS = 6 * SECOND
# Pieces whose slots differ by less lie on top of each other.
STACKED_SLOTS = 0.35
# An unread card shows at least this many cells at a slot, a strip of 10 mm. Only some of them are counted.
UNREAD_CELLS, UNREAD_STEP = 48, 4


class _Slot(NamedTuple):
    code: Spot
    """Where the code of a piece in it would lie."""
    empty_tags: frozenset[str]
    """The mat's tags that such a piece would cover."""


class ZoneWatch:
    def __init__(self, name: str, stretches: Sequence[Stretch], shapes: Mapping[str, Shape]) -> None:
        self.name = name
        self.stretches = stretches
        self.tracks: list[Track] = []
        """At rest or not yet."""
        self._printed = sum(len(part.mat.printed(part.zone)) for part in stretches)
        self.evidence = ZoneEvidence(name, printed_slots=self._printed)
        self.stale = True
        """Its evidence has to be worked out again."""
        self.bounds: list[Box] = []
        self._found: list[Stretch] = []
        self.changed_ns = 0
        self._stirred_ns = 0
        self._moved_ns = self._moves_since_ns = self._looked_ns = 0
        self._clear_ns = -1
        self._unread: tuple[int, ...] = ()
        shape = shapes.get(stretches[0].zone.kinds[0], Shape(0, 0, 0, 0))
        self._slots = {stretch: _slots_of(stretch, shape) for stretch in stretches}
        self._uncovered: dict[Stretch, tuple[list[Outline], list[_Slot]]] = {}
        self.last_clear: dict[str, MatPicture] = {}
        """How each of its mats looked when the zone was last in full view."""

    def locate(self, poses: Mapping[str, Pose]) -> None:
        self._found = [part for part in self.stretches if part.mat.id in poses]
        self.bounds = [poses[part.mat.id].bounds(part.zone.box) for part in self._found]
        self.stale = True

    def change(self, now_ns: int) -> None:
        self.changed_ns, self._unread = now_ns, ()
        self.stir(now_ns)

    def stir(self, now_ns: int) -> None:
        self._stirred_ns = now_ns
        self.stale = True

    def feel(self, motion: Iterable[Box], now_ns: int) -> bool:
        """Note whether something moves over the zone."""
        for bounds in self.bounds:
            if touches(bounds, motion):
                if now_ns - self._moved_ns > SETTLE_NS:
                    self._moves_since_ns = now_ns
                self._moved_ns, self.stale = now_ns, True
                return True
        return False

    def update(
        self,
        now_ns: int,
        looks: Looks,
        read: Mapping[str, Collection[str]],
        *,
        hurried: bool,
    ) -> bool:
        """Work out the evidence, and say whether it is new. `read` has the ids of each mat's tags in view.

        `hurried` takes a single frame's word.
        """
        hidden = any(track.presence is Presence.HIDDEN for track in self.tracks)
        settled = bool(self.bounds) and (hurried or self._has_settled(now_ns, hidden=hidden))
        resting = settled or (bool(self.bounds) and self._has_rested(now_ns, IN_VIEW_NS))
        clear = resting and not hidden and self._shows_every_slot(now_ns, looks, read, hurried=hurried)
        settled |= clear
        self.stale = bool(self.bounds) and (not clear or any(track.held for track in self.tracks))
        # A sleeve on its way in must not be remembered as the zone's look.
        self.stale |= bool(self.last_clear) and not hurried and now_ns - self._moved_ns < SETTLE_NS
        if not self.stale:
            self._remember(looks)
        evidence = ZoneEvidence(
            self.name,
            self._pieces(),
            bool(self.bounds),
            settled,
            clear,
            self.changed_ns,
            self._printed,
            self._unread if settled else (),
        )
        if evidence == self.evidence:
            return False
        self.evidence = evidence
        return True

    def _has_settled(self, now_ns: int, *, hidden: bool) -> bool:
        if now_ns - self._moved_ns >= SETTLE_NS:
            return self._has_rested(now_ns, SETTLE_NS)
        return not hidden and self._has_rested(now_ns, RESTLESS_NS)

    def _has_rested(self, now_ns: int, span_ns: int) -> bool:
        return now_ns - self._stirred_ns >= span_ns and all(
            track.at_rest and track.bare_since_ns is None for track in self.tracks
        )

    def _shows_every_slot(
        self, now_ns: int, looks: Looks, read: Mapping[str, Collection[str]], *, hurried: bool
    ) -> bool:
        if now_ns - max(self._stirred_ns, self._moved_ns) >= SCENERY_NS:
            return True
        free = [(part.mat.id, self._free_codes(part, read[part.mat.id])) for part in self._found]
        is_passing = self._moved_ns == now_ns and now_ns - self._moves_since_ns < RESTLESS_NS
        # An arm that passes is not worth a look, unless there is news to tell.
        if is_passing and self._clear_ns > self._stirred_ns:
            return self.evidence.clear and not any(looks.moves_over(mat, codes) for mat, codes in free)
        is_stirred = self._looked_ns <= max(self._stirred_ns, self._moved_ns)
        # What hides a slot may slip away unseen, but nothing comes so.
        may_differ = hurried or self._clear_ns < self._looked_ns
        if is_stirred or (may_differ and any(looks.is_overdue(mat, self._looked_ns) for mat, _ in free)):
            self._looked_ns = now_ns
            if not any(codes and looks.at(mat).hides_any(codes) for mat, codes in free):
                self._clear_ns = now_ns
            if self._moved_ns < now_ns and any(codes for _, codes in free):
                self._find_unread(looks)
        return self._clear_ns == self._looked_ns

    def _find_unread(self, looks: Looks) -> None:
        cells: Counter[int] = Counter()
        for part in self._found:
            spots = looks.at(part.mat.id).unread_in(part.zone.box)
            if spots is None:
                return
            cells.update(round(part.slot_at(*spot)) for spot in spots[::UNREAD_STEP])
        self._unread = tuple(sorted(slot for slot in cells if cells[slot] * UNREAD_STEP >= UNREAD_CELLS))

    def _free_codes(self, stretch: Stretch, read: Collection[str]) -> list[Spot]:
        """Where a code would lie, for each slot that neither a piece nor an "empty" tag accounts for."""
        outlines = [track.place.outline for track in self.tracks if track.place.stretch is stretch]
        reach_mm = stretch.mat.reach_mm
        known = self._uncovered.get(stretch)
        if known is None or known[0] != outlines:
            uncovered = [
                slot
                for slot in self._slots[stretch]
                if not any(outline.distance_to(slot.code) < reach_mm for outline in outlines)
            ]
            known = self._uncovered[stretch] = outlines, uncovered
        return [slot.code for slot in known[1] if slot.empty_tags.isdisjoint(read)]

    def _remember(self, looks: Looks) -> None:
        self.last_clear = {part.mat.id: looks.picture(part.mat.id) for part in self._found}
        for track in self.tracks:
            if track.tag is not None:
                track.white, track.own_picture = track.tag.white, self.last_clear[track.place.mat]

    def _pieces(self) -> tuple[Placed, ...]:
        stacks: list[list[Track]] = []
        for track in sorted(self.tracks, key=lambda track: track.place.slot):
            if not track.at_rest:
                continue
            if stacks and track.place.slot - stacks[-1][-1].place.slot < STACKED_SLOTS:
                stacks[-1].append(track)
            else:
                stacks.append([track])
        return tuple(
            Placed(
                track.face,
                track.presence,
                track.place.slot,
                track.since_ns,
                track.tag is None and not track.touched,
                track.held,
                track.at_px,
                track.nudged_ns,
            )
            for stack in stacks
            for track in (sorted(stack, key=_depth) if len(stack) > 1 else stack)
        )


def _slots_of(stretch: Stretch, shape: Shape) -> list[_Slot]:
    slots = []
    for index, (x, y) in enumerate(stretch.zone.slots):
        code = x + shape.code_x_mm, y + shape.code_y_mm
        covered = (
            tag.id
            for tag in stretch.mat.tags
            if tag.empty == (stretch.zone.name, index)
            or (
                tag.empty
                and max(abs(a - b) for a, b in zip(tag.centre, code, strict=True)) < 2 * shape.reach_mm
            )
        )
        slots.append(_Slot(code, frozenset(covered)))
    return slots


def _depth(track: Track) -> tuple[bool, int]:
    return track.presence is not Presence.COVERED, track.laid_ns
