"""Judges one press from the frames around it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from companion.builtin.bubble_bomb.rules.bombs import fit_bubble_bomb, fitting
from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb, Claim, FalseBoom
from companion.builtin.bubble_bomb.rules.pieces import BOMBS, CENTRE, FACES, HAND, OTHER_SIDE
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
# A chip that seemed to go less than this before the press may be under the pale hand that made the match.
LATELY_NS = 400 * MS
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

    def __init__(
        self,
        press: Press,
        frames: Iterable[Evidence],
        scored: Collection[str],
        places: Mapping[str, Glimpse] | None = None,
    ) -> None:
        """`scored` chips are points, wherever they lie. `places` is as `note_places` keeps it."""
        self.press = press
        self.ruling: Judgement | None = None
        """Once it is known in another way."""
        self.by_hand = False
        self._places = dict(places or {})
        self._zone = f"seat{press.seat}.chips"
        self._scored = scored
        self._before = Evidence()
        self._latest: Evidence | None = None
        self._lately: set[str] = set()
        self._earliest: set[str] = set()
        self._first_reads: dict[str, Glimpse] = {}
        """Of each piece since the press. One that never came to rest was in a hand, and is forgotten."""
        for frame in frames:
            self.observe(frame)

    def observe(self, frame: Evidence) -> None:
        if -LATELY_NS <= frame.at_ns - self.press.at_ns < SHORT_HANDED_NS:
            self._lately.update(self._lay_there(frame))
        if frame.at_ns < self.press.at_ns:
            self._before, self._earliest = frame, self._earliest or set(self._lay_there(frame))
            note_places(self._places, frame)
            return
        if self._is_over:
            return
        if self._latest is None:
            self._first_reads = self._covered_too_late(frame)
            self._places = {**frame.glimpses, **self._places}
        self._latest = frame
        for piece, first in list(self._first_reads.items()):
            now = frame.glimpses.get(piece)
            if not first.at_rest and (now is None or now[:2] != first[:2]):
                del self._first_reads[piece]
            elif not first.at_rest and now is not None:
                self._first_reads[piece] = now
        missed = (placed.face for placed in frame.zones[self._zone].pieces if placed.untouched)
        as_before = {face.piece: Glimpse(face, self._zone, at_rest=True) for face in missed}
        self._first_reads = {**as_before, **frame.glimpses, **self._first_reads}

    def judgement(self, *, last_chance: bool) -> Judgement | None:
        """None while it is too early to say. At the `last_chance`, no more frames will come."""
        if self.ruling or (self._latest is None and not last_chance):
            return self.ruling
        if self._latest is None and self._chips_just_before():
            self._first_reads = dict(self._before.glimpses)
        over = last_chance or self._is_over
        chips = self._chips(self._first_reads.values())
        for hand in (
            self._chips_just_before(),
            chips if over or not self._unread() else [],
            self._made_in_view(),
        ):
            if len(hand) == HAND and (claim := self._true_claim(hand)):
                is_due = over or not self._doubtful_bombs(hand)
                return Judgement(claim, sure=not self._unknown_bombs(hand)) if is_due else None
        resting = self.seen()
        if len(resting) > HAND:
            return Judgement(self._miscount(resting))
        if self.cannot_match(resting):
            return Judgement(FalseBoom(seat=self.press.seat, chips=tuple(resting)))
        if self._is_short_handed(chips):
            return Judgement(self._miscount(chips))
        return Judgement(self._best_guess(), sure=False) if over else None

    def at_once(self) -> Judgement | None:
        """Before any frame from after the press, if the last one before it leaves no doubt.

        An accusation needs more: chips that had long lain still, and no time left to change one.
        """
        hand, before = self._chips_just_before(), self._before
        if self._latest is not None or len(hand) != HAND or self._doubtful_bombs(hand):
            return None
        if claim := self._true_claim(hand):
            return Judgement(claim)
        is_final = before.zones[self._zone].clear and self.press.at_ns - before.at_ns <= NO_TIME_NS
        resting = self._chips(read for read in before.glimpses.values() if read.at_rest)
        return (
            Judgement(FalseBoom(seat=self.press.seat, chips=tuple(hand)))
            if is_final and resting == hand
            else None
        )

    def seen(self) -> list[str]:
        """The chips that were seen to lie there at the press."""
        reads = self._first_reads.items()
        return self._chips(read for piece, read in reads if read.at_rest and not self.is_drawn(piece))

    def hidden(self) -> list[str]:
        """The others, as last seen. Under a white sleeve the mat looks bare, so some may seem to be gone."""
        unread = self._unread()
        lost = [
            read.face.id
            for piece, read in reversed(self._places.items())
            if read.zone == self._zone and read.face.id not in unread and self.may_have_lain_there(piece)
        ]
        return unread + lost[: max(HAND - len(self.seen()) - len(unread), 0)]

    def may_have_lain_there(self, piece: str) -> bool:
        """Of a chip that was in play, and was not seen at rest around the press."""
        read = self._first_reads.get(piece)
        return piece in self._places and piece not in self._scored and not (read and read.at_rest)

    def last_zone(self, piece: str) -> str | None:
        return self._places[piece].zone if piece in self._places else None

    def is_drawn(self, piece: str) -> bool:
        """Whether it came out of the bag after the press, as far as the camera has seen the game."""
        return piece not in self._places

    def cannot_match(self, chips: Sequence[str]) -> bool:
        """Whatever the other chips are, and whichever side a hidden bomb shows."""
        return not (fit_bubble_bomb(chips) or fitting(chips, self._bombs_up()) or self._doubtful_bombs(chips))

    def possible_claims(self, chips: Sequence[str]) -> list[Claim]:
        """With the rest as last seen, and then with one of those flipped or swapped under the hand."""
        pieces, wanted = {FACES[chip].piece for chip in chips}, HAND - len(chips)
        hidden = [chip for chip in self.hidden() if FACES[chip].piece not in pieces]
        hands = [*combinations(hidden, wanted)] if wanted >= 0 else []
        for kept in combinations(hidden, wanted - 1) if wanted > 0 else ():
            flipped = (OTHER_SIDE[chip] for chip in hidden if chip not in kept)
            hands += [(*kept, chip) for chip in (*flipped, *self._taken()) if FACES[chip].piece not in pieces]
        return [claim for rest in hands if (claim := self._true_claim(sorted([*chips, *rest])))]

    def _taken(self) -> list[str]:
        """Chips that left the centre unseen; or, if one is missing here, that are hidden there."""
        gone = (self._latest or self._before).gone
        one_missing = len(self.seen()) + len(self._unread()) < HAND
        return [
            read.face.id
            for piece, read in reversed(self._places.items())
            if read.zone == "centre" and self.may_have_lain_there(piece) and (one_missing or piece in gone)
        ]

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
        if self.press.at_ns - self._before.at_ns > FRESH_NS:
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

    def _made_in_view(self) -> list[str]:
        """One chip at a time: while the last was seen to change, those under an arm stayed as they were."""
        seen, unread = self.seen(), self._unread()
        changed = set(seen).intersection(self._lay_there(self._before)) - self._earliest
        return sorted([*seen, *unread]) if changed and self._earliest.issuperset(unread) else []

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
        if len(self.hidden()) > 1:
            return False
        if frame.zones[self._zone].clear and frame.at_ns < self.press.at_ns + SET_ASIDE_NS:
            return not self._may_be_seven(chips, frame)
        return len(self._lay_there(frame)) >= HAND and not self._unread()

    def _may_be_seven(self, chips: Sequence[str], frame: Evidence) -> bool:
        """The place looks clear all the same if a neighbour overlaps a tag, or a pale arm lies on one."""
        hidden = set(self.hidden())
        if not hidden and len(frame.zones["centre"].pieces) <= CENTRE:
            return True
        played_since = set(chips) - self._earliest
        taken_away = set() if played_since else hidden - self._lately
        return any(taken_away.isdisjoint(claim.chips) for claim in self.possible_claims(chips))

    def _best_guess(self) -> Claim:
        """The benefit of the doubt, unless no last move under the hand could have made a match."""
        seen = self.seen()
        if claims := self.possible_claims(seen):
            return claims[0]
        if len(seen) + len(self.hidden()) == HAND and not self._unknown_bombs(seen):
            return FalseBoom(seat=self.press.seat, chips=tuple(seen))
        return (self._true_claim(seen) if len(seen) >= TELLING_CHIPS else None) or Boom(seat=self.press.seat)


def note_places(places: dict[str, Glimpse], frame: Evidence) -> None:
    """Keeps how each piece last lay at rest, with the one that was seen longest ago first."""
    for piece, read in frame.glimpses.items():
        if read.at_rest:
            places.pop(piece, None)
            places[piece] = read
