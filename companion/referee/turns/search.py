"""Keeps the likeliest stories behind the clues, and goes back over them when hindsight changes a clue."""

from itertools import islice
from typing import Generic

from companion.games.game import Move, Rules, State
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.step import Step
from companion.referee.turns.story import Story, Teller
from companion.referee.turns.watcher import Told, Watcher
from companion.table.evidence import MS, SECOND
from companion.table.history import Clue

# Hindsight reaches back at least this far: longer than an arm rests, and than a Taler is late.
HINDSIGHT_NS, HINDSIGHT_CLUES = 40 * SECOND, 40
# Clues that follow each other this closely are taken in one step, for at most so long.
CLOSE_NS, AT_ONCE_NS = 550 * MS, 1500 * MS
# Where even the best story pays for a foul or as much within this time, the true one may have been dropped
# too soon. That stretch gets a second look with a wider margin, and so does the time that follows it.
DEAR, STRETCH_NS, FOLLOWING_NS = PRICES[Cost.FOUL], 15 * SECOND, 4 * SECOND


class Search(Generic[State, Move]):
    def __init__(self, rules: Rules[State, Move], watcher: Watcher[State, Move]) -> None:
        self._rules, self.watcher, self._history = rules, watcher, watcher.history
        self._teller = Teller(rules, watcher)
        self.habits = self._teller.habits
        self._beams: list[tuple[int, list[Story[State, Move]]]] = []
        """The stories after so many clues. The first is the one that is settled."""
        self._dear: list[range] = []
        """The times that get a second look."""

    def start(self, state: State) -> None:
        self._beams = [(0, [Story(state, None, (), 0.0, 0, None, over=bool(self._rules.winners(state)))])]
        self._history.start_again(self.watcher.places(state))

    @property
    def stories(self) -> list[Story[State, Move]]:
        return self._beams[-1][1]

    @property
    def settled(self) -> Story[State, Move]:
        return self._beams[0][1][0]

    def moves_of(self, story: Story[State, Move]) -> list[Told[State, Move]]:
        """Those that are not settled."""
        return story.moves_since(self.settled)

    def catch_up(self) -> bool:
        """Take in the clues that are new or changed, and say whether there were any."""
        clues, unchanged = self._history.clues, self._history.clues.unchanged
        if unchanged == len(clues) == self._beams[-1][0]:
            return False
        # What was seen in one frame may be reported over several, and is still one step.
        if 0 < unchanged < len(clues) and clues[unchanged].earliest_ns <= clues[unchanged - 1].earliest_ns:
            unchanged -= clues[unchanged].kind == "came"
        self._go_on_from(unchanged)
        if (since_ns := self._dear_since_ns()) is not None:
            self._go_on_from(next(index for index, clue in enumerate(clues) if clue.earliest_ns >= since_ns))
        clues.unchanged = len(clues)
        return True

    def _go_on_from(self, count: int) -> None:
        clues = self._history.clues
        while self._beams[-1][0] > count:
            self._beams.pop()
        while (start := self._beams[-1][0]) < len(clues):
            end = start + 1
            while end < len(clues) and _is_with(clues[end], clues[end - 1], clues[start]):
                end += 1
            widely = any(clues[start].earliest_ns in stretch for stretch in self._dear)
            step = Step(self._teller, clues[start:end], clues[:end], widely=widely)
            self._beams.append((end, step.run(self.stories)))

    def _dear_since_ns(self) -> int | None:
        """Notes the latest stretch if it has just become dear, and gives its start."""
        clues = self._history.clues
        now_ns = max((clue.earliest_ns for clue in clues), default=0)
        since_ns = max(now_ns - STRETCH_NS, self._dear[-1].stop if self._dear else 0)
        best = min(self.stories, key=lambda story: story.cost_at_last)
        recent = sum(clues[count - 1].earliest_ns >= since_ns for count, _ in self._beams[1:])
        steps = list(islice(best.steps(), recent))
        paid = self._teller.price(cost for step in steps for cost in step.assumed if cost is not Cost.MOVE)
        paid += sum(debt for step in steps for debt in step.unpaid)
        # Between photos much is always guessed, and the search is wide as it is.
        if best.over or not self._history.shows_arms or paid < DEAR:
            return None
        self._dear = [*self._dear[-3:], range(since_ns, now_ns + FOLLOWING_NS)]
        return since_ns

    def ripe(self, now_ns: int) -> int:
        """How many steps lie beyond hindsight."""
        clues = self._history.clues
        old = sum(now_ns - clue.latest_ns > HINDSIGHT_NS for clue in clues[:-HINDSIGHT_CLUES])
        return sum(0 < count <= old for count, _ in self._beams)

    def after(self, steps: int, story: Story[State, Move]) -> Story[State, Move]:
        """What a story was after its first steps that are not settled."""
        return next(islice(story.steps(), len(self._beams) - 1 - steps, None))

    def settle(self, best: Story[State, Move], steps: int | None = None) -> list[Story[State, Move]]:
        """Make a story's first steps final, by default all, and return the stories that are dropped."""
        steps = len(self._beams) - 1 if steps is None else steps
        root = self.after(steps, best)
        for explanation in {id(t.explanation): t.explanation for t in self.moves_of(root)}.values():
            self.habits.learn(explanation.costs)
        before, count = self.stories, self._beams[steps][0]
        beams = [(0, [root])]
        for later, stories in self._beams[steps + 1 :]:
            beams.append((later - count, [story for story in stories if story.origin in beams[-1][1]]))
        self._beams = beams
        self._history.forget(count)
        self._teller.forget()
        return [story for story in before if story not in self.stories]


def _is_with(clue: Clue, before: Clue, first: Clue) -> bool:
    return clue.earliest_ns <= min(before.earliest_ns + CLOSE_NS, first.earliest_ns + AT_ONCE_NS)
