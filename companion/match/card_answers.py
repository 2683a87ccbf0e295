"""Does what the Yes, No, Undo and Help cards say, and tells people what to show and what was understood."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import count
from typing import Any, Protocol

from companion.errors import CompanionError
from companion.games.display import Form, Picks, Prompt
from companion.kit.catalogue import ANSWERS, tag_names
from companion.log.ledger import Ledger
from companion.match.yes_or_no import Questions, is_yes_or_no, questions_for
from companion.referee.referee import Outlook, Said
from companion.table.answer_cards import HELP, NO, UNDO, YES, Showing, Showings
from companion.table.evidence import MS, SECOND, Sighting
from companion.table.places import Places
from companion.wording import Phrase, say

# A card that came to rest sooner after a question was already on its way, and is no answer to it.
HEARD_NS = 500 * MS
# People get this long to put a foul right or take a step before the cards are offered as a way out.
OFFER_AFTER_NS = 15 * SECOND
# An outlook can cost a sixth of a frame's work, and a question may well be noticed this much later.
FOLLOW_EVERY_NS = 200 * MS
# What is said, and how soon, about a card that stays where it was shown. Help may stay.
_REMINDERS = {
    YES: (6 * SECOND, say("referee.cards.take-away")),
    NO: (6 * SECOND, say("referee.cards.take-away")),
    UNDO: (2500 * MS, say("referee.cards.lift-undo")),
}
CONFIRM_WITHIN_NS = 20 * SECOND
# The cards are tidied away with a finished game, and one that strays over a mat must not open it again.
_REALLY_UNDO = Prompt(
    "step",
    "really-undo",
    say("referee.cards.really-undo"),
    actions=(Form("undo", say("common.yes")), Form("keep", say("common.no"))),
)
_URGENCY = ("question", "foul", "step", "notice")
# A match is made anew after a fault, and what it says then must not pass for something that has been said.
_numbers = count(1)


class Answerable(Protocol):
    """What the cards need of a match."""

    ledger: Ledger[Any, Any]

    def outlook(self) -> Outlook: ...

    def act(self, action_id: str, picks: Picks) -> None: ...

    def undo(self) -> None: ...


@dataclass
class _Talk:
    """The questions about one prompt, and how far they have got."""

    prompt: Prompt
    questions: Questions[tuple[str, Picks] | None]
    question: Phrase | None
    asked_ns: int
    said: Said | None = None
    under_way: bool = False
    declined: bool = False
    """People have wanted none of its actions, so those are not offered again unasked."""

    @property
    def is_asked(self) -> bool:
        """Whether people have heard something that Yes and No answer."""
        return self.said is not None or (is_yes_or_no(self.prompt) and _is_spoken(self.prompt))


class CardAnswers:
    def __init__(self) -> None:
        self.help_asked: list[int] = []
        """The seats that have asked for help. Whoever gives it takes them out."""
        self.answered: set[int] = set()
        """The numbers of the log's questions that a card has answered."""
        self.nodded = False
        """In the last frame Yes was shown with nothing to answer."""
        self._showings = Showings(tag_names(ANSWERS))
        self._talk: _Talk | None = None
        self._understood: Said | None = None
        self._now_ns = self._follow_ns = self._confirm_until_ns = 0
        self._reminded_ns = -1
        self._has_cards = self._explained = False

    def see(self, sighting: Sighting, places: Places, match: Answerable) -> None:
        self._now_ns, self.nodded = sighting.at_ns, False
        showing = self._showings.see(sighting, places)
        if places.poses.of and (self._now_ns >= self._follow_ns or showing):
            self._follow_ns = self._now_ns + FOLLOW_EVERY_NS
            self._follow(match.outlook())
        if showing is not None:
            try:
                self._obey(showing, match)
            except CompanionError as refusal:
                self._talk = None
                self._confirm(refusal.phrase)
            self._follow(match.outlook())
        self._remind()
        # Only now, or a first card would be too early for the question that it has brought about.
        self._has_cards = self._showings.any_seen

    def added_to(self, outlook: Outlook) -> Outlook:
        talk = self._talk
        is_open = talk and any(talk.prompt.is_same_as(prompt) for prompt in (*outlook.prompts, _REALLY_UNDO))
        asking = talk.said if talk and is_open else None
        if asking is None and self._understood is None:
            return outlook
        return replace(outlook, card_understood=self._understood, card_question=asking)

    def _remind(self) -> None:
        for card, _, since_ns in self._showings.lying_on_mats():
            if card in _REMINDERS and self._reminded_ns < since_ns < self._now_ns - _REMINDERS[card][0]:
                self._reminded_ns = since_ns
                self._confirm(_REMINDERS[card][1])

    def _follow(self, outlook: Outlook) -> None:
        open_ones = [prompt for prompt in outlook.prompts if prompt.actions]
        prompt = min(open_ones, key=lambda prompt: _URGENCY.index(prompt.kind), default=None)
        if self._now_ns < self._confirm_until_ns:
            prompt = _REALLY_UNDO
        if prompt is None:
            self._talk = None
            return
        if self._talk is None or not self._talk.prompt.is_same_as(prompt):
            self._talk = self._begin(prompt)
        talk = self._talk
        if talk.said is None and self._is_due(talk):
            self._ask(talk)

    def _begin(self, prompt: Prompt) -> _Talk:
        questions = questions_for(prompt)
        return _Talk(prompt, questions, next(questions), self._now_ns)

    def _is_due(self, talk: _Talk) -> bool:
        """A table at which no answer card has been seen never hears of them."""
        kind = talk.prompt.kind
        if talk.prompt is _REALLY_UNDO:
            return True
        if talk.declined or kind == "notice" or not self._has_cards:
            return False
        if kind == "question":
            return not (self._explained and is_yes_or_no(talk.prompt))
        is_a_choice = kind == "step" and len(talk.prompt.actions) > 1
        return is_a_choice or self._now_ns - talk.asked_ns >= OFFER_AFTER_NS

    def _ask(self, talk: _Talk, *, again: bool = False) -> None:
        prompt = talk.prompt
        is_unheard = not talk.under_way and (again or not _is_spoken(prompt))
        how = None if self._explained else say("referee.cards.how")
        parts = [part for part in (prompt.text if is_unheard else None, talk.question, how) if part]
        talk.said = Said(next(_numbers), reduce(_then, parts or [prompt.text]))
        talk.asked_ns, self._explained = self._now_ns, True

    def _obey(self, showing: Showing, match: Answerable) -> None:
        talk = self._talk
        if showing.card == HELP:
            seat = showing.seat or match.outlook().board.active_seat
            self.help_asked += [seat] if seat and not match.ledger.winners else []
        elif showing.card == UNDO and talk and talk.under_way:
            self._talk = self._begin(talk.prompt)
            self._confirm(say("referee.cards.once-more"))
            self._ask(self._talk, again=True)
        elif showing.card == UNDO and match.ledger.winners:
            self._confirm_until_ns = self._now_ns + CONFIRM_WITHIN_NS
        elif showing.card == UNDO:
            self._undo(match)
        elif talk is None:
            self.nodded = showing.card == YES
        elif talk.is_asked and showing.since_ns >= talk.asked_ns + HEARD_NS:
            self._explained = True
            self._answer(talk, match, yes=showing.card == YES)
        else:
            self._ask(talk, again=talk.is_asked)

    def _answer(self, talk: _Talk, match: Answerable, *, yes: bool) -> None:
        """In a row of questions, the next one is all that needs saying."""
        try:
            talk.question, talk.under_way = talk.questions.send(yes), True
        except StopIteration as end:
            word = say("referee.cards.yes" if yes else "referee.cards.no")
            self._confirm(word)
            self._conclude(talk.prompt, end.value, word, match)
        else:
            self._ask(talk)

    def _conclude(
        self, prompt: Prompt, chosen: tuple[str, Picks] | None, word: Phrase, match: Answerable
    ) -> None:
        self._talk = None
        if chosen is None:
            self._talk = self._begin(prompt)
            self._talk.declined = prompt.kind != "question"
            if prompt.kind == "question":
                self._confirm(_then(word, say("referee.cards.once-more")))
        elif prompt is _REALLY_UNDO:
            self._confirm_until_ns = 0
            if chosen[0] == "undo":
                self._undo(match)
        else:
            asked = [e.seq for e in match.ledger.entries if (e.kind, e.code) == ("question", prompt.code)]
            match.act(*chosen)
            self.answered.update([seq for seq in asked if seq not in self.answered][-1:])

    def _undo(self, match: Answerable) -> None:
        logged = len(match.ledger.entries)
        match.undo()
        texts = (entry.text for entry in match.ledger.entries[logged:] if entry.kind == "retraction")
        self._confirm(next(texts, None) or say("referee.cards.press-withdrawn"))

    def _confirm(self, text: Phrase) -> None:
        self._understood = Said(next(_numbers), text)


def _is_spoken(prompt: Prompt) -> bool:
    return prompt.kind != "step" or prompt.spoken


def _then(first: Phrase, second: Phrase) -> Phrase:
    return say("referee.cards.then", first=first, second=second)
