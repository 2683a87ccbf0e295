"""Holds a match's log against what the bots really did."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from companion.log.entries import Entry
from companion.match.match import Match
from companion.simulation.script import Played, Script, StagedFoul

# A score may lag this long behind the end of its move before it counts as wrong.
LAG_S = 3.0
SAMPLE_S = 0.5
# A warning concerns a move if it comes during it, or this soon after it.
WARNS_WITHIN_S = 15.0
# A change of score that is logged later than this after a move is not that move's.
LOGGED_WITHIN_S = 60.0


class ScoreChange(NamedTuple):
    """Of one seat's score, by a real move or by a logged one."""

    start_s: float
    end_s: float
    points: int
    mover: int | None
    unchecked: bool = False
    played: Played | None = None


def accusations(match: Match) -> list[Entry]:
    return [entry for entry in match.ledger.entries if entry.is_foul and not entry.by_hand]


def during(entry: Entry, foul: StagedFoul) -> bool:
    return foul.start_s * 1000 - 1 <= entry.at_ms <= foul.end_s * 1000 + 1


def blames_its_seat(entry: Entry, foul: StagedFoul) -> bool:
    return during(entry, foul) and foul.seat in (None, entry.seat)


def catches(entry: Entry, foul: StagedFoul) -> bool:
    return blames_its_seat(entry, foul) and entry.code == foul.code


def false_accusations(script: Script, match: Match) -> list[Entry]:
    return [entry for entry in accusations(match) if not any(catches(entry, foul) for foul in script.fouls)]


def has_wrong_winners(script: Script, match: Match) -> bool:
    """In a match that the referee did not see end, people take the leaders for the winners."""
    scores = match.ledger.scores
    if match.ledger.winners and script.winners:
        return set(match.ledger.winners) != set(script.winners)
    return [score == max(scores) for score in scores] != [
        score == max(script.scores) for score in script.scores
    ]


def wrong_score_seconds(script: Script, match: Match) -> int:
    """For how long some seat was shown a score that it neither had, was about to get, nor had just had."""
    moves, entries = _moves(script), match.ledger.entries
    true = [(0,) * script.setup.players, *(move.scores for move in moves)]
    shown = [true[0], *(entry.scores for entry in entries)]
    starts = list(accumulate((move.start_s for move in reversed(moves)), min))[::-1]
    ends = list(accumulate((move.end_s + LAG_S for move in moves), max))
    logged = list(accumulate((entry.at_ms / 1000 for entry in entries), max))
    wrong = 0
    for step in range(int(match.ledger.now_ms / 1000 / SAMPLE_S)):
        seconds = step * SAMPLE_S
        allowed = true[bisect_right(ends, seconds) : bisect_right(starts, seconds) + 1]
        now = shown[bisect_right(logged, seconds)]
        wrong += now not in allowed and any(
            score not in had for score, *had in zip(now, *allowed, strict=True)
        )
    return round(wrong * SAMPLE_S)


def is_silently_wrong(script: Script, match: Match, answered: Match) -> bool:
    """Whether a score is wrong by moves that nothing warned of. A question that, truthfully answered, puts
    the score right has warned of it, whenever it came."""
    scores = zip(script.setup.seats, script.scores, match.ledger.scores, answered.ledger.scores, strict=True)
    return any(true not in shown and _unwarned_points(script, match, seat) for seat, true, *shown in scores)


def _moves(script: Script) -> Sequence[Played]:
    """A script that records no moves is one long move."""
    return script.played or [Played(None, 0.0, script.now_s, "game", (), script.scores)]


def _unwarned_points(script: Script, match: Match, seat: int) -> int:
    wrong = wrong_changes(script, match, seat)
    return sum(change.points for change in wrong if not _was_warned_of(change, seat, script, match))


def wrong_changes(script: Script, match: Match, seat: int) -> list[ScoreChange]:
    """Pairs real and logged changes of a score off, and gives the rest, with the points that each lacks."""
    moves, entries = _moves(script), [done.entry for done in match.ledger.standing]
    missed = [
        ScoreChange(move.start_s, move.end_s, points, move.seat, played=move)
        for move, points in zip(moves, _steps([move.scores[seat - 1] for move in moves]), strict=True)
        if points
    ]
    invented = []
    for entry, points in zip(entries, _steps([entry.scores[seat - 1] for entry in entries]), strict=True):
        at_s = entry.at_ms / 1000
        same = [
            real
            for real in missed
            if real.points == points and real.start_s - 1 <= at_s <= real.end_s + LOGGED_WITHIN_S
        ]
        if same:
            missed.remove(same[-1])
        elif points:
            invented.append(ScoreChange(at_s - LAG_S, at_s, -points, entry.seat, entry.unchecked))
    return [*missed, *invented]


def _steps(scores: Sequence[int]) -> list[int]:
    return [after - before for before, after in zip([0, *scores], scores, strict=False)]


def _was_warned_of(wrong: ScoreChange, seat: int, script: Script, match: Match) -> bool:
    """By a question or a foul, or by a mark on the move itself: an unchecked one before its seat's next."""
    seats, start_ms, end_s = (seat, wrong.mover), wrong.start_s * 1000 - 1, wrong.end_s + WARNS_WITHIN_S
    later = (move for move in script.played if move.start_s > wrong.end_s and move.seat == seat)
    next_s = next((move.end_s for move in later if move.scores != script.scores_at(move.start_s)), end_s)
    said = (entry for entry in match.ledger.entries if entry.kind in ("question", "foul"))
    marked = (done.entry for done in match.ledger.standing if done.entry.unchecked)
    return (
        wrong.unchecked
        or any(entry.seat in (*seats, None) and start_ms <= entry.at_ms <= end_s * 1000 for entry in said)
        or any(
            entry.seat in seats and start_ms <= entry.at_ms <= min(next_s, end_s) * 1000 for entry in marked
        )
    )
