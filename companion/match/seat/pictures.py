"""Transfers as pictures: arrows in a prompt, and marks on the board."""

from collections.abc import Sequence
from typing import Any

from companion.games.coach import Coach
from companion.games.display import Board, Fix, Spot
from companion.games.legal_moves import Transfer
from companion.table.pieces import BACK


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
