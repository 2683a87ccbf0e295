"""Whether a story's foul is certain enough to tell anybody of it."""

import math
from collections.abc import Mapping

from companion.games.display import Prompt
from companion.games.game import Move, State
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.watcher import Remark, Told
from companion.table.evidence import SECOND

# By how much every story without a foul must be dearer, before anybody is accused of it.
ACCUSE_MARGIN = 2.8
# Nobody is accused this soon after the referee had to guess: the mistake may be its own.
STEADY_NS = 10 * SECOND
# A foul that could not be proven in this time is not brought up later.
STALE_S = 20.0
# Cards that are put back one by one make other fouls on the way, each for a moment.
HOLDS_S = 2.3


def accusation(
    told: Told[State, Move],
    best: Story[State, Move],
    costs: Mapping[Story[State, Move], float],
    search: Search[State, Move],
    now_ns: int,
    *,
    was_called: bool,
) -> Remark:
    """The remark about a story's foul. It is never due while the foul is fresh, stale or unproven."""
    assert told.foul is not None
    foul = told.foul
    lain_s = (now_ns - max((clue.latest_ns for clue in told.explanation.clues), default=0)) / SECOND
    in_time = search.watcher.patience_s(told) <= lain_s and (was_called or lain_s <= STALE_S)
    due = in_time and _is_proven(told, best, costs, search)
    return Remark(Prompt("foul", foul.code, foul.text, foul.seat, foul.fixes), HOLDS_S if due else math.inf)


def _is_proven(
    told: Told[State, Move],
    best: Story[State, Move],
    costs: Mapping[Story[State, Move], float],
    search: Search[State, Move],
) -> bool:
    """Every likely story has the foul, all around it is plain, and it is not the half of a legal move."""
    assert told.foul is not None
    clues, charge = told.explanation.clues, (told.foul.code, told.foul.seat)
    # A move that was made while the camera was blind may be the one that made this legal.
    if any(clue.earliest_ns - search.watcher.history.blind_ns < STEADY_NS for clue in clues):
        return False
    steady = all(clue.earliest_ns - best.guessed_ns >= STEADY_NS for clue in clues)
    if not (steady or search.watcher.speaks_for_itself(told)):
        return False
    moves = search.moves_of(best)
    since = moves[moves.index(told) :]
    # A move that is told late may be the one that made this legal.
    if Cost.COINCIDENCE in told.explanation.costs or any(
        Cost.OUT_OF_ORDER in one.explanation.costs for one in since
    ):
        return False
    # Two people seldom foul one after the other, but one misread move makes it look so.
    if any(one.foul and one.foul.seat != told.foul.seat for one in since):
        return False
    for other, debt in best.open:
        in_one_reach = any(other.seats & clue.seats and other.overlaps(clue) for clue in clues)
        if (other.kind == "came" and debt.at_last > PRICES[Cost.PUT_BACK]) or (
            other.kind == "left" and in_one_reach
        ):
            return False
    pieces = {clue.piece for clue in clues}
    for story, cost in costs.items():
        charges = ((one.foul.code, one.foul.seat) for one in search.moves_of(story) if one.foul)
        if cost < costs[best] + ACCUSE_MARGIN and charge not in charges:
            return False
        apart_from_it = story.cost + sum(
            debt.at_last for clue, debt in story.open if clue.piece not in pieces
        )
        if apart_from_it < best.cost_at_last - PRICES[Cost.FOUL] - PRICES[Cost.PUT_BACK]:
            return False
    return True
