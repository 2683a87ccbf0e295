"""Hands off: the time from a true Boom until the claimant's steps are done."""

from collections.abc import Collection, Sequence

from companion.builtin.bubble_bomb.rules.moves import Boom, Claim
from companion.builtin.bubble_bomb.rules.pieces import HAND
from companion.builtin.bubble_bomb.watching.chores import chores_after
from companion.referee.referee import Press
from companion.table.evidence import MS, SECOND, Evidence

# Those who were caught in mid-swap have finished it by then.
HANDS_OFF_NS = 2500 * MS
# When the camera cannot follow a claimant's steps, they get this long.
UNSEEN_STEPS_NS = 8 * SECOND
# The last step is seen done up to this long after it was: the hand leaves, and two frames pass.
SEEN_LATE_NS = 500 * MS
# A bomb that nobody has flipped this long after the next Boom was forgotten.
FORGOTTEN_NS = 4 * SECOND

_WITH_CHIPS = ("set-aside", "draw", "swap")


class Pause:
    def __init__(self, claims: Sequence[Claim], scored: Collection[str], winner: Press | None = None) -> None:
        """There is no `winner` after a restart or a verdict by hand."""
        self.claims = claims
        self.winner = winner
        self.chores = chores_after(claims, scored)
        self.ended_ns: int | None = None
        self.excused: dict[Press, Claim] = {}
        """False Booms that were taken for presses in the pause."""
        self._since_ns = winner.at_ns if winner else None
        self._table: Evidence | None = None
        self._still: set[tuple[str, str]] = set()
        """Each zone with each face that has lain in it up to the end of the steps with chips."""
        self._chips_done_ns: int | None = None
        self._played_on = False

    def observe(self, evidence: Evidence) -> None:
        if self._table is None or evidence.at_ns - (self._since_ns or 0) < HANDS_OFF_NS:
            self._table = evidence
        if self.can_be_followed:
            self.chores = [chore for chore in self.chores if not chore.is_done(evidence)]
        in_play = (zone for name, zone in evidence.zones.items() if name.endswith(("centre", ".chips")))
        faces = {(zone.name, placed.face.id) for zone in in_play for placed in zone.pieces}
        if self._chips_done_ns is None and not any(chore.prompt.code in _WITH_CHIPS for chore in self.chores):
            self._chips_done_ns = evidence.at_ns
        if self._table is evidence or self._chips_done_ns in (None, evidence.at_ns):
            self._still |= faces
        elif self.chores and faces - self._still:
            self.chores, self._played_on = [], True

    def is_done(self, now_ns: int, *, blind: bool) -> bool:
        self._since_ns = now_ns if self._since_ns is None else self._since_ns
        unseen = blind or not self.can_be_followed
        return not self.chores or (unseen and now_ns - self._since_ns >= UNSEEN_STEPS_NS)

    def forbids(self, press: Press, claim: Claim) -> bool:
        if self.ended_ns is not None and press.at_ns >= self.ended_ns - SEEN_LATE_NS:
            return False
        return not self._was_passed_over(claim)

    def was_over_at(self, press: Press, now_ns: int) -> bool:
        """Only a bomb was left to flip, and it has been forgotten."""
        forgotten = self._played_on or (self.ended_ns is None and now_ns - press.at_ns >= FORGOTTEN_NS)
        done_ns = self._chips_done_ns
        return forgotten and done_ns is not None and press.at_ns >= done_ns - SEEN_LATE_NS

    def take_false_booms(self, now_ns: int) -> list[tuple[Press, Claim]]:
        """The excused ones that came in play after all, as the table shows by playing on."""
        in_play = [press for press in self.excused if self._played_on and self.was_over_at(press, now_ns)]
        return [(press, self.excused.pop(press)) for press in in_play]

    def is_repeated_by(self, claim: Claim) -> bool:
        """A claimant presses again, with no new chip."""
        return any(
            earlier.seat == claim.seat and (not earlier.chips or {*claim.chips} <= {*earlier.chips})
            for earlier in self.claims
        )

    @property
    def can_be_followed(self) -> bool:
        return all(claim.chips for claim in self.claims)

    def _was_passed_over(self, claim: Claim) -> bool:
        """Whether the table has played on with a step forgotten or unseen, as a new claim shows.

        It does if its chips are not those that the pause, or the claimant's own steps, left there.
        """
        if self._table is None or len(claim.chips) != HAND:
            return False
        for earlier in self.claims:
            if earlier.seat == claim.seat:
                drawn = earlier.points if isinstance(earlier, Boom) else HAND - 1
                return len({*claim.chips} - {*earlier.chips}) > drawn
        then = self._table.zones[f"seat{claim.seat}.chips"].pieces
        return {*claim.chips} != {placed.face.id for placed in then}
