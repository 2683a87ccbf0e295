"""A story is one way in which the game may have gone: its moves, its cost, and the clues left open."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic

from companion.games.game import Foul, IllegalMove, Move, Rules, State
from companion.referee.turns.costs import ODD, PRICES, Cost, Habits
from companion.referee.turns.watcher import Debt, Explanation, Told, Watcher
from companion.table.clues import CARRIED_NS
from companion.table.evidence import SECOND
from companion.table.history import Clue

# For deciding what to show, an open clue gets this much dearer each second.
DEBT_PER_S = 3.0
# A move that is told after one that was seen later is out of order: once more for each of these times.
LATE_NS = (0, 4 * SECOND)
CHARGED_MOVES = 6


@dataclass(frozen=True, eq=False, slots=True)
class Story(Generic[State, Move]):
    state: State
    last: Told[State, Move] | None
    open: tuple[tuple[Clue, Debt], ...]
    """The clues that it has not explained."""
    cost: float
    reached_ns: int
    """It has explained a clue that came no earlier than this."""
    origin: "Story[State, Move] | None"
    """What it was before the latest clues."""
    guessed_ns: int = -(2**62)
    """When it last had to assume something odd, apart from a foul."""
    over: bool = False
    assumed: tuple[Cost, ...] = ()
    """Since its origin, as are the next two."""
    unpaid: tuple[float, ...] = ()
    """The debts of the clues that it has written off."""
    merged: "tuple[tuple[Story[State, Move], Story[State, Move]], ...]" = ()
    """What it was when a dearer story came to the same table with another score, and that story."""

    def steps(self, since: "Story[State, Move] | None" = None) -> Iterator["Story[State, Move]"]:
        """The story and its origins, the latest first."""
        step: Story[State, Move] | None = self
        while step is not None and step is not since:
            yield step
            step = step.origin

    def moves_since(self, earlier: "Story[State, Move]") -> list[Told[State, Move]]:
        moves, told = [], self.last
        while told is not None and told is not earlier.last:
            moves.append(told)
            told = told.earlier
        return moves[::-1]

    @property
    def cost_at_last(self) -> float:
        return self.cost + sum(debt.at_last for _, debt in self.open)

    @property
    def ends_in_a_foul(self) -> bool:
        return self.last is not None and Cost.FOUL in self.last.explanation.costs

    @property
    def charge(self) -> tuple[str, int | None] | None:
        """The rule and seat of a foul among its last moves, of which somebody may yet be accused."""
        return next(((told.foul.code, told.foul.seat) for told in self.last_moves() if told.foul), None)

    def last_moves(self) -> Iterator[Told[State, Move]]:
        told = self.last
        for _ in range(CHARGED_MOVES):
            if told is not None:
                yield told
                told = told.earlier

    def cost_now(self, now_ns: int) -> float:
        return self.cost + sum(
            min(debt.at_last, debt.at_first + DEBT_PER_S * max(now_ns - clue.latest_ns, 0) / SECOND)
            for clue, debt in self.open
        )


class Teller(Generic[State, Move]):
    """Makes longer stories from shorter ones, by the game's rules and at this table's prices."""

    def __init__(self, rules: Rules[State, Move], watcher: Watcher[State, Move]) -> None:
        self._rules, self.watcher, self.habits = rules, watcher, Habits()
        self._played: dict[tuple[int, Move], tuple[State, State | None, Foul | None]] = {}

    def forget(self) -> None:
        self._played.clear()

    def price(self, costs: Iterable[Cost]) -> float:
        return sum(map(self.habits.prices.__getitem__, costs))

    def with_clues(self, story: Story[State, Move], new: Sequence[Clue]) -> Story[State, Move]:
        counted = {clue.zone for clue in new if clue.kind == "backs"}
        kept = [clue for clue, _ in story.open if clue.kind != "backs" or clue.zone not in counted]
        still_open = self._open(story.state, [*kept, *new], story.reached_ns) if new else story.open
        return Story(
            story.state,
            story.last,
            still_open,
            story.cost,
            story.reached_ns,
            story,
            story.guessed_ns,
            story.over,
        )

    def explained(self, story: Story[State, Move], explanation: Explanation) -> Story[State, Move] | None:
        """None if the moves cannot be made."""
        state, steps = story.state, []
        for move in explanation.moves:
            after, foul = self._play(state, move)
            if after is None or (foul and explanation.only_if_legal):
                return None
            steps.append((state, move, after, foul))
            state = after
        costs = (Cost.MOVE, *explanation.costs, *self.watcher.surprises(story.state, state))
        costs += (Cost.FOUL,) * sum(foul is not None for *_, foul in steps)
        clues, reached_ns = explanation.clues, story.reached_ns
        others = _without(story, clues, with_their_ways=bool(steps))
        over, cost, unpaid = bool(self._rules.winners(state)), story.cost, story.unpaid
        if over and not story.over:
            # Tidying up excuses nothing that happened before the last card was laid.
            end_ns = max([reached_ns, *(clue.latest_ns for clue in clues if clue.kind == "came")])
            owed = {
                c: debt.at_last
                for c, debt in story.open
                if c in others and c.latest_ns < (end_ns if self.watcher.debt(state, c) else reached_ns)
            }
            others = [clue for clue in others if clue not in owed]
            cost, unpaid = cost + sum(owed.values()), (*unpaid, *owed.values())
        rest = self._open(state, others, reached_ns)
        if clues:
            # A card may be in the air for long, but it is laid down in its turn.
            laid = [clue for clue in clues if clue.kind == "came"]
            costs += _lateness(
                reached_ns - min([c.latest_ns for c in laid] or [max(c.latest_ns for c in clues)])
            )
            start_ns = min(clue.earliest_ns for clue in laid or clues)
            left_open = {clue for clue, _ in rest}
            passed = [clue.latest_ns for clue in others if clue.kind == "came" and clue not in left_open]
            costs += _lateness(start_ns - min(passed, default=start_ns))[:1]
            reached_ns = max(reached_ns, min(clue.earliest_ns for clue in clues))
        last, priced = story.last, explanation._replace(costs=costs)
        for step in steps:
            last = Told(last, *step, priced)
        guessed_ns = story.guessed_ns
        if Cost.FOUL not in costs and not ODD.isdisjoint(costs):
            guessed_ns = max(guessed_ns, reached_ns, *(clue.latest_ns for clue in clues))
        cost += self.price(costs)
        since_origin = story.assumed + costs, unpaid, story.merged
        return Story(state, last, rest, cost, reached_ns, story.origin, guessed_ns, over, *since_origin)

    def written_off(self, story: Story[State, Move], clue: Clue, debt: Debt) -> Story[State, Move]:
        if all(clue is not other for other, _ in story.open):
            return story
        mending = Explanation(self.watcher.write_off(story.state, clue), (clue,), (Cost.UNSEEN,))
        after = self.explained(story, mending) or self.explained(story, Explanation((), (clue,))) or story
        is_odd = debt.at_last > PRICES[Cost.PUT_BACK]
        return replace(
            after,
            cost=story.cost + debt.at_last,
            guessed_ns=max(story.guessed_ns, clue.latest_ns) if is_odd else story.guessed_ns,
            assumed=story.assumed,
            unpaid=(*story.unpaid, debt.at_last),
        )

    def merged(self, story: Story[State, Move], rival: Story[State, Move]) -> Story[State, Move]:
        """The two have come to the same table, and only the cheaper one goes on."""
        scores = self._rules.scores(rival.state)
        if scores == self._rules.scores(story.state):
            return story
        return replace(story, merged=(*story.merged, (story, rival)))

    def _play(self, state: State, move: Move) -> tuple[State | None, Foul | None]:
        if (key := (id(state), move)) not in self._played:
            after = foul = None
            try:
                after = self._rules.play(state, move)
            except IllegalMove as refusal:
                foul = refusal.foul
                if foul.code != "impossible":
                    with suppress(IllegalMove):
                        after = self._rules.play(state, move, let_stand=True)
            self._played[key] = state, after, foul
        return self._played[key][1:]

    def _open(self, state: State, clues: Sequence[Clue], reached_ns: int) -> tuple[tuple[Clue, Debt], ...]:
        """The clues that the state does not agree with. A piece's later clues wait for its first."""
        result: list[tuple[Clue, Debt]] = []
        first: dict[str, Clue] = {}
        for clue in clues:
            debt = self.watcher.debt(state, clue)
            if debt is None and clue.kind != "backs" and clue.piece in first:
                went = first[clue.piece]
                is_back = clue.kind == "came" and went.kind != "came"
                if is_back and self._undoes(clue, went, (other for other, _ in result), reached_ns):
                    # It left, and came to where the state has it.
                    del first[clue.piece]
                    result = [entry for entry in result if entry[0].piece != clue.piece]
                else:
                    debt = Debt(0.0, 0.0)
            if debt is not None:
                first.setdefault(clue.piece, clue)
                result.append((clue, debt))
        return tuple(result)

    def _undoes(self, came: Clue, went: Clue, still_open: Iterable[Clue], reached_ns: int) -> bool:
        """Tidying up brings cards back too, but it undoes nothing that people have gone on from."""
        history = self.watcher.history
        if history.takes_back or not (went.sure or round(went.slot - came.slot)):
            return True
        laid = (c for c in still_open if c.kind == "came" and went.precedes(c))
        taken = (c for c in history.clues if c.kind == "left" and c.precedes(came))
        since = (*laid, *(clue for clue in taken if clue.earliest_ns - went.latest_ns > CARRIED_NS))
        return went.latest_ns >= reached_ns and all(clue.piece == came.piece for clue in since)


def _lateness(late_ns: int) -> tuple[Cost, ...]:
    return (Cost.OUT_OF_ORDER,) * sum(late_ns > step for step in LATE_NS)


def _without(story: Story[State, Move], explained: Sequence[Clue], *, with_their_ways: bool) -> list[Clue]:
    """The open clues that remain. A move that explains where a piece came explains its way there too."""
    rest, done = [], set()
    for clue, _ in reversed(story.open):
        if clue in explained and clue.kind != "backs" and with_their_ways:
            done.add(clue.piece)
        elif clue not in explained and clue.piece not in done:
            rest.append(clue)
    return rest[::-1]
