"""What the camera knows about the table: there, seen to be gone, or cannot see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from companion.table.pieces import Face
from vision.reading import Box, Point, Reading

__all__ = ["MS", "SECOND", "Evidence", "Glimpse", "Placed", "Presence", "Seating", "Sighting", "ZoneEvidence"]

MS = 1_000_000
SECOND = 1_000 * MS
# Frames this far apart are a series of photos, and each has to be taken at its word.
TIME_LAPSE_NS = 900 * MS


class Sighting(NamedTuple):
    at_ns: int
    """When the sensor took the frame, on the monotonic clock."""
    reading: Reading


class Presence(Enum):
    THERE = "there"
    """Its tag was read in the latest frame."""
    HIDDEN = "hidden"
    """Cannot see: it lay here, and a hand, glare or something unknown is in the way."""
    COVERED = "covered"
    """Cannot see: it lay here, and another card now lies over its tag. It may have left meanwhile."""


class Placed(NamedTuple):
    """A piece that came to rest in a zone and has not been seen to leave."""

    face: Face
    presence: Presence
    slot: float
    """Its place along the zone's slots, from 0; fractions lie between slots, and it may overshoot."""
    since_ns: int
    """When it was first seen in this zone with this face up."""
    untouched: bool = False
    """Hidden, but nothing has moved there since it was last read: the reader just missed it."""
    held: bool = False
    """A card that has had an arm beside it ever since it came. It may be in a hand: show it to nobody."""
    at_px: Point = (0.0, 0.0)
    """Where its tag was in the picture when it came to lie here."""
    nudged_ns: int = 0
    """When it last shifted by a hair, as the top of a face-down pile does when cards are added."""
    bare: bool = False
    """A pile of backs with no tag. It counts as nudged by any hand that may have touched it."""
    shifted: bool = False
    """For such a pile: its picture changed with that nudge, so that the hand did not merely pass."""


class Seating(NamedTuple):
    """Where the players sit in the picture."""

    px_per_mm: float = 1.0
    seats_px: tuple[tuple[int, Point], ...] = ()
    """Each seat, and where its owner's body is: behind its mats, and mostly outside the picture."""
    picture_px: tuple[int, int] = (1920, 1080)
    armless: frozenset[int] = frozenset()
    """The computer's seats, for which anybody's arm may act."""


@dataclass(frozen=True)
class ZoneEvidence:
    name: str
    pieces: tuple[Placed, ...] = ()
    """In slot order; in a stack, the bottom one first. Every face-down card is a piece of its own."""
    located: bool = False
    """Its mat has been found. The rest means nothing until then."""
    settled: bool = False
    """Nothing in it has changed or moved for a moment."""
    clear: bool = False
    """Settled, with no hidden piece, and each slot shows a piece or the bare mat: what is not listed is
    not there, unless it lies under a listed card."""
    changed_ns: int = 0
    """When a piece last came, went, turned over or changed places. Hiding is no change."""
    printed_slots: int = 0
    """How many of its slots lie on a mat; 1 for a pile. Past them, no bare mat can show that a piece left."""
    unread: tuple[int, ...] = ()
    """While it is settled: the slots at which something printed shows that is no listed piece and no arm,
    mostly a card whose tag is covered. One card takes up as many slots as it is wide."""

    @property
    def seen(self) -> tuple[Face, ...]:
        return tuple(placed.face for placed in self.pieces if placed.presence is Presence.THERE)

    @property
    def empty(self) -> bool:
        """Seen to hold nothing."""
        return self.clear and not self.pieces


class Glimpse(NamedTuple):
    """A face read in the latest frame, at rest or not. It may be in a hand: never show it to anyone."""

    face: Face
    zone: str | None
    at_rest: bool
    at_px: Point = (0.0, 0.0)


@dataclass(frozen=True)
class Evidence:
    """The table after one frame. A zone's evidence is the same object for as long as it is unchanged."""

    at_ns: int = 0
    zones: Mapping[str, ZoneEvidence] = field(default_factory=dict)
    gone: Mapping[str, str] = field(default_factory=dict)
    """Pieces seen to have left a zone and at rest in none since: piece id to the zone that it left."""
    glimpses: Mapping[str, Glimpse] = field(default_factory=dict)
    """By piece id; backs are left out."""
    revision: int = 0
    """Rises whenever `zones` or `gone` change."""
    busy: bool = False
    """Something moves over a zone, or hides a piece."""
    motion: tuple[Box, ...] = ()
    seating: Seating = field(default_factory=Seating)
    faded: frozenset[str] = frozenset()
    """Those of `gone` whose place shows no known pattern of the mat, but only blank paper or other cards."""
    blind: frozenset[str] = frozenset()
    """The zones that have been unreadable for a while. What they list is how they were last seen."""

    @property
    def sees_nothing(self) -> bool:
        return bool(self.blind) and self.blind >= self.zones.keys()
