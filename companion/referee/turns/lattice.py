"""The places where a game's story might have gone another way, kept to be decided again at its end."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from companion.games.game import Rules
from companion.referee.turns.costs import Cost
from companion.referee.turns.story import Story


class Fork(NamedTuple):
    """How a rival differed from the story that was kept. Each number is the rival's, less that story's."""

    points: tuple[int, ...]
    assumed: Mapping[Cost, int]
    debts: float

    @property
    def changes(self) -> list[tuple[int, int]]:
        """Each seat to which the rival gives another score, and how many points more."""
        return [(seat, more) for seat, more in enumerate(self.points, 1) if more]

    def margin(self, prices: Mapping[Cost, float]) -> float:
        """How much dearer the rival is at these prices."""
        return self.debts + sum(prices[cost] * count for cost, count in self.assumed.items())


def fork_between(rules: Rules[Any, Any], kept: Story[Any, Any], rival: Story[Any, Any]) -> Fork:
    """The two have taken in the same clues."""
    assumed: Counter[Cost] = Counter()
    debts = (rival.cost_at_last - rival.cost) - (kept.cost_at_last - kept.cost)
    for ours, theirs in zip(kept.steps(), rival.steps(), strict=False):
        if ours is theirs:
            break
        assumed.update(theirs.assumed)
        assumed.subtract(ours.assumed)
        debts += sum(theirs.unpaid) - sum(ours.unpaid)
    scores = zip(rules.scores(kept.state), rules.scores(rival.state), strict=True)
    return Fork(tuple(theirs - ours for ours, theirs in scores), assumed, debts)


def merged_forks(rules: Rules[Any, Any], story: Story[Any, Any], since: Story[Any, Any]) -> Iterator[Fork]:
    for step in story.steps(since):
        yield from (fork_between(rules, kept, rival) for kept, rival in step.merged)
