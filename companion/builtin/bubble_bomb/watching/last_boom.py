"""A true Boom that came too early, and would have won.

In mid-game such a press counts once its point is taken. After a winning one nobody takes a point, so it
has to be asked about.
"""

from dataclasses import dataclass

from companion.builtin.bubble_bomb.watching.judge import Hearing, Judgement
from companion.games.display import Form, Prompt
from companion.table.evidence import SECOND
from companion.wording import say

COUNTS, TOO_EARLY = "boom-counts", "boom-too-early"
# Whoever is told that a press was too early has pressed again by then.
ASK_AFTER_NS = 6 * SECOND


@dataclass
class LastBoom:
    hearing: Hearing
    judgement: Judgement
    asked: bool = False

    def is_due(self, now_ns: int) -> bool:
        return now_ns - self.hearing.press.at_ns >= ASK_AFTER_NS

    @property
    def prompt(self) -> Prompt:
        seat = self.hearing.press.seat
        actions = (Form(COUNTS, say("common.yes")), Form(TOO_EARLY, say("common.no")))
        return Prompt(
            "question", "early-boom", say("referee.early-win", seat=seat), seat, (), actions, COUNTS
        )
