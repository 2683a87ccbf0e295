"""A piece that comes back to the zone that it left was put back, and has made no move."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from companion.table.clues import CARRIED_NS, PAUSE_NS, Clue, Clues

SAME_SLOT = 0.02


class RoundTrip(NamedTuple):
    undone: Sequence[Clue]
    laid_anew: Clue | None = None
    """If it had only been tried in that zone: the clue that takes the place of its first coming."""


def round_trip(clues: Clues, came: Clue, longest_ns: float) -> RoundTrip | None:
    """None if the piece is new to the zone, or has been away for longer than that."""
    own = clues.about(came.piece, "came", "left")
    start = max((i for i, c in enumerate(own) if (c.kind, c.zone) == ("left", came.zone)), default=None)
    if start is None:
        return None
    first, trip = own[start - 1], own[start:]
    left = trip[0]
    # Then it never went, and only a pale sleeve lay over it.
    lies_as_before = not left.sure and abs(left.slot - came.slot) < SAME_SLOT
    if not ((lies_as_before and len(trip) == 1) or _is_short(clues, trip, came, longest_ns)):
        return None
    laid = [c for c in clues if c.kind == "came" and c.zone == came.zone and c.piece != came.piece]
    play_went_on = any(left.precedes(clue) and clue.precedes(came) for clue in laid)
    taken_back = bool(first.seats & left.seats) or (play_went_on and len(trip) == 1)
    # A card that lay there while others were laid keeps its place in their order.
    taken_back &= not any(first.earliest_ns <= clue.latest_ns <= left.earliest_ns for clue in laid)
    was_brief = first.kind == "came" and left.earliest_ns - first.latest_ns < CARRIED_NS
    if not start or lies_as_before or not (taken_back and was_brief):
        return RoundTrip(trip)
    # Unless it was away for long, either time may be the one that counts.
    if came.earliest_ns - trip[-1].latest_ns < CARRIED_NS and not play_went_on:
        came = replace(came, earliest_ns=first.earliest_ns, seats=first.seats | came.seats)
    return RoundTrip((first, *trip), came)


def _is_short(clues: Clues, trip: Sequence[Clue], came: Clue, longest_ns: float) -> bool:
    if _playing_ns(clues, trip[0], came) > longest_ns:
        return False
    # Play has gone on without it if other cards came there. Those that went with it are being put back too.
    went = (c for c in clues if (c.kind, c.zone) == ("left", came.zone))
    went_too = {c.piece for c in went if abs(c.latest_ns - trip[0].latest_ns) < CARRIED_NS}
    later = (c for c in clues if c.earliest_ns > trip[0].latest_ns + CARRIED_NS and c.piece not in went_too)
    if any((clue.kind, clue.zone) == ("came", came.zone) and clue.sure for clue in later):
        return False
    # Only the way back has to be short: on a pile it may have lain under others at first.
    hops = [b.earliest_ns - a.latest_ns for a, b in pairwise((*trip, came)) if a.kind == "left"]
    return len(hops) == 1 or (len(hops) == 2 and hops[-1] < CARRIED_NS)


def _playing_ns(clues: Clues, first: Clue, last: Clue) -> int:
    """The time between two clues, without the minutes for which people may have left the table."""
    moved = (clue.latest_ns for clue in clues if clue.kind in ("came", "left"))
    between = sorted(at_ns for at_ns in moved if first.latest_ns < at_ns < last.earliest_ns)
    return sum(min(b - a, PAUSE_NS) for a, b in pairwise((first.latest_ns, *between, last.earliest_ns)))
