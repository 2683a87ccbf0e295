"""A guided first game: the set-up step by step, then each rule once, when it first matters."""

from collections.abc import Iterable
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
    recalled: bool
    """Somebody went back to it, so neither the camera nor another rule takes it away."""


class Guide:
    """Picks the lesson to show. Given an earlier guide's `past`, it goes on from there."""

    def __init__(self, match: Match, past: Iterable[int] = ()) -> None:
        book = match.game.rulebook_for(match.header.setup)
        self._rules = dict(enumerate(book.rules, 1))
        self._steps = len(book.set_up)
        self.past = [number for number in past if number in self._rules]
        """The lessons that are behind the players, in order."""
        self.lesson: Lesson | None = None
        self._ahead: list[int] = []
        """Those that somebody went back from, the next one last."""

    def skip(self, number: int) -> None:
        """Somebody has done that step, or understood that rule. It may have gone by itself meanwhile."""
        if self.lesson and self.lesson.number == number:
            self.past.append(number)
            self.lesson = None

    def go_back(self, number: int | None, now_ns: int) -> None:
        """Show the lesson before that one, which is on show. None stands for a pause between lessons."""
        if self.past and number == (self.lesson.number if self.lesson else None):
            self._ahead += [number] if number else []
            self._show(self.past.pop(), now_ns, recalled=True)

    def follow(self, match: Match, now_ns: int) -> None:
        """Move on to the lesson that is due now."""
        if match.ledger.winners:
            self.lesson = None
            return
        while True:
            if self.lesson is None:
                number = self._ahead.pop() if self._ahead else self._next_due(match)
                if number is None:
                    return
                self._show(number, now_ns, recalled=bool(self._ahead))
            elif self._is_over(self.lesson, match, now_ns):
                self.skip(self.lesson.number)
            else:
                return

    def is_explaining(self, now_ns: int) -> bool:
        lesson = self.lesson
        return lesson is not None and (bool(lesson.steps) or lesson.recalled or now_ns < lesson.said_by_ns)

    def _is_over(self, lesson: Lesson, match: Match, now_ns: int) -> bool:
        has_lingered = now_ns > lesson.said_by_ns + _LINGERS_NS
        if lesson.recalled:
            return has_lingered
        if lesson.steps:
            is_played = any(done.entry.seat or done.entry.by_hand for done in match.ledger.standing)
            is_done = lesson.rule.is_done
            return is_played or bool(is_done and match.evidence.zones and is_done(match.evidence))
        return has_lingered or (now_ns >= lesson.said_by_ns and self._next_due(match) is not None)

    def _next_due(self, match: Match) -> int | None:
        for number, rule in self._rules.items():
            is_new = number not in self.past and not (self.lesson and self.lesson.number == number)
            if is_new and (number <= self._steps or (rule.matters and rule.matters(match.ledger.state))):
                return number
        return None

    def _show(self, number: int, now_ns: int, *, recalled: bool) -> None:
        rule, steps = self._rules[number], self._steps if number <= self._steps else 0
        said_by_ns = now_ns + len(Words()(rule.text).split()) * _WORD_NS
        self.lesson = Lesson(number, rule, steps, said_by_ns, recalled)
