"""Finds a game's first wrong move, and at which step the referee lost it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from companion.games.game import IllegalMove
from companion.match.match import Match
from companion.referee.referee import Press
from companion.referee.turns.referee import CardReferee
from companion.referee.turns.watcher import Explanation
from companion.simulation.scoring import judging
from companion.simulation.scoring.tape import Event
from companion.simulation.script import Played, Script
from companion.simulation.trial import new_match, verdict_on
from companion.table.evidence import SECOND
from companion.table.history import Clue

NOT_IN_THE_CLUES, NEVER_PROPOSED, PRUNED, OUTSCORED = (
    "not in the clues",
    "never proposed",
    "pruned",
    "outscored",
)
MISJUDGED, INVENTED, FALSE_FOUL = "misjudged", "invented", "false accusation"
# A move's clues come within this time of it.
SLACK_S = 2.0


class Mistake(NamedTuple):
    at_s: float
    seat: int | None
    move: str
    pieces: tuple[str, ...]
    why: str

    def __str__(self) -> str:
        pieces = f" ({' '.join(self.pieces)})" if self.pieces else ""
        return f"at {self.at_s:.1f} s, seat {self.seat or '-'}, {self.move}{pieces}: {self.why}"


def first_mistake(script: Script, events: Iterable[Event], match: Match) -> Mistake | None:
    """`match` has seen these events, with nobody answering. None if it is right, and accused nobody."""
    mistakes = [
        Mistake(entry.at_ms / 1000, entry.seat, entry.code, (), FALSE_FOUL)
        for entry in judging.false_accusations(script, match)
    ]
    mistakes += [
        Mistake(boom.at_s, boom.seat, f"{boom.verdict} press", (), MISJUDGED)
        for boom in script.booms
        if verdict_on(boom.seat, boom.at_s, match.ledger.entries) != boom.verdict
    ]
    scores = zip(script.setup.seats, script.scores, match.ledger.scores, strict=True)
    wrong = [
        (change, seat)
        for seat, true, shown in scores
        if true != shown
        for change in judging.wrong_changes(script, match, seat)
    ]
    if wrong:
        change, seat = min(wrong, key=lambda pair: pair[0].start_s)
        if move := change.played:
            why = _where_lost(script, events, move, seat, change.points)
            mistakes.append(Mistake(move.end_s, seat, f"{move.kind} for {change.points}", move.pieces, why))
        else:
            mistakes.append(Mistake(change.end_s, seat, f"a move for {-change.points}", (), INVENTED))
    return min(mistakes, key=lambda mistake: mistake.at_s, default=None)


def _where_lost(script: Script, events: Iterable[Event], move: Played, seat: int, points: int) -> str:
    """The game is refereed again, while a tracer watches the search."""
    match = new_match(script)
    if not isinstance(match.referee, CardReferee):
        return MISJUDGED
    tracer = _Tracer(match, match.referee, move, seat, points)
    for event in events:
        if not isinstance(event, Press):
            match.see(event)
            tracer.look()
            if event.at_ns / SECOND > move.end_s + judging.LOGGED_WITHIN_S:
                break
    if tracer.kept or tracer.proposed:
        return OUTSCORED if tracer.kept else PRUNED
    return NOT_IN_THE_CLUES if tracer.unseen else NEVER_PROPOSED


class _Tracer:
    """Follows one true move. Any move is taken for it that gives its seat its points at its time."""

    def __init__(
        self, match: Match, referee: CardReferee[Any, Any], move: Played, seat: int, points: int
    ) -> None:
        self.proposed = self.kept = False
        self.unseen = set(move.pieces)
        """Its pieces of which no clue speaks at that time."""
        self._rules, self._search = match.ledger.rules, referee.search
        self._move, self._seat, self._points = move, seat, points
        self._propose = self._search.watcher.explanations
        vars(self._search.watcher)["explanations"] = self._explanations

    def look(self) -> None:
        clues = self._search.watcher.history.clues
        self.unseen -= {clue.piece for clue in clues if self._is_then([clue])}
        self.kept = self.kept or any(
            self._is_then(told.explanation.clues) and self._gives_the_points(told.before, told.after)
            for story in (self._search.stories if self.proposed else ())
            for told in self._search.moves_of(story)
        )

    def _explanations(
        self, state: Any, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterator[Explanation]:
        for explanation in self._propose(state, clues, hints):
            if not self.proposed and self._is_then(explanation.clues):
                after = state
                with suppress(IllegalMove):
                    for move in explanation.moves:
                        before, after = after, self._rules.play(after, move, let_stand=True)
                        self.proposed |= self._gives_the_points(before, after)
            yield explanation

    def _is_then(self, clues: Iterable[Clue]) -> bool:
        from_ns, to_ns = (self._move.start_s - SLACK_S) * SECOND, (self._move.end_s + SLACK_S) * SECOND
        return any(clue.earliest_ns <= to_ns and clue.latest_ns >= from_ns for clue in clues)

    def _gives_the_points(self, before: Any, after: Any) -> bool:
        old, new = (self._rules.scores(state)[self._seat - 1] for state in (before, after))
        return new - old == self._points
