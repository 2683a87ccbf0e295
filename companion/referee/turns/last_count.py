"""Whose final score is in doubt, and the count under the camera that settles it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic

from companion.games.game import Move, Rules, State
from companion.referee.turns.chances import FITTED, Signs, chance
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.lattice import Fork, fork_between
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.story_log import StoryLog
from companion.referee.turns.troubles import TABLE, Troubles, troubles_of
from companion.table.evidence import SECOND

# A score is counted if its chance of being wrong is greater than this. With 0.015, two of the fitted games
# would have been wrong with no count.
MOST_RISK = 0.0125
_UNSEEN = ("unexplained", "points_may_hide")
# The weights are fitted on unbroken films. With gaps and this many guesses, not even the Talers are trusted.
MANY_GUESSES = 6
# A score is corrected only for a rival that has become cheaper by this much: twice as likely.
CLEARLY = 0.7
# A count under the camera must hold for this long: people spread their cards a few at a time.
COUNTED_NS = 4 * SECOND


class LastCount(Generic[State, Move]):
    def __init__(
        self,
        rules: Rules[State, Move],
        search: Search[State, Move],
        log: StoryLog[State, Move],
        *,
        resumes_a_guess: bool,
    ) -> None:
        self._rules, self._search, self._watcher, self._log = rules, search, search.watcher, log
        self._seats = range(1, len(rules.scores(rules.start())) + 1)
        self._troubles = Troubles()
        """Those of the settled story, since people last confirmed the scores."""
        self._unwatched = set(self._seats if resumes_a_guess else ())
        """Seats whose score may have changed in a way that left no trouble behind."""
        self.story: Story[State, Move] | None = None
        """From the end of the game on: the story that is the last word."""
        self.signs: dict[int, Signs] = {}
        """From the end of the game on: what speaks against each seat's score."""
        self._better: Fork | None = None
        self.waiting: list[int] | None = None
        """From the end of the game on: the seats whose score is yet to be confirmed."""
        self._over_ns = 0
        self._counts: dict[int, tuple[int | None, int]] = {}

    def note_settled(self, story: Story[State, Move], since: Story[State, Move]) -> None:
        self._troubles += troubles_of(self._rules, self._search, self._log, story, since)

    def note_dropped(self, best: Story[State, Move], dropped: Iterable[Story[State, Move]]) -> None:
        self._troubles.forks += self._forks(best, dropped)

    def note_a_change_unseen(self) -> None:
        self._unwatched.update(self._seats)

    def play_goes_on(self, state: State) -> None:
        self.waiting = self._better = None
        for seat in self._seats:
            if self._watcher.confirms(state, seat):
                self._troubles.clear(seat)
                self._unwatched.discard(seat)

    def begin(self, best: Story[State, Move], over_ns: int) -> None:
        """Decide the forks again, and work out whose score has to be confirmed if this is the last word."""
        self._over_ns, self.story = over_ns, best
        state, prices = best.state, self._search.habits.prices
        troubles = self._troubles + troubles_of(
            self._rules, self._search, self._log, best, self._search.settled
        )
        troubles.forks += self._forks(best, (s for s in self._search.stories if s.over == best.over))
        for clue, debt in best.open:
            if debt.at_last >= PRICES[Cost.FOUL]:
                troubles.counts["unexplained", TABLE] += 1
            elif clue.kind == "left" and debt.at_last >= PRICES[Cost.UNUSUAL]:
                troubles.counts["loose_ends", TABLE] += 1
        self._better = self._decide_again(state, troubles.forks)
        accounted, confirms = self._watcher.accounts_for_every_card(state), self._watcher.confirms
        of_the_table = {
            "points_may_hide": not (accounted or self._watcher.sees_every_point()),
            "all_accounted_for": accounted,
        }
        self.signs = {
            seat: {**troubles.signs(seat, prices), **of_the_table, "confirmed": confirms(state, seat)}
            for seat in self._seats
        }
        self.waiting = [seat for seat in self._seats if self._risk(seat) > MOST_RISK]

    def confirm(self) -> None:
        """People have said that the scores are right as they stand."""
        self.waiting, self._better, self._troubles, self._unwatched = [], None, Troubles(), set()

    def take_corrections(self) -> list[tuple[int, int]]:
        """Once: the changes that a better story makes to the scores."""
        better, self._better = self._better, None
        return better.changes if better else []

    def take_counts(self, state: State, now_ns: int) -> Iterator[tuple[int, int]]:
        """Strikes off each seat whose spread-out score has held still long enough, and gives its count."""
        for seat in (waiting := self.waiting or [])[:]:
            count = self._watcher.spread_out(state, seat, self._over_ns)
            if self._counts.setdefault(seat, (count, now_ns))[0] != count:
                self._counts[seat] = count, now_ns
            elif count is not None and now_ns - self._counts[seat][1] >= COUNTED_NS:
                waiting.remove(seat)
                yield seat, count

    def _risk(self, seat: int) -> float:
        """What the camera cannot have seen is always counted. Bots may play more plainly than people."""
        signs, has_gaps = self.signs[seat], self._watcher.history.has_gaps
        if has_gaps and signs.get("guesses", 0) >= math.log1p(MANY_GUESSES):
            return 1.0
        unseen = seat in self._unwatched or any(map(signs.get, _UNSEEN))
        unseen = unseen or (has_gaps and bool(signs.get("unchecked_points")))
        return 1.0 if unseen and not signs["confirmed"] else chance(FITTED["wrong_score"], signs)

    def _decide_again(self, state: State, forks: Iterable[Fork]) -> Fork | None:
        """The rival that wins at the prices which the whole game has taught, and by what the table shows."""
        scores, confirms = self._rules.scores(state), self._watcher.confirms

        def margin(fork: Fork) -> float:
            if any(scores[seat - 1] + more < 0 for seat, more in fork.changes):
                return math.inf
            against = sum(
                confirms(state, seat) - confirms(self._rules.adjust(state, seat, more), seat)
                for seat, more in fork.changes
            )
            return fork.margin(self._search.habits.prices) + against * PRICES[Cost.UNUSUAL]

        best = min(forks, key=margin, default=None)
        return best if best and margin(best) < -CLEARLY else None

    def _forks(self, best: Story[State, Move], others: Iterable[Story[State, Move]]) -> list[Fork]:
        scores, prices = self._rules.scores(best.state), self._search.habits.prices
        forks = (fork_between(self._rules, best, s) for s in others if self._rules.scores(s.state) != scores)
        # A rival may be the cheaper one only for clues that the best story is about to explain.
        return [fork._replace(debts=fork.debts - min(fork.margin(prices), 0.0)) for fork in forks]


def rivals(
    rules: Rules[State, Move],
    best: Story[State, Move],
    costs: Mapping[Story[State, Move], float],
    margin: float,
) -> list[Story[State, Move]]:
    """The cheapest story for each other set of scores, within the margin."""
    by_scores = {rules.scores(best.state): best}
    for story in sorted(costs, key=costs.__getitem__):
        if max(costs[story] - costs[best], story.cost_at_last - best.cost_at_last) <= margin:
            by_scores.setdefault(rules.scores(story.state), story)
    return list(by_scores.values())[1:]
