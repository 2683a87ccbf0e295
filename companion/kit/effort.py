"""How long a kit takes to make. The rates are estimates: nobody has timed a real kit."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from companion.kit.sheets import Sheet
from companion.wording import Phrase, say

SHEET_S = 20
"""A home inkjet printer, at three colour pages a minute. A sheet printed on both sides counts twice."""
CUT_S = 6
"""One straight cut with scissors, on average 12 cm long, with picking the paper up."""
STICK_S = 10
"""Peeling one label off and placing it, or gluing one strip."""
CARD_FACTOR = 3
"""Card is fed by hand and printed slowly, and its cuts must spare the tags on both sides."""


def minutes_to_make(sheets: int, cuts: int, stuck: int = 0) -> int:
    return ceil((sheets * SHEET_S + cuts * CUT_S + stuck * STICK_S) / 60)


def cuts_to_part(pieces: int) -> int:
    """For pieces that lie edge to edge on one sheet: four cuts trim it, and each further one parts two."""
    return pieces + 3


class Effort(NamedTuple):
    paper: dict[str, int]
    """Sheets by their stock."""
    cuts: int
    minutes: int

    def phrase(self, paper_name: str) -> Phrase:
        kinds = [say(f"kit.effort.{stock}", count=count) for stock, count in self.paper.items()]
        values: dict[str, Any] = {"kinds": kinds, "size": paper_name.title(), "count": self.minutes}
        return (
            say("kit.effort.cutting", cuts=self.cuts, **values) if self.cuts else say("kit.effort", **values)
        )


def effort_of(sheets: Sequence[Sheet]) -> Effort:
    cuts, stuck = sum(sheet.cuts for sheet in sheets), sum(sheet.stuck for sheet in sheets)
    paper = Counter[str](sheet.stock for sheet in sheets if not sheet.reverse)
    slow = [(CARD_FACTOR if sheet.stock == "card" else 1, sheet.cuts) for sheet in sheets]
    minutes = minutes_to_make(sum(factor for factor, _ in slow), sum(factor * n for factor, n in slow), stuck)
    return Effort(dict(paper), cuts, minutes)
