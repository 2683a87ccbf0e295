"""The released `Inference` interface, answered by today's turn referee on a log of its own."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from companion.games.display import Picks, Prompt
from companion.games.game import Rules
from companion.log.ledger import Ledger, Step
from companion.referee._released.stories import Findings, Lead, Remark
from companion.referee.turns.doubts import CHECK_SCORES
from companion.referee.turns.referee import CardReferee
from companion.referee.turns.watcher import Watcher
from companion.table.evidence import SECOND, Evidence


class _View(NamedTuple):
    states: tuple[Any, ...]
    """Before each step, and after the last."""
    steps: tuple[Step[Any], ...]
    committed: int
    prompts: tuple[Prompt, ...]


class _StartingAt:
    """Rules whose game begins in a given state."""

    def __init__(self, rules: Rules[Any, Any], state: Any) -> None:
        self._rules, self.start = rules, lambda: state

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rules, name)


class WatcherInference:
    def __init__(self, rules: Rules[Any, Any], new_watcher: Callable[[], Watcher[Any, Any]]) -> None:
        self._rules, self._new_watcher = rules, new_watcher
        self._glanced = False
        self._start_at(rules.start())

    def _start_at(self, state: Any) -> None:
        self._ledger: Ledger[Any, Any] = Ledger(_StartingAt(self._rules, state))
        self._watcher = self._new_watcher()
        self._referee = CardReferee(self._ledger, self._watcher)
        self._first, self._told = state, {state}

    def glance(self, evidence: Evidence) -> None:
        self._glanced = True
        self._referee.observe(evidence)

    def look(self, evidence: Evidence, state: Any, still_s: float) -> _View:
        if state not in self._told:
            self._start_at(state)
            self._referee.observe(evidence)
        elif not self._glanced:
            self._referee.observe(evidence)
        if still_s == math.inf:
            self._referee.finish()
        else:
            self._referee.tick(self._watcher.history.changed_ns + round(still_s * SECOND))
        ledger = self._ledger
        states = (self._first, *(done.state for done in ledger.standing))
        steps = tuple(ledger.step_of(done.entry) for done in ledger.standing)
        self._told.update(states)
        return _View(states, steps, len(steps) - len(ledger.provisional), self._referee.outlook().prompts)

    def examine(self, state: Any, view: _View) -> Findings[Any]:
        if state not in view.states:
            return Findings(misfits=len(view.states))
        rest = view.steps[len(view.steps) - view.states[::-1].index(state) :]
        return Findings(len(rest), leads=[Lead(step.move, unchecked=step.unchecked) for step in rest[:1]])

    def cost_now(self, before: Any, lead: Lead[Any], view: _View) -> float:
        return lead.cost

    def doubts(self, before: Any, move: Any, view: _View, *, stuck: bool) -> bool:
        return (before, move) not in zip(view.states, (step.move for step in view.steps), strict=False)

    def certain(self, before: Any, move: Any, view: _View) -> bool:
        """Fouls come as remarks."""
        return False

    def final_moves(self, states: Sequence[Any], moves: Sequence[Any], view: _View) -> int:
        final = view.states[: view.committed + 1]
        return max((index for index, state in enumerate(states) if state in final), default=0)

    def remarks(self, state: Any, view: _View) -> Iterable[Remark]:
        """A corrected score is no move, so that question cannot be passed on."""
        return [Remark(prompt) for prompt in view.prompts if prompt.code != CHECK_SCORES]

    def answer(self, state: Any, view: _View, action_id: str, picks: Picks) -> Sequence[Any]:
        """The moves follow with the next view."""
        if any(form.id == action_id for prompt in self._referee.outlook().prompts for form in prompt.actions):
            self._referee.act(action_id, picks)
        return ()

    def as_it_lies(self, state: Any, view: _View) -> Any:
        return self._watcher.as_it_lies(state)
