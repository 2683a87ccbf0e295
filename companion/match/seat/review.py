"""The look back on a match: each person's best move, and one that would have been better.

Of a hidden hand it knows only the card that was played, so a better move is one with that same card.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from companion.computer.player import Computer
from companion.games.coach import Coach
from companion.games.display import Fix
from companion.games.legal_moves import hand_of
from companion.log.ledger import Ledger
from companion.match.seat.pictures import arrows
from companion.match.seat.thinking import Position, Think
from companion.wording import Phrase, say

# The moves that look worst at first sight are thought through, at about half a second each.
_MOST_DOUBTED = 3
# In points. A smaller difference is the search's own noise.
_CLEARLY_BETTER = 0.5


class Moment(NamedTuple):
    seq: int
    text: Phrase
    fixes: tuple[Fix, ...]


class Review(NamedTuple):
    seat: int
    best: Moment | None
    better: Moment | None


class _Choice(NamedTuple):
    seq: int
    position: Position
    move: Any


def review(coach: Coach[Any, Any], ledger: Ledger[Any, Any], think: Think) -> list[Review]:
    """It waits for `think`, one position at a time."""
    made = list(_choices(coach, ledger))
    own = {seat: [one for one in made if one.position.seat == seat] for seat in coach.setup.people}
    return [Review(seat, _best(coach, own[seat]), _better(coach, own[seat], think)) for seat in own]


def clearly_better(position: Position, played: Any, other: Any) -> bool:
    setup, state, seat, hand = position
    first, *rest = Computer[Any, Any](setup).ranked(state, seat, hand, position.random(), (played, other))
    return first.choice == other and first.lead - rest[0].lead >= _CLEARLY_BETTER


def _choices(coach: Coach[Any, Any], ledger: Ledger[Any, Any]) -> Iterator[_Choice]:
    state = ledger.rules.start()
    for done in ledger.standing:
        entry, before, state = done.entry, state, done.state
        if entry.kind == "move" and entry.seat and not entry.let_stand:
            move = ledger.step_of(entry).move
            moved = coach.moves.transfers(before, move, state)
            hand = tuple(one.piece for one in moved if one.source == hand_of(entry.seat))
            # A draw is a seat's move too, but no choice.
            if any(type(legal) is type(move) for legal in coach.moves.legal(before, entry.seat, hand)):
                yield _Choice(entry.seq, Position(coach.setup, before, entry.seat, hand), move)


def _profit(coach: Coach[Any, Any], position: Position, move: Any) -> float:
    _, state, seat, _ = position
    return coach.moves.worth(coach.moves.carry_out(state, move), seat, ()) - coach.moves.worth(
        state, seat, ()
    )


def _best(coach: Coach[Any, Any], made: list[_Choice]) -> Moment | None:
    def merit(one: _Choice) -> tuple[int, float]:
        return coach.gain(one.position.state, one.move), _profit(coach, one.position, one.move)

    best = max(made, key=merit, default=None)
    if best is None or max(merit(best)) <= 0:
        return None
    state = best.position.state
    return Moment(
        best.seq, coach.rules.describe(state, best.move), arrows(coach, coach.transfers(state, best.move))
    )


def _better(coach: Coach[Any, Any], made: list[_Choice], think: Think) -> Moment | None:
    missed = []
    for one in made:
        _, state, seat, hand = one.position
        # What else a card could have done that the camera never saw, nobody knows.
        if set(hand) <= set(coach.moves.unseen(state)):
            profit = partial(_profit, coach, one.position)
            others = [move for move in coach.moves.candidates(state, seat, hand) if move != one.move]
            if others and (regret := profit(other := max(others, key=profit)) - profit(one.move)) > 0:
                missed.append((regret, one, other))
    for _, one, other in sorted(missed, key=lambda miss: -miss[0])[:_MOST_DOUBTED]:
        if think(partial(clearly_better, one.position, one.move, other)).result():
            state = one.position.state
            played, advice = coach.rules.describe(state, one.move), coach.advice(state, other)
            text = say("computer.review.better", played=played, advice=advice, why=coach.reason(state, other))
            return Moment(one.seq, text, arrows(coach, coach.transfers(state, other)))
    return None
