"""Whether a story's foul is certain enough to tell anybody of it."""

import math
from collections.abc import Mapping, Sequence

from companion.games.display import Prompt
from companion.games.game import Move, State
from companion.referee.turns.chances import FITTED, NEARER, Signs, chance
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.watcher import Remark, Told
from companion.table.evidence import SECOND
from companion.table.history import Clue, History

# Nobody is accused if the chance that the foul is a misreading is greater than this.
MOST_DOUBT = 0.025
# This soon after the referee had to guess, the mistake may be its own.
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
    # Once it is no longer the story's charge, the defence has been merged away.
    fresh = lain_s <= STALE_S and told in best.last_moves()
    history = search.watcher.history
    hesitates = may_be_in_a_hand(told, history)
    in_time = search.watcher.patience_s(told) <= lain_s and (was_called or fresh) and not hesitates
    # A move that was made while the camera was blind may be the one that made this legal.
    watched = all(clue.earliest_ns - history.blind_ns >= STEADY_NS for clue in told.explanation.clues)
    due = in_time and watched
    due = due and chance(FITTED["false_foul"], signs_of_a_foul(told, best, costs, search)) <= MOST_DOUBT
    return Remark(Prompt("foul", foul.code, foul.text, foul.seat, foul.fixes), HOLDS_S if due else math.inf)


def may_be_in_a_hand(told: Told[State, Move], history: History) -> bool:
    """No hand has been seen to let go of any card that the move laid."""
    laid = [clue for clue in told.explanation.clues if clue.kind == "came"]
    return bool(laid) and all(history.may_be_held(clue.piece, clue.latest_ns) for clue in laid)


def may_only_be_held_out(moves: Sequence[Told[State, Move]], history: History) -> bool:
    """The last move's card may still be somebody's secret, unless it ends a packet that lies open."""
    last = moves[-1].explanation
    if Cost.OTHER_HAND not in last.costs:
        before = [told.explanation for told in moves[-2:] if told.explanation is not last]
        laid = [clue for one in before for clue in one.clues if clue.kind == "came"]
        if any(clue.kind != "came" or any(_in_one_reach(c, clue) for c in laid) for clue in last.clues):
            return False
    return may_be_in_a_hand(moves[-1], history)


def _in_one_reach(first: Clue, second: Clue) -> bool:
    soon = second.latest_ns - first.latest_ns < SECOND
    return soon and first.zone == second.zone and first.may_share_an_arm(second)


def signs_of_a_foul(
    told: Told[State, Move],
    best: Story[State, Move],
    costs: Mapping[Story[State, Move], float],
    search: Search[State, Move],
) -> Signs:
    """What speaks for and against a foul in the best story."""
    assert told.foul is not None
    clues, charge, moves = told.explanation.clues, (told.foul.code, told.foul.seat), search.moves_of(best)
    since, pieces = moves[moves.index(told) :], {clue.piece for clue in clues}
    innocent = (
        cost - costs[best]
        for story, cost in costs.items()
        if charge not in ((one.foul.code, one.foul.seat) for one in search.moves_of(story) if one.foul)
    )
    apart_from_it = min(
        story.cost + sum(debt.at_last for clue, debt in story.open if clue.piece not in pieces)
        for story in costs
    )
    start_ns = min((clue.earliest_ns for clue in clues), default=math.inf)
    is_plain = search.watcher.speaks_for_itself(told)
    return {
        "innocent_story": math.exp(-max(min(innocent, default=math.inf), 0.0) / NEARER),
        "after_a_guess": start_ns - best.guessed_ns < STEADY_NS and not is_plain,
        "unusual": Cost.UNUSUAL in told.explanation.costs and not is_plain,
        "paused": Cost.PAUSED in told.explanation.costs and not is_plain,
        # A move that is told late may be the one that made this legal.
        "out_of_order": Cost.COINCIDENCE in told.explanation.costs
        or any(Cost.OUT_OF_ORDER in one.explanation.costs for one in since),
        # Two people seldom foul one after the other, but one misread move makes it look so.
        "second_culprit": any(one.foul and one.foul.seat != told.foul.seat for one in since),
        "stray_card": any(
            c.kind == "came" and debt.at_last > PRICES[Cost.PUT_BACK] and c.latest_ns > start_ns - STEADY_NS
            for c, debt in best.open
        ),
        "half_a_move": any(
            other.kind == "left" and other.seats & clue.seats and other.overlaps(clue)
            for other, _ in best.open
            for clue in clues
        ),
        "far_fetched": apart_from_it < best.cost_at_last - PRICES[Cost.FOUL] - PRICES[Cost.PUT_BACK],
    }
