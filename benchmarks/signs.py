"""Notes what a card game's referee went by, beside the truth, for `benchmarks.fit`."""

from collections import Counter, defaultdict
from contextlib import contextmanager
from unittest.mock import patch

from companion.referee.turns import proof
from companion.referee.turns.chances import FITTED, chance
from companion.table.evidence import SECOND

# The referee weighs a foul more often than this, for as long as it suspects it.
BREAK_S = 1.1


@contextmanager
def suspicions():
    """Gives the signs of each foul whenever it is weighed, with the time, by its search, code and seat."""
    weighed, signs_of = defaultdict(list), proof.signs_of_a_foul

    def noting(told, best, costs, search):
        signs, at_s = signs_of(told, best, costs, search), search.watcher.history.evidence.at_ns / SECOND
        weighed[search, told.foul.code, told.foul.seat].append((at_s, signs))
        return signs

    with patch.object(proof, "signs_of_a_foul", noting):
        yield weighed


def sample_of(script, match, weighed):
    """One game, in which nobody answered."""
    referee, scores = match.referee, match.ledger.scores
    return {
        "assumed": _assumed(referee.last_count.story) if scores == script.scores else {},
        "wrong_score": [
            (signs, scores[seat - 1] != script.scores[seat - 1])
            for seat, signs in referee.last_count.signs.items()
        ],
        "false_foul": [
            (signs, not _was_staged(script, code, seat, at_s))
            for (search, code, seat), moments in weighed.items()
            if search is referee.search
            for at_s, signs in _at_their_most_convincing(moments)
        ],
    }


def _assumed(story):
    """By the kind of move: how often it needed each assumption."""
    counts, moves = (
        defaultdict(Counter),
        [story.last, *story.last.before_it()] if story and story.last else [],
    )
    for explanation in {id(told.explanation): told.explanation for told in moves}.values():
        counts[type(explanation.moves[-1]).__qualname__].update({cost.name for cost in explanation.costs})
    return counts


def _at_their_most_convincing(moments):
    """Each unbroken suspicion that lasts long enough: when it would be spoken, and on what signs."""

    def doubt(moment):
        return chance(FITTED["false_foul"], moment[1])

    runs = []
    for moment in moments:
        if not runs or moment[0] - runs[-1][-1][0] > BREAK_S:
            runs.append([])
        runs[-1].append(moment)
    for run in runs:
        ends = (start_s + proof.HOLDS_S for start_s, _ in run if start_s + proof.HOLDS_S <= run[-1][0])
        weakest = [
            (end_s, max((one for one in run if 0 <= end_s - one[0] <= proof.HOLDS_S + 1e-6), key=doubt)[1])
            for end_s in ends
        ]
        yield from sorted(weakest, key=doubt)[:1]


def _was_staged(script, code, seat, at_s):
    return any(
        foul.code == code and foul.seat in (None, seat) and foul.start_s <= at_s <= foul.end_s
        for foul in script.fouls
    )
