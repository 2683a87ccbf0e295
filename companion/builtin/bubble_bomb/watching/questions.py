"""Presses that only the players can judge. They wait, and nothing counts until it is answered."""

from collections.abc import Collection
from dataclasses import dataclass

from companion.builtin.bubble_bomb.phone import forms as by_hand
from companion.builtin.bubble_bomb.rules.moves import Claim
from companion.builtin.bubble_bomb.watching.judge import Judgement
from companion.builtin.bubble_bomb.watching.race import PHOTO_FINISH_NS
from companion.games.display import Form, Prompt
from companion.log.entries import Runner
from companion.referee.buzzers import BY_MISTAKE
from companion.referee.referee import Press
from companion.wording import say

ANSWERS = (
    *(Form(verdict, title) for verdict, title in by_hand.VERDICTS.items()),
    Form(BY_MISTAKE, say("bubble-bomb.verdict.by-mistake")),
)


def question_about(guess: Claim, *, blind: bool = False) -> Prompt:
    text = say("bubble-bomb.no-camera" if blind else "bubble-bomb.unseen", seat=guess.seat)
    best = by_hand.verdict_of(guess) if guess.chips else None
    return Prompt("question", "unseen-boom", text, guess.seat, (), ANSWERS, best)


def hands_away(seat: int) -> Prompt:
    """It comes before the question, and takes the same answers."""
    return Prompt("notice", "hands-away", say("bubble-bomb.hands-away", seat=seat), seat, (), ANSWERS)


@dataclass
class Case:
    """A press, and what is to be logged for it."""

    press: Press
    judgement: Judgement
    photo_finish: tuple[Runner, ...]
    by_hand: bool = False


class Questions:
    def __init__(self) -> None:
        self._ties: list[list[Case]] = []
        """In the order of the presses. A tie is logged as a whole, as its claims affect each other."""

    def __bool__(self) -> bool:
        return bool(self._ties)

    @property
    def presses(self) -> list[Press]:
        return [case.press for tie in self._ties for case in tie]

    def holds(self, seat: int) -> bool:
        return any(press.seat == seat for press in self.presses)

    def is_just_before(self, press: Press) -> bool:
        """Whether a press must wait its turn, as one that is asked about may have beaten it."""
        return any(abs(press.at_ns - tie[0].press.at_ns) < PHOTO_FINISH_NS for tie in self._ties)

    def about(self, press: Press) -> Case | None:
        return next((case for tie in self._ties for case in tie if case.press == press), None)

    def drop(self, press: Press) -> None:
        ties = ([case for case in tie if case.press != press] for tie in self._ties)
        self._ties = [tie for tie in ties if tie]

    def add(self, tie: list[Case]) -> None:
        self._ties.append(tie)

    def prompt(self, unasked: Collection[Press], *, blind: bool) -> Prompt:
        if self._asked.press in unasked:
            return hands_away(self._asked.press.seat)
        return question_about(self._asked.judgement.claim, blind=blind)

    def answer(self, verdict: str) -> Press:
        case = self._asked
        if verdict == BY_MISTAKE:
            self.drop(case.press)
            return case.press
        guess: Claim = case.judgement.claim
        claim = guess if verdict == by_hand.verdict_of(guess) else by_hand.claim(verdict, guess.seat)
        case.judgement, case.by_hand = Judgement(claim), True
        return case.press

    def take_next(self, *, guessing: bool = False) -> list[Case]:
        """The earliest tie, once all of it is answered."""
        if self._ties and (guessing or all(case.judgement.sure for case in self._ties[0])):
            return self._ties.pop(0)
        return []

    def take_all(self) -> list[Case]:
        ties, self._ties = self._ties, []
        return [case for tie in ties for case in tie]

    @property
    def _asked(self) -> Case:
        return next(case for case in self._ties[0] if not case.judgement.sure)
