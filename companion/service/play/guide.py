"""A guided first game: the set-up step by step, then each rule once, when it first matters."""

from typing import NamedTuple

from companion.games.rulebook import Rule
from companion.match.match import Match
from companion.table.evidence import MS, SECOND
from companion.wording import Words

# The pace of a voice that speaks to children.
_WORD_NS = 420 * MS
# A rule stays up this long after it was said, unless another one matters.
_LINGERS_NS = 25 * SECOND


class Lesson(NamedTuple):
    number: int
    """Its rule's place in the rulebook, from 1. The steps of the set-up come first."""
    rule: Rule
    steps: int
    """How many steps the set-up has, if this is one of them; else 0."""
    said_by_ns: int
    """When it has been read out."""


class Guide:
    """Picks the lesson to show. After a restart, what mattered earlier counts as explained."""

    def __init__(self, match: Match) -> None:
        book = match.game.rulebook_for(match.header.setup)
        earlier = [standing.state for standing in match.ledger.standing[:-1]]
        self._steps = len(book.set_up)
        self._set_up = dict(enumerate(book.set_up, 1))
        self._rules = {
            number: rule
            for number, rule in enumerate((*book.turn, *book.example, *book.end), self._steps + 1)
            if rule.matters and not any(map(rule.matters, earlier))
        }
        self._lesson: Lesson | None = None

    def skip(self, number: int) -> None:
        """Somebody has done that step, or understood that rule. It may have gone by itself meanwhile."""
        if self._lesson is not None and self._lesson.number == number:
            self._set_up.pop(number, None)
            self._lesson = None

    def follow(self, match: Match, now_ns: int) -> Lesson | None:
        """What to show now."""
        if match.ledger.winners:
            return None
        if step := self._next_step(match):
            if self._lesson is None or self._lesson.number != step:
                self._show(step, self._set_up[step], self._steps, now_ns)
            return self._lesson
        if self._lesson and (self._lesson.steps or now_ns > self._lesson.said_by_ns + _LINGERS_NS):
            self._lesson = None
        if self._lesson is None or now_ns >= self._lesson.said_by_ns:
            state = match.ledger.state
            due = (number for number, rule in self._rules.items() if rule.matters and rule.matters(state))
            if number := next(due, 0):
                self._show(number, self._rules.pop(number), 0, now_ns)
        return self._lesson

    def _next_step(self, match: Match) -> int:
        """0 once all are done, or somebody plays."""
        if self._set_up and any(done.entry.seat or done.entry.by_hand for done in match.ledger.standing):
            self._set_up.clear()
        for number, rule in list(self._set_up.items()):
            if not (rule.is_done and match.evidence.zones and rule.is_done(match.evidence)):
                return number
            del self._set_up[number]
        return 0

    def _show(self, number: int, rule: Rule, steps: int, now_ns: int) -> None:
        self._lesson = Lesson(number, rule, steps, now_ns + len(Words()(rule.text).split()) * _WORD_NS)
