"""When the turn referee speaks: each remark waits for its time, is logged once, and goes by itself."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from companion.games.display import Form, Prompt
from companion.log.ledger import Ledger
from companion.referee.turns.watcher import Remark
from companion.table.evidence import SECOND
from companion.wording import say

NEVER_NS = 2**62
# A foul or a question that is gone for less than this, while a card is in the air, is still the same one.
FLICKER_NS = 2 * SECOND
# A table that has been reminded of something this often has heard it, and plays its own way.
MOST_REMINDERS = 2
# One answer may raise the next question: "Finished?", and then a tie.
LAST_QUESTIONS = 6
AS_IT_LIES = Form("as-it-lies", say("referee.as-it-lies"))
_URGENCY = {"foul": 0, "question": 1, "notice": 2, "step": 3}


@dataclass
class _Tracked:
    remark: Remark
    since_ns: int
    shown: bool = False
    answered: bool = False

    @property
    def due_ns(self) -> int:
        after_ns = self.remark.after_s * SECOND
        return NEVER_NS if after_ns >= NEVER_NS else self.since_ns + round(after_ns)


class Prompter:
    def __init__(self, ledger: Ledger[Any, Any]) -> None:
        self._ledger = ledger
        self._tracked: dict[tuple[str, int | None], _Tracked] = {}
        self._lapsed: dict[tuple[str, int | None], tuple[_Tracked, int]] = {}
        self._reminders = Counter(entry.code for entry in ledger.entries if entry.kind == "notice")
        self.next_ns = NEVER_NS
        """When the next remark will be due."""

    def hold(self, remarks: Iterable[Remark], now_ns: int) -> None:
        """These are all the remarks that are made now."""
        self._lapsed = {key: lapse for key, lapse in self._lapsed.items() if now_ns - lapse[1] < FLICKER_NS}
        before, self._tracked = (
            {key: tracked for key, (tracked, _) in self._lapsed.items()} | self._tracked,
            {},
        )
        for remark in remarks:
            key = remark.prompt.code, remark.prompt.seat
            if key not in self._tracked and (key in before or not self._is_worn_out(remark.prompt)):
                tracked = self._tracked[key] = before.get(key) or _Tracked(remark, now_ns)
                # A step that has become a question is put anew, so that the log has it.
                tracked.shown &= tracked.answered or tracked.remark.prompt.kind == remark.prompt.kind
                tracked.remark = remark
        self._lapsed = {
            key: self._lapsed.get(key, (tracked, now_ns))
            for key, tracked in before.items()
            if key not in self._tracked
            and tracked.shown
            and tracked.remark.prompt.kind in ("foul", "question")
        }
        for tracked in self._tracked.values():
            if not tracked.shown and now_ns >= tracked.due_ns:
                self._show(tracked)
        waiting = (tracked.due_ns for tracked in self._tracked.values() if not tracked.shown)
        self.next_ns = min(waiting, default=NEVER_NS)

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        open_ones = (
            tracked.remark.prompt
            for tracked in self._tracked.values()
            if tracked.shown and not tracked.answered
        )
        return tuple(sorted(open_ones, key=lambda prompt: _URGENCY[prompt.kind]))

    def was_shown(self, code: str, seat: int | None) -> bool:
        return (code, seat) in self._tracked and self._tracked[code, seat].shown

    def forget(self, code: str, seat: int | None) -> None:
        """It is over, so the same again is a new remark, even with no break."""
        self._tracked.pop((code, seat), None)

    def dismiss(self, prompt: Prompt) -> None:
        """It stays quiet for as long as it is made without a break."""
        if tracked := self._tracked.get((prompt.code, prompt.seat)):
            tracked.answered = True

    def ask_at_once(self, but: str) -> None:
        """Put every question that is still waiting for its time, except the one with that code."""
        for tracked in self._tracked.values():
            if (
                not tracked.shown
                and tracked.remark.prompt.kind == "question"
                and tracked.remark.prompt.code != but
            ):
                self._show(tracked)

    def last_questions(self, but: str) -> Iterator[tuple[Prompt, str]]:
        """At a recording's end: each open question and its best guess. Answer one before taking the next."""
        for _ in range(LAST_QUESTIONS):
            self.ask_at_once(but)
            prompt = next((prompt for prompt in self.prompts if prompt.best_guess), None)
            if prompt is None or prompt.best_guess is None:
                return
            yield prompt, prompt.best_guess

    def _is_worn_out(self, prompt: Prompt) -> bool:
        return prompt.kind == "notice" and self._reminders[prompt.code] >= MOST_REMINDERS

    def _show(self, tracked: _Tracked) -> None:
        tracked.shown = True
        prompt = tracked.remark.prompt
        if self._is_worn_out(prompt):
            tracked.answered = True
            return
        self._reminders[prompt.code] += prompt.kind == "notice"
        if prompt.kind != "step":
            self._ledger.note(prompt.kind, prompt.code, prompt.text, prompt.seat)


def let_stand_id(prompt: Prompt) -> str:
    return f"let-stand-{prompt.code}-{prompt.seat or 0}"


def with_ways_out(remark: Remark) -> Remark:
    """A foul with no actions of its own can be let stand, or the table taken as it lies."""
    prompt = remark.prompt
    if prompt.kind != "foul" or prompt.actions:
        return remark
    actions = (Form(let_stand_id(prompt), say("referee.let-stand")), AS_IT_LIES)
    return replace(remark, prompt=replace(prompt, actions=actions))
