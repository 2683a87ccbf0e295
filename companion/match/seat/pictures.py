"""Transfers as pictures: arrows in a prompt, and marks on the board."""

from collections.abc import Sequence
from typing import Any

from companion.games.coach import Coach
from companion.games.display import Board, Fix, Spot
from companion.games.legal_moves import DECK, Transfer
from companion.table.pieces import BACK
from companion.wording import Phrase, say


def arrows(coach: Coach[Any, Any], transfers: Sequence[Transfer]) -> tuple[Fix, ...]:
    return tuple(
        Fix(coach.shown(piece), coach.place(source), coach.place(to)) for piece, source, to in transfers
    )


def marks(coach: Coach[Any, Any], transfers: Sequence[Transfer], board: Board) -> tuple[Spot, ...]:
    """Each piece that moves, and the zones that they go to."""
    zones = {zone.name: zone.pieces for zone in board.zones}
    spots: list[Spot] = []
    for piece, source, _ in (one for one in transfers if one.piece != BACK):
        lying = (
            at for at, shown in enumerate(zones.get(source, ())) if shown.face == coach.shown(piece).face
        )
        spots += [Spot(source, at) for at in lying if Spot(source, at) not in spots][:1]
    return (*spots, *dict.fromkeys(Spot(one.target) for one in transfers))


def next_step(coach: Coach[Any, Any], state: Any) -> Phrase:
    """What is to come from the deck, if nobody does anything else first."""
    move = coach.moves.chance(state, coach.moves.unseen(state))
    moved = coach.transfers(state, move) if move else []
    if drawn := [one for one in moved if one.source == DECK]:
        return say("computer.from-the-deck", count=len(drawn), place=coach.place(drawn[0].target))
    return coach.rules.board(state).headline
