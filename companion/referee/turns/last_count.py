"""Whose final score is in doubt, and the count under the camera that settles it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic

from companion.games.game import Move, Rules, State
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.doubts import differing_seats
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.story_log import StoryLog
from companion.referee.turns.watcher import Told, seat_and_name
from companion.table.evidence import SECOND

# A score is in doubt if a story with another came this near.
NEAR = 1.6
# After some guesses every score is, unless the table confirms it. After many, not even that is trusted.
SOME_GUESSES, MANY_GUESSES = 3, 6
# A count under the camera must hold for this long: people spread their cards a few at a time.
COUNTED_NS = 4 * SECOND


class LastCount(Generic[State, Move]):
    def __init__(
        self, rules: Rules[State, Move], search: Search[State, Move], log: StoryLog[State, Move]
    ) -> None:
        self._rules, self._search, self._watcher, self._log = rules, search, search.watcher, log
        self._seats = range(1, len(rules.scores(rules.start())) + 1)
        self.doubted: set[int] = set()
        self.waiting: list[int] | None = None
        """From the end of the game on: the seats whose score is yet to be confirmed."""
        self._over_ns = 0
        self._counts: dict[int, tuple[int | None, int]] = {}

    def note_rivals(self, best: Story[State, Move], costs: Mapping[Story[State, Move], float]) -> None:
        for rival in rivals(self._rules, best, costs, NEAR):
            self._doubt_the_difference(best.state, rival.state)

    def note_merged(self, story: Story[State, Move], earlier: Story[State, Move]) -> None:
        """The rivals that were merged into a story since it was the earlier one."""
        merged = story.doubts.items() - earlier.doubts.items()
        self.doubted.update(seat for seat, margin in merged if margin <= NEAR)

    def note_guesses(self, moves: Iterable[Told[State, Move]]) -> None:
        blind = set(self._watcher.BLIND) - {Cost.FORGOTTEN}
        for told in moves:
            unchecked = self._log.is_unchecked(told)
            if unchecked or blind.intersection(told.explanation.costs):
                self._doubt_the_difference(told.before, told.after)
            if unchecked and told.foul and (seat := self._rules.mover(told.move)):
                self.doubted.add(seat)

    def doubt_everybody(self) -> None:
        self.doubted.update(self._seats)

    def play_goes_on(self, state: State) -> None:
        self.waiting = None
        self.doubted = {seat for seat in self.doubted if not self._watcher.confirms(state, seat)}

    def begin(
        self, best: Story[State, Move], costs: Mapping[Story[State, Move], float], over_ns: int
    ) -> None:
        """Work out whose score has to be confirmed, if this story is the last word."""
        self._over_ns, moves = over_ns, self._search.moves_of(best)
        self.note_rivals(best, {story: cost for story, cost in costs.items() if story.over == best.over})
        self.note_merged(best, self._search.settled)
        self.note_guesses(moves)
        for clue, debt in best.open:
            if debt.at_last >= PRICES[Cost.FOUL]:
                self.doubt_everybody()
            elif clue.kind == "left" and debt.at_last >= PRICES[Cost.UNUSUAL]:
                self.doubted.add(seat_and_name(clue.zone)[0])
        guesses = self._guesses(moves)
        too_many = SOME_GUESSES if self._watcher.scores_are_pieces else 1
        seen = self._watcher.sees_every_point() or self._watcher.accounts_for_every_card(best.state)
        if guesses >= too_many or not seen:
            self.doubt_everybody()
        self.waiting = [
            seat
            for seat in self._seats
            if guesses >= MANY_GUESSES
            or (seat in self.doubted and not self._watcher.confirms(best.state, seat))
        ]

    def confirm(self) -> None:
        """People have said that the scores are right as they stand."""
        self.waiting, self.doubted = [], set()

    def take_counts(self, state: State, now_ns: int) -> Iterator[tuple[int, int]]:
        """Strikes off each seat whose spread-out score has held still long enough, and gives its count."""
        for seat in (waiting := self.waiting or [])[:]:
            count = self._watcher.spread_out(state, seat, self._over_ns)
            if self._counts.setdefault(seat, (count, now_ns))[0] != count:
                self._counts[seat] = count, now_ns
            elif count is not None and now_ns - self._counts[seat][1] >= COUNTED_NS:
                waiting.remove(seat)
                yield seat, count

    def _guesses(self, unsettled: Iterable[Told[State, Move]]) -> int:
        """How many the whole game took."""
        blind = self._watcher.BLIND
        assumed = {id(told.explanation): told.explanation.costs for told in unsettled}
        return self._search.habits.count(blind) + sum(c in blind for costs in assumed.values() for c in costs)

    def _doubt_the_difference(self, one: State, other: State) -> None:
        self.doubted.update(differing_seats(map(self._rules.scores, (one, other))))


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
