"""One step of the search: each story is continued with the clues that came at one time."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import count, islice
from typing import Generic, NamedTuple

from companion.games.game import Move, State
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.story import Story, Teller
from companion.referee.turns.watcher import Debt, Explanation
from companion.table.evidence import MS, SECOND
from companion.table.history import Clue

# A story that is this much dearer than the best is dropped: at first, and on a second look.
MARGIN, WIDE_MARGIN = 6.5, 12.0
MOST_STORIES = 10
# Each story is continued once, and the best one for as long as that pays. The new stories get this much
# work, and more for each clue. Continuing a story counts as GROWING, and each explanation as one.
MOST_WORK, WORK_PER_CLUE, GROWING = 20, 20, 2
MOST_EXPLANATIONS, EXPLANATIONS_PER_CLUE = 30, 6
# Cards that are laid together are one beat. An open clue gets dearer with each, until it is written off.
DEBT_PER_BEAT, WRITTEN_OFF_BEATS = 1.5, 7
# So is a fan, whose cards follow each other within this time.
FANNED_NS = 700 * MS
# It also gets dearer with time, once a move has had long enough to be finished. But people may stop
# for minutes in the middle of one, so only for so long.
DEBT_PER_S, UNHURRIED_S, LONGEST_COUNTED_S = 0.4, 5.0, 12.0
# Open clues mostly belong to one unfinished move, so all but the dearest count by this share.
FURTHER_DEBTS = 0.25
# So many clues in one frame are several moves, as between two photos. A story that is half way through them
# may yet win, and the search takes this many times the trouble.
MANY_AT_ONCE, PHOTO_EFFORT = 5, 3
# Cheap explanations are followed up first: in that order, the clues that are still open count by this share.
STILL_OPEN = 0.6
MOST_HINTS = 30
_HINTS = ("nudged", "shown", "pause")


class _Price(NamedTuple):
    soon: float
    """Of a story whose open clues are about to be explained."""
    at_last: float
    """If they never are."""


class Step(Generic[State, Move]):
    def __init__(
        self, teller: Teller[State, Move], new: Sequence[Clue], so_far: Sequence[Clue], *, widely: bool
    ) -> None:
        self._teller, self._margin = teller, WIDE_MARGIN if widely else MARGIN
        self._facts = [clue for clue in new if clue.kind not in _HINTS]
        self._paused = any(clue.kind == "pause" for clue in new)
        self._nudged = any(clue.kind == "nudged" for clue in new)
        self._hints = [clue for clue in so_far if clue.kind in _HINTS][-MOST_HINTS:]
        is_photo = max(Counter(clue.latest_ns for clue in self._facts).values(), default=0) >= MANY_AT_ONCE
        self._effort = PHOTO_EFFORT if is_photo else 1
        self._in_the_photo = frozenset(self._facts if is_photo else ())
        self._began_ns, self._now_ns = new[0].earliest_ns, new[-1].earliest_ns
        self._beats: list[Clue] = []
        laid = [clue for clue in so_far if clue.kind == "came"]
        for before, clue in zip([None, *laid], laid, strict=False):
            fanned = before and before.zone == clue.zone and clue.latest_ns - before.latest_ns < FANNED_NS
            if not self._beats or (self._beats[-1].precedes(clue) and not fanned):
                self._beats.append(clue)
        self._ages: dict[Clue, int] = {}
        self._found: dict[Hashable, tuple[Story[State, Move], _Price]] = {}
        self._least = self._least_in_play = _Price(math.inf, math.inf)
        self._queue: list[tuple[float, int, Hashable]] = []
        self._grown: set[tuple[Hashable, float]] = set()
        self._order = count()
        self._work = 0

    def run(self, stories: Sequence[Story[State, Move]]) -> list[Story[State, Move]]:
        """The clues are left open, and explained in every way that may pay."""
        changed = []
        for old in sorted(stories, key=lambda story: story.cost_at_last):
            story = self._teller.with_clues(old, self._facts)
            for clue, debt in story.open:
                if debt.at_last and self._age(clue) >= WRITTEN_OFF_BEATS:
                    story = self._teller.written_off(story, clue, debt)
            self._keep(story, later=False)
            moving = any(self._now_ns - clue.latest_ns < UNHURRIED_S * SECOND for clue, _ in story.open)
            if self._paused or (self._nudged and moving) or not old.last or story.open != old.open:
                changed.append(story)
        for index, story in enumerate(changed):
            child = self._grow(story)
            while index < self._effort and child and _promise(child) < _promise(story):
                story, child = child, self._grow(child)
        self._work, most_work = 0, self._effort * (MOST_WORK + WORK_PER_CLUE * len(self._facts) ** 1.3)
        while self._queue and self._work < most_work:
            story, price = self._found[heapq.heappop(self._queue)[2]]
            if self._behind(story, price.soon, self._hoped(story)) <= self._margin:
                self._grow(story)
        behind = {story: self._behind(story, *price) for story, price in self._found.values()}
        near = [story for story in behind if behind[story] <= self._margin]
        return sorted(near, key=behind.__getitem__)[: MOST_STORIES * self._effort]

    def _grow(self, story: Story[State, Move]) -> Story[State, Move] | None:
        """Keeps the story's continuations, and gives the most promising one."""
        if (key := (self._key(story), story.cost)) in self._grown:
            return None
        self._grown.add(key)
        refused, children = False, []
        debts = {clue: self._debt(story, clue, debt) for clue, debt in story.open}
        explanations = self._teller.watcher.explanations(story.state, list(debts), self._hints)
        self._work += GROWING if debts else 1
        for explanation in islice(explanations, MOST_EXPLANATIONS + EXPLANATIONS_PER_CLUE * len(debts)):
            self._work += 1
            if explanation.if_refused and not refused:
                continue
            worth_it = self._may_pay(story, explanation, debts)
            child = self._teller.explained(story, explanation) if worth_it else None
            if not explanation.if_refused:
                refused = child is None or child.ends_in_a_foul
            if child is not None:
                self._keep(child, later=True)
                children.append(child)
        return min(children, key=_promise, default=None)

    def _may_pay(
        self, story: Story[State, Move], explanation: Explanation, debts: Mapping[Clue, float]
    ) -> bool:
        """Whether it is cheap enough to be worth asking the rules."""
        cost = story.cost + self._teller.price(explanation.costs)
        pieces = {clue.piece for clue in explanation.clues}
        rest = {clue: debts[clue] for clue in debts if clue.piece not in pieces} if pieces else {}
        hoped = cost + sum(debt for clue, debt in rest.items() if clue not in self._in_the_photo)
        return self._behind(story, cost + _together(rest.values()), hoped) <= self._margin

    def _hoped(self, story: Story[State, Move]) -> float:
        return story.cost + sum(debt.at_last for clue, debt in story.open if clue not in self._in_the_photo)

    def _key(self, story: Story[State, Move]) -> Hashable:
        """An innocent story is not merged into a guilty one: it is the defence."""
        return (
            self._teller.watcher.merge_key(story.state),
            tuple(clue for clue, _ in story.open),
            story.charge,
        )

    def _keep(self, story: Story[State, Move], *, later: bool) -> None:
        """With `later`, it is also queued to be continued."""
        soon = story.cost + _together([self._debt(story, clue, debt) for clue, debt in story.open])
        if self._behind(story, soon, self._hoped(story)) > self._margin:
            return
        key, price = self._key(story), _Price(soon, story.cost_at_last)
        old = self._found.get(key)
        if old is not None and old[0].cost <= story.cost + 1e-9:
            self._found[key] = self._teller.merged(old[0], story), old[1]
            return
        self._found[key] = self._teller.merged(story, old[0]) if old else story, price
        self._least = _Price(*map(min, self._least, price))
        if not story.over:
            self._least_in_play = _Price(*map(min, self._least_in_play, price))
        if later:
            heapq.heappush(self._queue, (_promise(story), next(self._order), key))

    def _behind(self, story: Story[State, Move], soon: float, at_last: float) -> float:
        """A story counts as near the best if it is so with its open clues soon explained, or never.

        One that has ended can explain nothing more, so it never crowds out those in which play goes on.
        """
        least = self._least if story.over else self._least_in_play
        return min(soon - least.soon, at_last - least.at_last)

    def _debt(self, story: Story[State, Move], clue: Clue, debt: Debt) -> float:
        if self._began_ns > debt.overdue_ns:
            return debt.at_last
        overtaken = PRICES[Cost.OUT_OF_ORDER] if clue.latest_ns < story.reached_ns else 0.0
        waited_s = min((self._now_ns - clue.latest_ns) / SECOND, LONGEST_COUNTED_S)
        waited = DEBT_PER_S * max(waited_s - UNHURRIED_S, 0)
        return min(debt.at_last, debt.at_first + overtaken + DEBT_PER_BEAT * self._age(clue) + waited)

    def _age(self, clue: Clue) -> int:
        if clue not in self._ages:
            self._ages[clue] = sum(map(clue.precedes, self._beats[-WRITTEN_OFF_BEATS:]))
        return self._ages[clue]


def _promise(story: Story[State, Move]) -> float:
    return story.cost + STILL_OPEN * (story.cost_at_last - story.cost)


def _together(debts: Collection[float]) -> float:
    dearest = max(debts, default=0.0)
    return dearest + FURTHER_DEBTS * (sum(debts) - dearest)
