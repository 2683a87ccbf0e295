"""Hands off: the time from a true Boom until the claimant's steps are done."""

from collections.abc import Collection, Sequence

from companion.games.bubble_bomb.moves import Boom, Claim
from companion.games.bubble_bomb.pieces import HAND
from companion.referee.claims.chores import chores_after
from companion.referee.referee import Press
from companion.table.evidence import MS, SECOND, Evidence

# Those who were caught in mid-swap have finished it by then.
HANDS_OFF_NS = 2500 * MS
# When the camera cannot follow a claimant's steps, they get this long.
UNSEEN_STEPS_NS = 8 * SECOND
# The last step is seen done up to this long after it was: the hand leaves, and two frames pass.
SEEN_LATE_NS = 500 * MS


class Pause:
    def __init__(self, claims: Sequence[Claim], scored: Collection[str], winner: Press | None = None) -> None:
        """There is no `winner` after a restart or a verdict by hand."""
        self.claims = claims
        self.winner = winner
        self.chores = chores_after(claims, scored)
        self.ended_ns: int | None = None
        self._since_ns = winner.at_ns if winner else None
        self._table: Evidence | None = None

    def observe(self, evidence: Evidence) -> None:
        if self._table is None or evidence.at_ns - (self._since_ns or 0) < HANDS_OFF_NS:
            self._table = evidence
        if self._can_be_followed:
            self.chores = [chore for chore in self.chores if not chore.is_done(evidence)]

    def is_done(self, now_ns: int, *, blind: bool) -> bool:
        self._since_ns = now_ns if self._since_ns is None else self._since_ns
        unseen = blind or not self._can_be_followed
        return not self.chores or (unseen and now_ns - self._since_ns >= UNSEEN_STEPS_NS)

    def forbids(self, press: Press, claim: Claim) -> bool:
        if self.ended_ns is not None and press.at_ns >= self.ended_ns - SEEN_LATE_NS:
            return False
        return not self._was_passed_over(claim)

    @property
    def _can_be_followed(self) -> bool:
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
