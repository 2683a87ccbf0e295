"""The turn referee: follows a game with turns from what lies on the table, and keeps its log."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Generic

from companion.games.display import Choice, Field, Form, Picks, Prompt
from companion.games.game import Move, State
from companion.log.ledger import Ledger, Step
from companion.referee._released.evidence import SettledTable
from companion.referee._released.search import Link, Search, Story, Verdict
from companion.referee._released.stories import (
    FOUL_AFTER_S,
    STILL_STEPS_S,
    Chronicler,
    Inference,
    Lead,
    Remark,
    View,
)
from companion.referee.referee import Outlook, Press
from companion.referee.turns.prompts import AS_IT_LIES, NEVER_NS, Prompter, let_stand_id, with_ways_out
from companion.table.evidence import SECOND, Evidence
from companion.wording import Phrase, say

# Play has gone on over a foul once this many legal moves follow it.
MOVES_PAST_A_FOUL = 3
# A foul that the camera is never certain of holds up the log no longer than this.
UNCERTAIN_FOUL_S = 12.0
# The Taler or the refill that settles a doubt usually follows within this time.
ASK_AFTER_S = 6.0
# With a table that no story explains, play that goes on is followed from the table as it lies.
LOST_S, LOST_CHANGES = 15.0, 4
HIGHEST_SCORE_OFFERED = 110

_LOST, _RIVALS, _SCORES, _UNDONE = "table-differs", "which-story", "check-scores", "undone"


class TurnReferee(Generic[State, Move, View]):
    """The story is the provisional moves. The log holds it up to its first foul that does not stand."""

    def __init__(self, ledger: Ledger[State, Move], inference: Inference[State, Move, View]) -> None:
        self._ledger, self._rules, self._inference = ledger, ledger.rules, inference
        self._chronicler = inference if isinstance(inference, Chronicler) else None
        self._table = SettledTable()
        self._prompter = Prompter(ledger)
        self._verdict: Verdict[State, Move] = Verdict((), 0)
        self._view: View | None = None
        self._revision = -1
        self._now_ns = self._watched_from_ns = 0
        self._still_s = 0.0
        self._wake_ns = NEVER_NS
        self._changes_while_lost = 0
        self._undone = self._scores_in_doubt = self._ended = False
        self._outlook: Outlook | None = None
        self._read_log()

    def observe(self, evidence: Evidence) -> None:
        if evidence.revision == self._revision:
            return
        self._now_ns = max(self._now_ns, evidence.at_ns)
        if self._view is None:
            self._watched_from_ns = self._now_ns
        self._revision = evidence.revision
        if self._chronicler is not None:
            self._chronicler.glance(evidence)
        changed = self._table.follow(evidence)
        if self._view is None and not any(zone.settled for zone in evidence.zones.values()):
            return
        if changed or self._stillness() != self._still_s:
            self._think()

    def press(self, press: Press) -> None:
        """These games have no buzzers."""

    def tick(self, now_ns: int) -> None:
        self._now_ns = max(self._now_ns, now_ns)
        if now_ns >= self._wake_ns:
            self._think()

    def act(self, action_id: str, picks: Picks) -> None:
        prompt = next(p for p in self._prompter.prompts if any(form.id == action_id for form in p.actions))
        self._answer(prompt, action_id, picks, by_hand=True)
        self._think(afresh=True)

    def log_changed(self, *, taken_back: bool) -> None:
        self._read_log()
        self._undone = self._undone or taken_back
        self._think(afresh=True)

    def finish(self) -> None:
        self._ended = True
        self._think()
        for prompt, guess in self._prompter.last_questions(but=_LOST):
            self._answer(prompt, guess, {}, by_hand=False)
            self._think(afresh=True)
        self._ledger.commit()
        self._read_log()
        self._ended = False

    def outlook(self) -> Outlook:
        if self._outlook is None:
            prompts = self._prompter.prompts
            mismatch = any(prompt.kind == "foul" or prompt.code in (_LOST, _UNDONE) for prompt in prompts)
            self._outlook = Outlook(self._rules.board(self._ledger.state), prompts, mismatch)
        return self._outlook

    @property
    def _story(self) -> Story[State, Move]:
        return self._verdict.story

    @property
    def _state(self) -> State:
        return self._story[-1].after if self._story else self._ledger.committed_state

    def _read_log(self) -> None:
        steps = self._logged = self._ledger.provisional
        story, before = [], self._ledger.committed_state
        for step, standing in zip(steps, self._ledger.standing[-len(steps) :], strict=False):
            lead = Lead(step.move, unchecked=step.unchecked)
            story.append(Link(before, lead, standing.state, stands=step.let_stand))
            before = standing.state
        self._verdict = Verdict(tuple(story), 0)
        self._outlook = None

    def _stillness(self) -> float:
        if self._ended:
            return math.inf
        still_ns = self._now_ns - self._still_from_ns()
        return max((step for step in STILL_STEPS_S if still_ns >= step * SECOND), default=0.0)

    def _still_from_ns(self) -> int:
        return max(self._table.changed_ns, self._watched_from_ns)

    def _think(self, *, afresh: bool = False) -> None:
        if not self._table.evidence.zones:
            return
        self._still_s = self._stillness()
        view = self._inference.look(self._table.evidence, self._state, self._still_s)
        news, self._view = afresh or view != self._view, view
        if news:
            self._search(view)
        self._prompter.hold(self._remarks(view), self._now_ns)
        searched = len(self._story)
        if not self._undone and (news or any(link.foul for link in self._story)):
            self._publish(view)
        if self._verdict.gave_up and len(self._story) < searched:
            self._think(afresh=True)  # With less in doubt, the search may now get to the end.
            return
        if self._is_lost_for_good():
            self._changes_while_lost = 0
            self._take_as_it_lies(view, by_hand=False)
            self._think(afresh=True)
            return
        later = (step for step in STILL_STEPS_S if step > self._still_s)
        stills = (self._still_from_ns() + round(step * SECOND) for step in later)
        self._wake_ns = min(self._prompter.next_ns, next(stills, NEVER_NS))
        self._outlook = None

    def _search(self, view: View) -> None:
        if (chronicler := self._chronicler) is not None:
            costs = (chronicler.cost_now(link.before, link.lead, view) for link in self._story)
            links = (replace(link, lead=replace(link.lead, cost=next(costs))) for link in self._story)
            self._verdict = replace(self._verdict, story=tuple(links))
        verdict = Search(self._rules, self._inference, view).run(self._ledger.committed_state, self._story)
        if self._undone and (verdict.misfits or verdict.story != self._story):
            return
        self._undone = False
        self._verdict = verdict
        moved = not self._still_s
        self._changes_while_lost = self._changes_while_lost + moved if verdict.misfits else 0

    def _is_lost_for_good(self) -> bool:
        long_enough = self._prompter.age_s(_LOST, None, self._now_ns) >= LOST_S
        return long_enough and self._changes_while_lost >= LOST_CHANGES

    def _publish(self, view: View) -> None:
        """Log the story, and commit as much of it as the game holds to be over."""
        story = self._story
        states = [self._ledger.committed_state, *(link.after for link in story)]
        final = self._inference.final_moves(states, [link.lead.move for link in story], view) if story else 0
        for index, link in enumerate(story):
            if link.foul is None:
                continue
            followers = sum(later.foul is None for later in story[index + 1 :])
            if not link.stands and (index < final or followers >= (1 if self._ended else MOVES_PAST_A_FOUL)):
                story = (*story[:index], replace(link, stands=True), *story[index + 1 :])
            code, seat = link.foul.code, link.foul.seat
            untold = not self._prompter.was_shown(code, seat)
            if untold and self._prompter.age_s(code, seat, self._now_ns) < UNCERTAIN_FOUL_S:
                final = min(final, index)
        self._verdict = replace(self._verdict, story=story)
        self._log(story, final)

    def _log(self, story: Story[State, Move], final: int) -> None:
        shown = next((index for index, link in enumerate(story) if link.held_back), len(story))
        steps = [Step(link.lead.move, link.stands, link.lead.unchecked) for link in story[:shown]]
        if steps != self._logged:
            self._ledger.propose(steps)
        final = min(final, shown)
        self._ledger.commit(final)
        self._logged = steps[final:]
        for foul in (link.foul for link in story[:final] if link.foul):
            self._prompter.forget(foul.code, foul.seat)
        agreed = (rival for rival in self._verdict.rivals if rival[:final] == story[:final])
        rivals = tuple(rival[final:] for rival in agreed if rival != story)
        self._verdict = replace(self._verdict, story=story[final:], rivals=rivals)

    def _remarks(self, view: View) -> Iterator[Remark]:
        if self._scores_in_doubt:
            yield Remark(self._scores_question())
        if self._undone:
            actions = (Form("carry-on", say("referee.carry-on")), AS_IT_LIES)
            yield Remark(Prompt("step", _UNDONE, say("referee.undone"), actions=actions))
            return
        remarks = [*self._fouls(view), *map(with_ways_out, self._inference.remarks(self._state, view))]
        yield from remarks
        if self._verdict.rivals:
            yield Remark(self._rivals_question(), ASK_AFTER_S)
        undecided = self._verdict.gave_up and any(link.held_back for link in self._story)
        explained = any(remark.prompt.kind == "foul" and remark.after_s < math.inf for remark in remarks)
        if undecided or (self._verdict.misfits and not explained):
            actions = (AS_IT_LIES, Form("put-back", say("referee.put-back")))
            lost = Prompt("question", _LOST, say("referee.table-differs"), None, (), actions, AS_IT_LIES.id)
            yield Remark(lost, ASK_AFTER_S)

    def _fouls(self, view: View) -> Iterator[Remark]:
        """Those that stand, and the first that does not: later ones may only follow from that."""
        for link in self._story:
            if link.foul is not None:
                foul = link.foul
                certain = not self._verdict.gave_up and self._inference.certain(
                    link.before, link.lead.move, view
                )
                prompt = Prompt("foul", foul.code, foul.text, foul.seat, foul.fixes)
                yield with_ways_out(Remark(prompt, FOUL_AFTER_S if certain else math.inf))
                if link.held_back:
                    return

    def _rivals_question(self) -> Prompt:
        stories = (self._story, *self._verdict.rivals)
        actions = tuple(Form(f"story-{index}", self._outcome(story)) for index, story in enumerate(stories))
        return Prompt("question", _RIVALS, say("referee.which-story"), None, (), actions, actions[0].id)

    def _outcome(self, story: Story[State, Move]) -> Phrase:
        """The scores that a story ends with, for the seats on which the stories disagree."""

        def scores(of: Story[State, Move]) -> tuple[int, ...]:
            return self._rules.scores(of[-1].after if of else self._ledger.committed_state)

        by_seat = zip(*map(scores, (story, self._story, *self._verdict.rivals)), strict=True)
        parts = [
            say("referee.seat-has", seat=seat, points=points[0])
            for seat, points in enumerate(by_seat, 1)
            if len(set(points)) > 1
        ]
        return say("referee.outcome", scores=parts)

    def _scores_question(self) -> Prompt:
        scores = self._ledger.scores
        seats = tuple(
            Choice(str(seat), say("referee.player", seat=seat)) for seat in range(1, len(scores) + 1)
        )
        offered = range(min(max(scores) + 20, HIGHEST_SCORE_OFFERED) + 1)
        numbers = tuple(Choice(str(number), say("referee.number", number=number)) for number in offered)
        fields = (Field("seat", say("referee.whose"), seats), Field("score", say("referee.score"), numbers))
        actions = (
            Form("scores-right", say("common.yes")),
            Form("set-score", say("referee.set-score"), fields),
        )
        parts = [say("referee.seat-has", seat=seat, points=points) for seat, points in enumerate(scores, 1)]
        text = say("referee.check-scores", scores=parts)
        return Prompt("question", _SCORES, text, None, (), actions, "scores-right")

    def _answer(self, prompt: Prompt, action_id: str, picks: Picks, *, by_hand: bool) -> None:
        assert self._view is not None, "prompts come from looking at the table"
        if action_id == "set-score":
            seat, score = int(picks["seat"][0]), int(picks["score"][0])
            if score != self._ledger.scores[seat - 1]:
                self._ledger.adjust(seat, score - self._ledger.scores[seat - 1])
                self._read_log()
            return
        if action_id == AS_IT_LIES.id:
            self._take_as_it_lies(self._view, by_hand=by_hand)
        elif action_id == "carry-on":
            self._undone = False
        elif prompt.code == _SCORES:
            self._scores_in_doubt = False
        elif prompt.code == _RIVALS:
            story = (self._story, *self._verdict.rivals)[int(action_id.removeprefix("story-"))]
            self._log(story, len(story))
        elif action_id == let_stand_id(prompt):
            self._let_stand(prompt)
        elif prompt.code != _LOST:
            self._record(self._inference.answer(self._state, self._view, action_id, picks), by_hand=by_hand)
        self._prompter.dismiss(prompt)

    def _let_stand(self, prompt: Prompt) -> None:
        meant = [
            index
            for index, link in enumerate(self._story)
            if link.foul and (link.foul.code, link.foul.seat) == (prompt.code, prompt.seat)
        ]
        if meant:
            self._let_stand_up_to(meant[-1] + 1)

    def _let_stand_up_to(self, count: int) -> None:
        first = tuple(replace(link, stands=True) if link.foul else link for link in self._story[:count])
        self._log(first + self._story[count:], count)

    def _take_as_it_lies(self, view: View, *, by_hand: bool) -> None:
        move = self._inference.as_it_lies(self._state, view)
        self._undone = False
        if move is not None:
            self._record([move], by_hand=by_hand, unchecked=True)
            self._scores_in_doubt = by_hand

    def _record(self, moves: Sequence[Move], *, by_hand: bool, unchecked: bool = False) -> None:
        if moves:
            self._let_stand_up_to(len(self._story))
            for move in moves:
                self._ledger.record(Step(move, unchecked=unchecked, by_hand=by_hand))
            self._read_log()
