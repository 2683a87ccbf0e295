"""How long a kit takes to make. The rates are estimates: nobody has timed a real kit."""

from math import ceil

SHEET_S = 20
"""A home inkjet printer, at three colour pages a minute. A sheet printed on both sides counts twice."""
CUT_S = 6
"""One straight cut with scissors, on average 12 cm long, with picking the paper up."""
STICK_S = 10
"""Peeling one label off and placing it, or gluing one strip."""


def minutes_to_make(sheets: int, cuts: int, stuck: int = 0) -> int:
    return ceil((sheets * SHEET_S + cuts * CUT_S + stuck * STICK_S) / 60)


def cuts_to_part(pieces: int) -> int:
    """For pieces that lie edge to edge on one sheet: four cuts trim it, and each further one parts two."""
    return pieces + 3
