"""Bubble Bomb's moves are its verdicts: flips and swaps are too quick to judge, and are not."""

from typing import Literal

import msgspec


class Verdict(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    seat: int
    chips: tuple[str, ...] = ()
    """The faces that were seen; none if it was entered by hand."""
    tied: bool = False
    """Pressed together with the verdict before it, so it counts even if that one ended the game."""
    face_up: tuple[str, ...] = ()
    """The bombs as they lay, if they were seen."""


class Boom(Verdict, frozen=True, tag="boom"):
    points: Literal[1, 2] = 1
    bombs: tuple[str, ...] = ()


class BubbleBomb(Verdict, frozen=True, tag="bubble-bomb"):
    contested: bool = False
    """Somebody else made it in the same tie."""


class FalseBoom(Verdict, frozen=True, tag="false-boom"):
    miscounted: bool = False
    """There were not exactly seven chips."""


class Stop(msgspec.Struct, frozen=True, tag="stop"):
    """The players end the game early."""


class RivalPoint(msgspec.Struct, frozen=True, tag="rival-point"):
    """The computer scores, with no chips."""

    seat: int


Claim = Boom | BubbleBomb | FalseBoom
Move = Claim | RivalPoint | Stop
