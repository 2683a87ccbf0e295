"""The printed Yes, No, Undo and Help cards, and whether one is being shown or merely is in view.

A card is shown when somebody brings it to rest on a mat, or holds it up. Undo needs no question to act,
so on a mat it must also be picked up again: it may only be stored there. Lengths are in widths of its code.
"""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from companion.table.evidence import MS, SECOND, TIME_LAPSE_NS, Sighting
from companion.table.layout import Mat
from companion.table.pieces import Shape
from companion.table.places import Places
from vision.reading import Reading, Tag

YES, NO, UNDO, HELP = ANSWER_CARDS = ("answer.yes", "answer.no", "answer.undo", "answer.help")
SHAPE = Shape(44.0, 63.0, 0.0, 14.65)
"""One large tag, which the camera of either edition reads."""

# A card that is carried past does not stay within this reach for this long.
STILL_WIDTHS, STILL_NS = 0.8, 800 * MS
# Fingers hide a tag for less than this, and so does the wait for a resting camera's next frame.
MISSED_NS = 600 * MS
# A card that is back on a mat this soon after it was shown is being put down, not shown again.
PUT_DOWN_NS = 2500 * MS
# An arm pushes a card this far at most, and the cards of a stack lie closer together.
NUDGED_WIDTHS = 3.0
# Nobody lays a card down again this exactly, so one that is read there has never left.
SAME_WIDTHS = 0.08
# One that was gone again within this time was only shown, and its place need not be remembered.
BRIEF_NS = 8 * SECOND
GONE_NS = 400 * MS
# Time to be told that Undo has to be picked up again, and to do it. After that it is stored.
LIFTED_WITHIN_NS = 12 * SECOND
# An answer card may lie anywhere, also where no mat's look is known. In shares of blank paper's grey level:
# paper is within the first of that, and two looks at one place differ by less than the second.
BLANK, ALIKE = 0.14, 0.09
# Held towards the camera, it looks this much larger than the nearest tag of a mat, and trembles.
RAISED, TREMBLE_PX = 1.2, 0.5
# No other tag can be read this near to a card's own.
_COVERS_WIDTHS = 0.9
# Each kept frame holds a coarse picture of some 200 KB.
_HISTORY_NS, _HISTORY_STEP_NS = 3 * SECOND, 190 * MS
_MOST_RESTS = 32

Span = tuple[float, float]


class Showing(NamedTuple):
    card: str
    seat: int | None
    """Whose mat it is on."""
    since_ns: int


@dataclass(eq=False)
class _Rest:
    """A place at which a card has stopped."""

    card: str
    tag: Tag
    since_ns: int
    seen_ns: int
    trembled_ns: int = 0
    mat: Mat | None = None
    before: tuple[Span | None, ...] = ()
    """The shades of its two halves' places before it came, where those differed from its own."""
    shown: bool = False
    held: bool = False
    bare_ns: int | None = None
    """Since when its place has looked as it does without the card."""
    gone: bool = False

    @property
    def showing(self) -> Showing:
        return Showing(self.card, self.mat.seat if self.mat else None, self.since_ns)

    def widths_to(self, tag: Tag) -> float:
        return math.dist(self.tag.centre, tag.centre) / _width_px(self.tag)


class Showings:
    def __init__(self, cards: Mapping[str, str]) -> None:
        """`cards` gives each card's name by the text of its tag."""
        self._cards = cards
        self._history: deque[Sighting] = deque()
        self._first_ns: int | None = None
        self._stopping: list[_Rest] = []
        self._rests: deque[_Rest] = deque(maxlen=_MOST_RESTS)
        self._undo: _Rest | None = None
        """It has been laid on a mat, and acts if it is picked up in time."""

    @property
    def any_seen(self) -> bool:
        return bool(self._rests)

    def lying_on_mats(self) -> Iterator[Showing]:
        """The cards that were shown and are still there, so that they cannot be shown again."""
        for rest in self._rests:
            if rest.shown and rest.mat and rest.seen_ns == self._history[-1].at_ns:
                yield rest.showing

    def see(self, sighting: Sighting, places: Places) -> Showing | None:
        now_ns, reading = sighting
        if not places.poses.of:
            return None
        self._first_ns = now_ns if self._first_ns is None else self._first_ns
        last_ns = self._history[-1].at_ns if self._history else now_ns
        if len(self._history) > 1 and last_ns - self._history[-2].at_ns < _HISTORY_STEP_NS:
            # The hand that brings a card may be over its place in that one frame alone.
            reading = replace(reading, motion=self._history.pop().reading.motion + reading.motion)
        self._history.append(Sighting(now_ns, reading))
        while len(self._history) > 2 and now_ns - self._history[0].at_ns > _HISTORY_NS:
            self._history.popleft()
        self._stopping = [stop for stop in self._stopping if last_ns - stop.seen_ns < MISSED_NS]
        for tag in reading.tags:
            if tag.text in self._cards:
                self._follow(self._cards[tag.text], tag, now_ns)
        for rest in self._rests:
            self._look_for(rest, sighting)
        was_there = now_ns - self._first_ns < STILL_NS
        shown = self._newly_shown(now_ns, places, was_there=was_there)
        if shown and shown.card == UNDO and not shown.held:
            self._undo = shown
            return None
        shown = shown or self._lifted_undo(now_ns, places)
        return shown.showing if shown else None

    def _lifted_undo(self, now_ns: int, places: Places) -> _Rest | None:
        undo = self._undo
        if undo is None or not undo.gone or now_ns - undo.since_ns > LIFTED_WITHIN_NS:
            return None
        later = (rest for rest in (*self._stopping, *self._rests) if rest.since_ns > undo.since_ns)
        if any(rest.card == UNDO and places.mat_at(rest.tag.centre) == undo.mat for rest in later):
            return None
        self._undo = None
        return undo

    def _newly_shown(self, now_ns: int, places: Places, *, was_there: bool) -> _Rest | None:
        stopped = [stop for stop in self._stopping if stop.seen_ns == now_ns]
        if not any(was_there or now_ns - stop.since_ns >= STILL_NS for stop in stopped):
            return None
        # Cards that come together are judged together.
        stopped = [stop for stop in stopped if was_there or stop.since_ns < now_ns]
        shown = [stop for stop in stopped if self._settle(stop, places) and not was_there]
        self._stopping = [stop for stop in self._stopping if stop not in stopped]
        self._rests += stopped
        return shown[0] if len({stop.card for stop in shown}) == 1 else None

    def _follow(self, card: str, tag: Tag, now_ns: int) -> None:
        for rest in (*self._stopping, *reversed(self._rests)):
            reach = STILL_WIDTHS if not rest.gone else SAME_WIDTHS * (rest.seen_ns - rest.since_ns > BRIEF_NS)
            if rest.card == card and rest.widths_to(tag) < reach:
                if rest.widths_to(tag) * _width_px(tag) > TREMBLE_PX:
                    rest.trembled_ns = now_ns
                rest.seen_ns, rest.bare_ns, rest.gone = now_ns, None, False
                return
        looks = zip(*(_spans(self._history[index].reading, tag) for index in (0, -1)), strict=True)
        before = tuple(None if _are_alike(then, now, tag.white) else then for then, now in looks)
        self._stopping.append(_Rest(card, tag, now_ns, now_ns, before=before))

    def _look_for(self, rest: _Rest, sighting: Sighting) -> None:
        """A card that is not read may be under an arm. It has gone only when its place shows."""
        if rest.gone or rest.seen_ns == sighting.at_ns:
            return
        reading, white = sighting.reading, rest.tag.white
        is_bare = any(
            _is_blank(now, white) or (then and _are_alike(now, then, white))
            for then, now in zip(rest.before, _spans(reading, rest.tag), strict=True)
        )
        if any(tag.text not in self._cards and rest.widths_to(tag) < _COVERS_WIDTHS for tag in reading.tags):
            rest.gone = True
        elif not is_bare or _moves_at(reading, rest.tag):
            rest.bare_ns = None
        elif rest.bare_ns is None:
            rest.bare_ns = sighting.at_ns
        else:
            rest.gone = sighting.at_ns - rest.bare_ns >= GONE_NS

    def _settle(self, stop: _Rest, places: Places) -> bool:
        """Whether this is a new showing."""
        stop.mat = places.mat_at(stop.tag.centre)
        stop.held = stop.seen_ns - stop.trembled_ns < STILL_NS / 2 and _is_raised(stop.tag, places)
        away = [rest for rest in self._rests if rest.seen_ns < stop.seen_ns]
        near = [rest for rest in away if rest.widths_to(stop.tag) < NUDGED_WIDTHS]
        origins = [
            rest
            for rest in away
            if rest.card == stop.card
            and (not rest.gone or stop.since_ns - rest.seen_ns < PUT_DOWN_NS)
            and not (rest.shown and rest.gone and rest in near)
        ]
        just_shown = any(rest.shown and stop.since_ns - rest.seen_ns < PUT_DOWN_NS for rest in origins)
        shifted = any(rest.mat == stop.mat or rest in near for rest in origins)
        from_a_stack = any(not (rest.shown or rest.gone) for rest in near)
        for rest in origins:
            rest.gone = True
        laid = stop.mat is not None and not (just_shown or shifted or from_a_stack) and self._came(stop)
        stop.shown = stop.held or laid
        return stop.shown and not just_shown

    def _came(self, stop: _Rest) -> bool:
        """A tag that is hard to read may turn up with nobody near it. Photos show no motion."""
        are_photos = stop.seen_ns - self._history[-min(2, len(self._history))].at_ns >= TIME_LAPSE_NS
        return are_photos or any(_moves_at(reading, stop.tag) for _, reading in self._history)


def _width_px(tag: Tag) -> float:
    """The longer way, since a tag that is seen from the side is foreshortened."""
    return max(math.dist(*tag.corners[:2]), math.dist(*tag.corners[1:3]), 1.0)


def _spans(reading: Reading, tag: Tag) -> list[Span]:
    """At the card's tag, and at its picture."""
    code, top, foot = complex(*tag.centre), complex(*tag.corners[0]), complex(*tag.corners[3])
    picture = code + (top - foot) * 2 * SHAPE.code_y_mm / SHAPE.code_mm
    return [reading.shades.span(at.real, at.imag, _width_px(tag) / 3) for at in (code, picture)]


def _is_blank(span: tuple[float, float], white: float) -> bool:
    return all(abs(level - white) <= BLANK * white for level in span)


def _are_alike(span: tuple[float, float], other: tuple[float, float], white: float) -> bool:
    return max(abs(span[0] - other[0]), abs(span[1] - other[1])) < ALIKE * white


def _moves_at(reading: Reading, tag: Tag) -> bool:
    (x, y), reach = tag.centre, _width_px(tag)
    return any(
        left - reach < x < right + reach and top - reach < y < bottom + reach
        for left, top, right, bottom in reading.motion
    )


def _is_raised(tag: Tag, places: Places) -> bool:
    flat = [
        (math.dist(other.centre, tag.centre), _width_px(other) / places.mats[mat].code_mm)
        for mat, in_view in places.mat_tags_in_view.items()
        for other in in_view.values()
    ]
    return bool(flat) and _width_px(tag) / SHAPE.code_mm > RAISED * min(flat)[1]
