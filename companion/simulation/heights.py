"""How high arms and piles are, in the scripts in which they have height."""

import math
from collections.abc import Mapping

from companion.games.shelf import find_game
from companion.simulation.scene import Arm, Lying
from companion.simulation.script import Script
from companion.table.pieces import BACK

PIECE_MM = 0.3
"""Card of 200 g is 0.25 mm thick, and lies loosely."""
PILED_MM = 15.0
"""Pieces whose centres are nearer than this lie flat on each other. In a fan, each slopes down to the mat."""
REACHING_RISE, RESTING_RISE = 0.35, 0.1
CAMERA_MM = 950.0
"""Scripts say how much larger a lifted piece looks to a camera this far above it."""


class Heights:
    def __init__(self, script: Script) -> None:
        self._flat = not script.has_height
        pieces = find_game(script.setup.game).every_piece
        known = {piece.id for piece in pieces}
        self._piles = {
            name for name, put in script.laid_out.items() if put.face == BACK and name not in known
        }
        played = {piece for gesture in script.gestures for piece in gesture.puts}
        self._cards = played & {piece.id for piece in pieces if piece.kind == "card"}

    def laid(self, piece: str, lying: Lying, others: Mapping[str, Lying]) -> Lying:
        """On top of the others. A back that is no card of its own is a pile of those not on the table."""
        if self._flat:
            return lying
        under = (other for other in others.values() if math.dist(other.at[:2], lying.at[:2]) < PILED_MM)
        height_mm = max((other.height_mm for other in under), default=0.0) + PIECE_MM
        thick_mm = (
            PIECE_MM * len(self._cards - others.keys()) / len(self._piles) if piece in self._piles else 0
        )
        return lying._replace(height_mm=height_mm + thick_mm, thick_mm=thick_mm)

    def held(self, arm: Arm, carried: Lying | None, *, idle: bool) -> tuple[Arm, Lying | None]:
        if self._flat:
            return arm, carried
        lift_mm = CAMERA_MM * (1 - 1 / carried.scale) if carried else 0.0
        raised = arm._replace(rise=RESTING_RISE if idle else REACHING_RISE, lift_mm=lift_mm)
        return raised, carried and carried._replace(scale=1.0, height_mm=lift_mm + PIECE_MM)
