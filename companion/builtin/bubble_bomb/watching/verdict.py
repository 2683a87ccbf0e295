"""The latest verdict, for as long as it is on show and can be overruled with a tap."""

from typing import NamedTuple

from companion.builtin.bubble_bomb.phone import forms as by_hand
from companion.builtin.bubble_bomb.rules.moves import Claim
from companion.builtin.bubble_bomb.watching.questions import ANSWERS
from companion.games.display import Choice, Field, Form, Picks, Prompt
from companion.log.entries import Entry
from companion.referee.buzzers import BY_MISTAKE
from companion.wording import say

_CHOICES = tuple(Choice(answer.id, answer.title) for answer in ANSWERS)
_OVERRULE = Form(
    "overrule", say("bubble-bomb.overrule"), (Field("verdict", say("bubble-bomb.really"), _CHOICES),)
)


class ShownVerdict(NamedTuple):
    entry: Entry
    claim: Claim
    until_ns: int

    def prompt(self, *, being_checked: bool) -> Prompt:
        """A question, if the verdict is only a best guess and the table has not told in time."""
        entry, seat = self.entry, self.claim.seat
        if being_checked:
            # Taking the point confirms the guess, so people must not take it on the table's word alone.
            return Prompt(
                "notice", "if-they-match", say("bubble-bomb.if-they-match", seat=seat), seat, (), ANSWERS
            )
        if entry.unchecked or entry.text is None:
            text = say("bubble-bomb.unseen", seat=seat)
            return Prompt("question", "unseen-boom", text, seat, (), ANSWERS, by_hand.verdict_of(self.claim))
        return Prompt("foul" if entry.is_foul else "notice", entry.code, entry.text, seat, (), (_OVERRULE,))

    def ruling(self, action_id: str, picks: Picks) -> Claim | None:
        """What people say it was, by one of the prompt's actions. None for a press by mistake."""
        verdict = picks["verdict"][0] if action_id == _OVERRULE.id else action_id
        if verdict == BY_MISTAKE:
            return None
        if verdict == by_hand.verdict_of(self.claim):
            return self.claim
        return by_hand.claim(verdict, self.claim.seat, tied=self.claim.tied)
