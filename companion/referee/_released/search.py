"""Finds the lightest story that leads from the committed state to the table."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Generic

from companion.games.game import Foul, IllegalMove, Move, Rules, State
from companion.referee._released.stories import FOUL, MISFIT, Findings, Inference, Lead, View

# About 40 ms of a desktop's time. A whole turn that was missed takes some twenty states.
MOST_STATES = 400
# Weights this near are equal.
TIE = 1e-6


@dataclass(frozen=True)
class Link(Generic[State, Move]):
    """One move of a story."""

    before: State
    lead: Lead[Move]
    after: State
    foul: Foul | None = None
    stands: bool = False
    """An illegal move that was let stand, by a tap or because play went on."""

    @property
    def weight(self) -> float:
        return self.lead.cost + (FOUL if self.foul else 0.0)

    @property
    def held_back(self) -> bool:
        return self.foul is not None and not self.stands


Story = tuple[Link[State, Move], ...]


@dataclass(frozen=True)
class Verdict(Generic[State, Move]):
    story: Story[State, Move]
    misfits: int
    rivals: tuple[Story[State, Move], ...] = ()
    """Legal stories of the same weight, each with other scores."""
    gave_up: bool = False
    """There were more states than the search may look at, so a better story may exist."""


@dataclass(frozen=True)
class _Ending(Generic[State, Move]):
    story: Story[State, Move]
    state: State
    weight: float
    misfits: int
    retracted: int


class Search(Generic[State, Move, View]):
    """Best first. Each state is examined once, and a story is dropped when its moves alone weigh too much."""

    def __init__(
        self, rules: Rules[State, Move], inference: Inference[State, Move, View], view: View
    ) -> None:
        self._rules, self._inference, self._view = rules, inference, view
        self._frontier: list[tuple[float, int, float, int, Story[State, Move], State]] = []
        self._order = count()
        self._reached: dict[State, float] = {}
        self._endings: list[_Ending[State, Move]] = []
        self._lightest = float("inf")
        self._gave_up = False

    def run(self, start: State, story: Story[State, Move]) -> Verdict[State, Move]:
        """Go on from the story so far, and from before each of its moves that is in doubt."""
        self._reached[start] = 0.0
        weights = [0.0]
        for link in story:
            weights.append(weights[-1] + link.weight)
            self._reached.setdefault(link.after, weights[-1])
        self._push(0.0, weights[-1], 0, story, story[-1].after if story else start)
        contested = any(link.lead.alternatives for link in story)
        partial = contested and self._inference.examine(story[-1].after, self._view).partial
        for index, link in enumerate(story):
            for lead in () if partial else link.lead.alternatives:
                self._try_instead(story, index, lead)
        untried, gave_up = list(reversed(range(len(story)))), False
        for stuck in (False, True):
            doubted = [index for index in untried if self._doubts(story[index], stuck=stuck)]
            untried = [index for index in untried if index not in doubted]
            for index in doubted:
                self._push(0.0, weights[index], len(story) - index, story[:index], story[index].before)
            self._explore()
            best = self._best()
            # One plain move stays plain, though there are too many ways to tell the earlier ones again.
            plain = stuck and not gave_up and not best.misfits and best.story[: len(story) - 1] == story[:-1]
            gave_up = self._gave_up and not (plain and len(best.story) <= len(story) + 1)
            if not best.misfits and not any(link.held_back for link in best.story):
                break
        return Verdict(best.story, best.misfits, self._rivals(best), gave_up)

    def _try_instead(self, story: Story[State, Move], index: int, lead: Lead[Move]) -> None:
        old = story[index].lead
        others = (replace(old, alternatives=()), *(other for other in old.alternatives if other is not lead))
        edited, state = list(story[:index]), story[index].before
        leads = (replace(lead, alternatives=others), *(link.lead for link in story[index + 1 :]))
        for again, was in zip(leads, story[index:], strict=True):
            link = next(iter(self._links(state, [again])), None)
            if link is None:
                return
            edited.append(replace(link, stands=was.stands) if link.foul else link)
            state = link.after
        weight = sum(link.weight for link in edited)
        self._push(0.0, weight, len(story) - index, tuple(edited), state)

    def _doubts(self, link: Link[State, Move], *, stuck: bool) -> bool:
        return link.foul is not None or self._inference.doubts(
            link.before, link.lead.move, self._view, stuck=stuck
        )

    def _push(
        self, promise: float, weight: float, retracted: int, story: Story[State, Move], state: State
    ) -> None:
        heapq.heappush(self._frontier, (promise, next(self._order), weight, retracted, story, state))

    def _explore(self) -> None:
        while self._frontier:
            _, _, weight, retracted, story, state = heapq.heappop(self._frontier)
            if weight > self._lightest + TIE:
                continue
            if len(self._endings) >= MOST_STATES:
                self._gave_up = True
                return
            findings: Findings[Move] = self._inference.examine(state, self._view)
            left = findings.misfits * MISFIT + findings.strain
            self._endings.append(_Ending(story, state, weight + left, findings.misfits, retracted))
            self._lightest = min(self._lightest, weight + left)
            if weight < self._lightest - TIE:
                for link in self._links(state, findings.leads):
                    heavier = weight + link.weight
                    if heavier < self._reached.get(link.after, float("inf")) - TIE:
                        self._reached[link.after] = heavier
                        to_go = left if findings.to_go is None else findings.to_go
                        self._push(heavier + to_go, heavier, retracted, (*story, link), link.after)

    def _links(self, state: State, leads: Iterable[Lead[Move]]) -> Iterable[Link[State, Move]]:
        for lead in leads:
            try:
                yield Link(state, lead, self._rules.play(state, lead.move))
            except IllegalMove as refusal:
                try:
                    yield Link(state, lead, self._rules.play(state, lead.move, let_stand=True), refusal.foul)
                except IllegalMove:
                    continue

    def _best(self) -> _Ending[State, Move]:
        """Among equals, the one that takes back least of what the phones have shown."""
        return min(self._equals(), key=lambda ending: ending.retracted)

    def _equals(self) -> Sequence[_Ending[State, Move]]:
        return [ending for ending in self._endings if ending.weight <= self._lightest + TIE]

    def _rivals(self, best: _Ending[State, Move]) -> tuple[Story[State, Move], ...]:
        equals = self._equals()
        if len(equals) == 1:
            return ()
        by_scores = {self._rules.scores(best.state): best.story}
        for ending in equals:
            if not any(link.held_back for link in ending.story):
                by_scores.setdefault(self._rules.scores(ending.state), ending.story)
        return tuple(by_scores.values())[1:]
