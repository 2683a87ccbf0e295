"""What a stretch of a story had to assume, as far as it bears on whether a score is right."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from companion.games.game import Rules
from companion.referee.turns.chances import NEARER, Signs
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.doubts import differing_seats
from companion.referee.turns.lattice import Fork, merged_forks
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.story_log import StoryLog

TABLE = 0
"""In place of a seat: it may bear on any score."""
# Points are dear if their move assumes more than a plain foul does.
_DEAR = PRICES[Cost.FOUL] + 0.5


@dataclass
class Troubles:
    counts: Counter[tuple[str, int]] = field(default_factory=Counter)
    """By the name of the sign, and the seat."""
    forks: list[Fork] = field(default_factory=list)

    def __add__(self, other: "Troubles") -> "Troubles":
        return Troubles(self.counts + other.counts, self.forks + other.forks)

    def clear(self, seat: int) -> None:
        """That seat's score is known to be right."""
        self.counts = Counter({key: count for key, count in self.counts.items() if key[1] != seat})
        self.forks = [fork for fork in self.forks if not fork.points[seat - 1]]

    def signs(self, seat: int, prices: Mapping[Cost, float]) -> Signs:
        signs = {
            name: math.log1p(self.counts[name, seat] + self.counts[name, TABLE]) for name, _ in self.counts
        }
        margins = (max(fork.margin(prices), 0.0) for fork in self.forks if fork.points[seat - 1])
        return signs | {"rival": math.exp(-min(margins, default=math.inf) / NEARER)}


def troubles_of(
    rules: Rules[Any, Any],
    search: Search[Any, Any],
    log: StoryLog[Any, Any],
    story: Story[Any, Any],
    since: Story[Any, Any],
) -> Troubles:
    troubles, guesses = Troubles(forks=list(merged_forks(rules, story, since))), search.watcher.BLIND
    counts = troubles.counts
    for step in story.steps(since):
        counts["guesses", TABLE] += sum(cost in guesses for cost in step.assumed)
        counts["unexplained", TABLE] += step.assumed.count(Cost.UNEXPLAINED)
        counts["unexplained", TABLE] += sum(debt >= PRICES[Cost.FOUL] for debt in step.unpaid)
    for told in story.moves_since(since):
        untold = log.is_untold_foul(told)
        counts["untold_fouls", TABLE] += untold
        assumed = (cost for cost in told.explanation.costs if untold or cost is not Cost.FOUL)
        price = sum(search.habits.prices[cost] for cost in assumed)
        for seat in differing_seats(map(rules.scores, (told.before, told.after))):
            counts["unchecked_points", seat] += told.unchecked or untold
            counts["dear_points", seat] += price > _DEAR
            far_fetched = price > _DEAR and told.unchecked
            counts["unexplained", seat] += far_fetched or search.watcher.invents_a_card(told)
    return troubles
