"""Which part of the table cannot be read, and why. Blind is not empty: nothing is concluded there."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from companion.table.evidence import MS, SECOND, TIME_LAPSE_NS, Presence, Sighting
from companion.table.places import Places
from companion.table.tracks import Track
from vision.reading import Box, Point, Reading

# Arms never hide so many tags that less than this share of the whole table's is read.
LEAST_OF_THE_TABLE = 1 / 3
# One may hide any share of a single mat's, so there a flaw of the picture has to speak as well.
LEAST_OF_A_MAT = 1 / 2
# With fewer pixels a module the reader misses about every third tag, and nothing tells which.
LEAST_MODULE_PX = 0.6
# The reader takes a few frames to find every tag again.
RECOVERY_NS = 700 * MS
# Nobody need hear of a shorter spell. With no flaw to blame it is mostly an arm, which may rest for a while.
FLAWED_NS, COVERED_NS = 1500 * MS, 6 * SECOND

COVERED, RESIZED, GLARE = "covered", "resized", "glare"
_OF_THE_WHOLE_PICTURE = ("dark", "blurred", "too-small", "faint")


class _Count(NamedTuple):
    """Tags that should show in a picture, and those that do."""

    printed: int
    printed_read: int
    pieces: int
    pieces_read: int

    def share(self, *, flawed: bool) -> float:
        """Pieces may all have been swept away, and a mat's own tags be covered, so either kind will do.

        In a poor picture the pieces say little, since only those are known that happen to be read.
        """
        of_pieces = self.pieces_read / self.pieces if self.pieces and not flawed else 0.0
        return max(self.printed_read / self.printed if self.printed else 1.0, of_pieces)


class Sight:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._size: tuple[int, int] | None = None
        self._seen: tuple[object, ...] = ()
        self._glare: list[Box] = []
        self._mats: set[str] = set()
        self._zones: set[str] = set()
        self._since_ns: dict[str, int] = {}
        self._last_ns = self._unreadable_ns = self._readable_ns = 0
        self._is_unreadable = self._resized = False
        self.sees_nothing = False
        self.cause = ""
        """A flaw's code, COVERED or RESIZED."""
        self.blind: frozenset[str] = frozenset()
        """The zones that have been unreadable for a while."""

    def follow(self, sighting: Sighting, tracks: Iterable[Track]) -> None:
        """`tracks` are the pieces as they lay before this frame."""
        now_ns, reading = sighting
        self._resized |= self._size not in (None, reading.size)
        if (seen := ([tag.text for tag in reading.tags], reading.flaws)) != self._seen or self._zones:
            self._seen, self._size = seen, reading.size
            self._judge(reading, list(tracks))
        if self._is_unreadable:
            self._unreadable_ns = now_ns
        was_long = self._unreadable_ns - self._readable_ns >= TIME_LAPSE_NS
        is_photo, self._last_ns = now_ns - self._last_ns >= TIME_LAPSE_NS, now_ns
        recovering = was_long and not is_photo and now_ns - self._unreadable_ns < RECOVERY_NS
        self.sees_nothing = self._is_unreadable or recovering
        if not self.sees_nothing:
            self._readable_ns = now_ns
        if self._is_unreadable or not recovering:
            self._since_ns = {zone: self._since_ns.get(zone, now_ns) for zone in self._zones}
            wait_ns = COVERED_NS if self.cause == COVERED and not self.sees_nothing else FLAWED_NS
            self.blind = frozenset(zone for zone, ns in self._since_ns.items() if now_ns - ns >= wait_ns)
        self._resized &= bool(self._zones)

    def hides(self, mat: str, point: Point | None = None) -> bool:
        """Whether the look of a mat, or of a place on it, says nothing about what lies there."""
        return mat in self._mats or (point is not None and _is_in(point, self._glare))

    def _judge(self, reading: Reading, tracks: Sequence[Track]) -> None:
        flaw = flaw_of_the_whole_picture(reading)
        self._glare = [flaw.box for flaw in reading.flaws if flaw.code == GLARE and flaw.box]
        texts = {tag.text for tag in reading.tags}
        faces = {self._places.faces[text].id for text in texts if text in self._places.faces}
        lying = [track for track in tracks if track.presence is not Presence.COVERED]
        counts = self._count(texts, faces, lying)
        total = _Count(*map(sum, zip(_Count(0, 0, 0, 0), *counts.values(), strict=True)))
        tiny = any(one.figures.get("module_px", math.inf) < LEAST_MODULE_PX for one in reading.flaws)
        hopeless = tiny or bool(flaw and not texts)
        self._is_unreadable = hopeless or total.share(flawed=bool(flaw)) < LEAST_OF_THE_TABLE
        self._mats = {
            mat
            for mat, count in counts.items()
            if not count.share(flawed=False) or (flaw and count.share(flawed=False) < LEAST_OF_A_MAT)
        }
        glaring = self._zones_in_glare([track for track in lying if track.face.id not in faces])
        self._zones = {zone.name for mat in self._mats for zone in self._places.mats[mat].zones} | glaring
        if self._is_unreadable:
            self._zones = set(self._places.stretches)
        in_glare = glaring or (self._is_unreadable and self._glare)
        self.cause = flaw or (GLARE if in_glare else RESIZED if self._resized else COVERED)

    def _count(
        self, texts: Collection[str], faces: Collection[str], lying: Sequence[Track]
    ) -> dict[str, _Count]:
        """For each mat that has been found. An "empty" tag counts only when it shows."""
        pieces = [track.place.stretch.mat.id for track in lying]
        read = [mat for mat, track in zip(pieces, lying, strict=True) if track.face.id in faces]
        names = {self._places.mat_tags[text][1] for text in texts if text in self._places.mat_tags}
        counts = {}
        for mat in self._places.poses.of:
            shown = [
                tag.id in names for tag in self._places.mats[mat].tags if tag.id in names or not tag.empty
            ]
            counts[mat] = _Count(len(shown), sum(shown), pieces.count(mat), read.count(mat))
        return counts

    def _zones_in_glare(self, unread: Sequence[Track]) -> set[str]:
        """Those in which it lies on a piece that is not read, or on the zone's middle."""
        if not self._glare:
            return set()
        poses = self._places.poses.of
        spots = [(track.place.zone, track.place.mat, track.place.outline.code) for track in unread]
        spots += [
            (zone.name, mat, zone.slots[len(zone.slots) // 2])
            for mat in poses
            for zone in self._places.mats[mat].zones
        ]
        return {zone for zone, mat, spot in spots if _is_in(poses[mat].to_px(*spot), self._glare)}


def flaw_of_the_whole_picture(reading: Reading) -> str | None:
    return next((flaw.code for flaw in reading.flaws if flaw.code in _OF_THE_WHOLE_PICTURE), None)


def _is_in(point: Point, boxes: Iterable[Box]) -> bool:
    return any(left <= point[0] <= right and top <= point[1] <= bottom for left, top, right, bottom in boxes)
