"""Judges one press from the frames around it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from companion.games.bubble_bomb.bombs import fit_bubble_bomb, fitting
from companion.games.bubble_bomb.moves import Boom, BubbleBomb, Claim, FalseBoom
from companion.games.bubble_bomb.pieces import BOMBS, FACES, HAND
from companion.referee.referee import Press
from companion.table.evidence import MS, Evidence, Glimpse

# A chip under a hand is judged when it is first seen again, if that is within this time.
GRACE_NS = 1500 * MS
# A frame this shortly before the press shows the table at the press: nobody flips a chip and buzzes quicker.
FRESH_NS = 280 * MS
# A hand that was not yet over the chips this shortly before the press had no time to change one.
NO_TIME_NS = 150 * MS
# Six chips are a false Boom only after this long, in case the seventh was just not read.
SHORT_HANDED_NS = 600 * MS
# From this long after the press, the seventh may have been set aside as a point.
SET_ASIDE_NS = 1200 * MS
# With fewer chips in view, what they fit says little about what was claimed.
TELLING_CHIPS = 5

_TILES = frozenset(bomb.id for bomb in BOMBS)


class Judgement(NamedTuple):
    claim: Claim
    sure: bool = True


class Hearing:
    """What is known about one press so far."""

    def __init__(self, press: Press, frames: Iterable[Evidence], scored: Collection[str]) -> None:
        """`scored` chips are points, wherever they lie."""
        self.press = press
        self._zone = f"seat{press.seat}.chips"
        self._scored = scored
        self._before = Evidence()
        self._latest: Evidence | None = None
        self._moved_later = False
        """Whether a chip that lay there at the press turned up elsewhere well after it."""
        self._first_reads: dict[str, Glimpse] = {}
        """Of each piece since the press. One that never came to rest was in a hand, and is forgotten."""
        for frame in frames:
            self.observe(frame)

    def observe(self, frame: Evidence) -> None:
        if frame.at_ns < self.press.at_ns:
            self._before = frame
            return
        if self._is_over:
            return
        if self._latest is None:
            self._first_reads = self._covered_too_late(frame)
        self._latest = frame
        for piece, first in list(self._first_reads.items()):
            now = frame.glimpses.get(piece)
            if not first.at_rest and (now is None or now[:2] != first[:2]):
                del self._first_reads[piece]
            elif not first.at_rest and now is not None:
                self._first_reads[piece] = now
        if frame.at_ns > self.press.at_ns + SHORT_HANDED_NS:
            lay_there = {
                FACES[chip].piece for chip in self._lay_there(self._before)
            } - self._first_reads.keys()
            self._moved_later |= any(
                frame.glimpses[chip].zone == "centre" for chip in lay_there & frame.glimpses.keys()
            )
        missed = (placed.face for placed in frame.zones[self._zone].pieces if placed.untouched)
        as_before = {face.piece: Glimpse(face, self._zone, at_rest=True) for face in missed}
        self._first_reads = {**as_before, **frame.glimpses, **self._first_reads}

    def judgement(self, *, last_chance: bool) -> Judgement | None:
        """None while it is too early to say. At the `last_chance`, no more frames will come."""
        if self._latest is None and not last_chance:
            return None
        if self._latest is None and self._chips_just_before():
            self._first_reads = dict(self._before.glimpses)
        over = last_chance or self._is_over
        reads = self._first_reads.values()
        chips = self._chips(reads)
        for hand in (self._chips_just_before(), chips if over or not self._unread() else []):
            if len(hand) == HAND and (claim := self._true_claim(hand)):
                is_due = over or not self._doubtful_bombs(hand)
                return Judgement(claim, sure=not self._unknown_bombs(hand)) if is_due else None
        resting = self._chips(read for read in reads if read.at_rest)
        if len(resting) > HAND:
            return Judgement(self._miscount(resting))
        if not fit_bubble_bomb(resting) and not fitting(resting, self._bombs_up()):
            if not over and self._doubtful_bombs(resting):
                return None
            if not self._unknown_bombs(resting):
                return Judgement(FalseBoom(seat=self.press.seat, chips=tuple(resting)))
        if self._is_short_handed(chips):
            return Judgement(self._miscount(chips))
        return Judgement(self._best_guess(resting), sure=False) if over else None

    @property
    def _is_over(self) -> bool:
        return self._latest is not None and self._latest.at_ns >= self.press.at_ns + GRACE_NS

    def _chips(self, reads: Iterable[Glimpse]) -> list[str]:
        faces = (read.face for read in reads if read.zone == self._zone)
        return sorted(face.id for face in faces if face.kind == "chip" and face.piece not in self._scored)

    def _lay_there(self, frame: Evidence | None) -> list[str]:
        zone = frame.zones.get(self._zone) if frame else None
        return (
            [placed.face.id for placed in zone.pieces if placed.face.piece not in self._scored]
            if zone
            else []
        )

    def _covered_too_late(self, frame: Evidence) -> dict[str, Glimpse]:
        """Chips hidden in the first frame after the press that were in view too shortly before it."""
        if self.press.at_ns - self._before.at_ns > NO_TIME_NS:
            return {}
        hidden = {FACES[chip].piece for chip in self._lay_there(frame)} - frame.glimpses.keys()
        return {
            piece: read for piece, read in self._before.glimpses.items() if piece in hidden and read.at_rest
        }

    def _chips_just_before(self) -> list[str]:
        """Only if all were in view, so that a claimant who is quick to take a chip away loses nothing."""
        chips = self._chips(self._before.glimpses.values())
        fresh = self.press.at_ns - self._before.at_ns <= FRESH_NS
        return chips if fresh and set(self._lay_there(self._before)) <= set(chips) else []

    def _unread(self) -> list[str]:
        """Chips that lay there, and have been neither read nor seen to be gone since the press."""
        return [
            chip
            for chip in self._lay_there(self._latest or self._before)
            if FACES[chip].piece not in self._first_reads
        ]

    def _bombs_up(self) -> list[str]:
        """Bombs flip only after a claim, so a hidden one shows what it last showed."""
        lying = self._before.zones.get("bombs")
        reads = (*self._before.glimpses.values(), *self._first_reads.values())
        faces = {read.face.piece: read.face.id for read in reversed(reads)}
        hidden = {placed.face.id for placed in lying.pieces} if lying else set()
        return sorted(face for face in hidden | set(faces.values()) if FACES[face].piece in _TILES)

    def _doubtful_bombs(self, chips: Sequence[str]) -> set[str]:
        """Tiles that are out of sight, and would count if they had been turned over unseen."""
        if fit_bubble_bomb(chips):
            return set()
        tiles = {FACES[bomb].piece for bomb in fitting(chips) if bomb not in self._bombs_up()}
        return tiles - self._first_reads.keys() - self._before.glimpses.keys()

    def _unknown_bombs(self, chips: Sequence[str]) -> set[str]:
        return self._doubtful_bombs(chips) - {FACES[bomb].piece for bomb in self._bombs_up()}

    def _true_claim(self, chips: Sequence[str]) -> Claim | None:
        if fit_bubble_bomb(chips):
            return BubbleBomb(seat=self.press.seat, chips=tuple(chips))
        bombs = fitting(chips, self._bombs_up())[:2]
        if not bombs:
            return None
        return Boom(seat=self.press.seat, chips=tuple(chips), points=2 if len(bombs) == 2 else 1, bombs=bombs)

    def _miscount(self, chips: Sequence[str]) -> FalseBoom:
        return FalseBoom(seat=self.press.seat, chips=tuple(chips), miscounted=True)

    def _is_short_handed(self, chips: Sequence[str]) -> bool:
        """Fewer than seven, with the whole place in view; or the rest came there only after the press."""
        frame = self._latest
        if frame is None or len(chips) >= HAND or frame.at_ns < self.press.at_ns + SHORT_HANDED_NS:
            return False
        in_full_view = frame.zones[self._zone].clear and frame.at_ns < self.press.at_ns + SET_ASIDE_NS
        return in_full_view or (len(self._lay_there(frame)) >= HAND and not self._unread())

    def _best_guess(self, seen: Sequence[str]) -> Claim:
        """The benefit of the doubt, unless the player was still swapping."""
        as_last_seen = sorted([*seen, *self._unread()])
        claim = self._true_claim(as_last_seen) if len(as_last_seen) == HAND else None
        if claim is None and self._moved_later:
            return FalseBoom(seat=self.press.seat, chips=tuple(seen))
        if claim is None and len(seen) >= TELLING_CHIPS:
            claim = self._true_claim(seen)
        return claim or Boom(seat=self.press.seat)
