"""Keeps a card game's log by the likeliest story, and decides when to accuse and when to ask."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic

from companion.games.display import Form, Picks, Prompt
from companion.games.game import Move, State
from companion.log.ledger import Ledger, Step
from companion.referee.referee import Outlook, Press
from companion.referee.turns import doubts
from companion.referee.turns.costs import GUESSES, PRICES, Cost
from companion.referee.turns.last_count import NEAR, LastCount
from companion.referee.turns.prompts import AS_IT_LIES, NEVER_NS, Prompter, with_ways_out
from companion.referee.turns.proof import is_proven
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.watcher import Remark, Told, Watcher, seat_and_name
from companion.table.evidence import MS, SECOND, Evidence
from companion.wording import say

__all__ = ["CardReferee"]

# Cards that are put back one by one make other fouls on the way, each for a moment.
STEADY_S = 2.3
# A foul that could not be proven in this time is not brought up later.
STALE_S = 20.0
# A story with another score that is this near the best is asked about at once.
ASK_MARGIN = 1.0
MOST_RIVALS = 3
# Of stories that cost this much the same, the one that is in the log stays there.
LOYALTY = 0.3
# Play has gone on over a foul once this many legal moves follow it.
MOVES_PAST_A_FOUL = 3
# More fouls than this are never provisional at once.
MOST_CALLED = 16
# Settling drops rivals and their debts, so it is done for several steps at a time.
SETTLED_AT_ONCE = 6
# The end stays provisional for this long, so that one more move still counts.
END_IS_FINAL_S = 20.0
# One more move mostly comes within this time, so the last count waits for it, and so does an end that
# no card shows.
LAST_MOVE_NS = 7 * SECOND
# Costs change with time alone, quickly at first. Nothing does after the last of these.
THINK_EVERY_NS = ((6 * SECOND, 400 * MS), (60 * SECOND, SECOND))

_LOST, _UNDONE = "table-differs", "undone"


class CardReferee(Generic[State, Move]):
    """The log holds the best story, up to its first move that must wait."""

    def __init__(
        self, ledger: Ledger[State, Move], watcher: Watcher[State, Move], *, calls_fouls: bool = True
    ) -> None:
        self._ledger, self._rules, self._watcher = ledger, ledger.rules, watcher
        self._history, self._calls_fouls = watcher.history, calls_fouls
        self.search = Search(ledger.rules, watcher)
        self._prompter = Prompter(ledger)
        self._seats = range(1, len(ledger.scores) + 1)
        self._watching = self._undone = self._ended = self._scores_asked = False
        self._now_ns, self._wake_ns, self._over_ns = 0, NEVER_NS, NEVER_NS
        self._playing_ns = 0
        """When people last said that they are still playing. The table counts as still only from then."""
        self._best: Story[State, Move] | None = None
        self._ending: State | None = None
        self._rivals: list[Story[State, Move]] = []
        self._logged: list[Step[Move]] = []
        self._called: deque[Move] = deque(maxlen=MOST_CALLED)
        self._count = LastCount(watcher, self._seats)
        self._outlook: Outlook | None = None

    def observe(self, evidence: Evidence) -> None:
        self._now_ns = max(self._now_ns, evidence.at_ns)
        self._watcher.observe(evidence)
        if not self._watching and any(zone.settled for zone in evidence.zones.values()):
            self._watching = True
            self._start_again()

    def press(self, press: Press) -> None:
        """These games have no buzzers."""

    def tick(self, now_ns: int) -> None:
        self._now_ns = max(self._now_ns, now_ns)
        if not self._watching:
            return
        self._history.tick(self._now_ns)
        if self._undone:
            self._wait_for_the_table()
        elif self.search.catch_up() or self._now_ns >= self._wake_ns:
            self._think()

    def act(self, action_id: str, picks: Picks) -> None:
        prompt = next(p for p in self._prompter.prompts if any(form.id == action_id for form in p.actions))
        self._answer(prompt, action_id, picks, by_hand=True)

    def log_changed(self, *, taken_back: bool) -> None:
        self._outlook = None
        if self._watching:
            self._undone = taken_back
            self._start_again()

    def finish(self) -> None:
        if self._watching and not self._undone:
            self._ended = True
            self._history.pause(self._now_ns)
            self._think()
            for prompt, guess in self._prompter.last_questions(but=_LOST):
                self._answer(prompt, guess, {}, by_hand=False)
            self._ended = False
            self._start_again(think=False)
        self._ledger.commit()

    def outlook(self) -> Outlook:
        prompts = self._prompter.prompts
        if self._outlook is None or self._outlook.prompts != prompts:
            mismatch = any(prompt.kind == "foul" or prompt.code in (_LOST, _UNDONE) for prompt in prompts)
            self._outlook = Outlook(self._rules.board(self._ledger.state), prompts, mismatch)
        return self._outlook

    def _start_again(self, *, think: bool = True) -> None:
        """Take the log as final, and look for a story from there to the table as it lies."""
        if self._best is not None:
            self._note_doubts(self._best, {self._best: 0.0}, self.search.moves_of(self._best), ())
        self._ledger.commit()
        self._logged, self._best, self._outlook = [], None, None
        self.search.start(self._ledger.state)
        if self._undone:
            self._wait_for_the_table()
        elif think:
            self._think()

    def _wait_for_the_table(self) -> None:
        state = self._ledger.state
        differences = self._history.differences(self._watcher.places(state))
        debts = (
            (clue, self._watcher.debt(state, clue))
            for clue in differences
            if clue.sure and self._watcher.wants(clue.kind, clue.zone)
        )
        # Face-down cards are often late or piled, so only a plain surplus counts.
        if any(debt and (clue.kind != "backs" or debt.at_last > PRICES[Cost.FOUL]) for clue, debt in debts):
            actions = (Form("carry-on", say("referee.carry-on")), AS_IT_LIES)
            step = Prompt("step", _UNDONE, say("referee.undone"), actions=actions)
            self._prompter.hold([Remark(step)], self._now_ns)
        else:
            self._undone = False
            self._start_again()

    def _think(self) -> None:
        self.search.catch_up()
        still_ns = self._now_ns - max(self._history.changed_ns, self._playing_ns)
        still_s = math.inf if self._ended else still_ns / SECOND
        now_ns = NEVER_NS if self._ended else self._now_ns
        costs = {s: s.cost_now(now_ns) + self._watcher.strain(s.state, still_s) for s in self.search.stories}
        best = self._best = self._choose(costs)
        moves, over = self.search.moves_of(best), best.over
        ending = best.state if over else None
        if ending != self._ending and (moves or not over or self._ending is None):
            self._over_ns = self._now_ns
        self._ending = ending
        self._publish(moves)
        self._rivals = self._near(best, costs, ASK_MARGIN)[:MOST_RIVALS]
        if over and moves and (self._ended or self._now_ns - self._over_ns >= END_IS_FINAL_S * SECOND):
            self._settle(best)
        elif (ripe := self.search.ripe(self._now_ns)) >= SETTLED_AT_ONCE:
            self._settle(best, ripe)
        self._history.takes_back = not over
        if not over:
            self._count.play_goes_on(best.state)
        elif self._count.waiting is None and not self._awaits_a_last_move:
            self._begin_the_last_count(best, costs)
        elif self._count_under_the_camera():
            return
        self._prompter.hold(self._remarks(best, costs, still_s), self._now_ns)
        steps_ns = (step for until, step in THINK_EVERY_NS if still_ns < until)
        self._wake_ns = min(self._prompter.next_ns, self._now_ns + next(steps_ns, NEVER_NS))

    @property
    def _awaits_a_last_move(self) -> bool:
        return not self._ended and self._now_ns - self._over_ns < LAST_MOVE_NS

    def _choose(self, costs: dict[Story[State, Move], float]) -> Story[State, Move]:
        least = min(costs.values())
        near = sorted((story for story in costs if costs[story] <= least + LOYALTY), key=costs.__getitem__)
        logged = [step.move for step in self._logged]
        loyal = (s for s in near if [told.move for told in self.search.moves_of(s)][: len(logged)] == logged)
        return near[0] if len(near) == 1 else next(loyal, near[0])

    def _near(
        self, best: Story[State, Move], costs: dict[Story[State, Move], float], margin: float
    ) -> list[Story[State, Move]]:
        """The cheapest story for each other set of scores, within the margin."""
        by_scores = {self._rules.scores(best.state): best}
        for story in sorted(costs, key=costs.__getitem__):
            if max(costs[story] - costs[best], story.cost_at_last - best.cost_at_last) <= margin:
                by_scores.setdefault(self._rules.scores(story.state), story)
        return list(by_scores.values())[1:]

    def _stands(self, moves: Sequence[Told[State, Move]], index: int) -> bool:
        later = {id(told.explanation) for told in moves[index + 1 :] if not told.foul}
        later.discard(id(moves[index].explanation))
        return not self._calls_fouls or len(later) >= (1 if self._ended else MOVES_PAST_A_FOUL)

    def _must_wait(self, moves: Sequence[Told[State, Move]], index: int) -> bool:
        """A foul may be put right, and what looks like the end may be a pause."""
        told = moves[index]
        if told.foul:
            return not self._stands(moves, index)
        ends = bool(self._rules.winners(told.after)) and not self._rules.winners(told.before)
        return ends and not told.explanation.clues and self._awaits_a_last_move

    def _publish(self, moves: Sequence[Told[State, Move]], final: int = 0) -> None:
        """Log the moves, and commit the first few. A foul among those stands, whatever follows it."""
        waiting = (index for index in range(final, len(moves)) if self._must_wait(moves, index))
        shown = moves[: next(waiting, len(moves))]
        bridging = _guesses_before_a_missed_move(shown)
        steps = [
            Step(told.move, told.foul is not None, self._is_unchecked(told) or told in bridging)
            for told in shown
        ]
        if steps != self._logged:
            self._ledger.propose(steps)
            self._outlook = None
        self._ledger.commit(final)
        self._logged = steps[final:]

    def _is_unchecked(self, told: Told[State, Move]) -> bool:
        """A foul that nobody was told of may well be a move that was misread."""
        untold = told.foul is not None and self._calls_fouls and told.move not in self._called
        return told.unchecked or untold

    def _settle(self, best: Story[State, Move], steps: int | None = None) -> None:
        moves, known = self.search.moves_of(best), self.search.settled.doubts
        costs = {story: story.cost_at_last for story in (best, *self.search.settle(best, steps))}
        final = len(moves) - len(self.search.moves_of(best))
        self._note_doubts(best, costs, moves[:final], self.search.settled.doubts.items() - known.items())
        self._publish(moves, final)
        self._rivals = [story for story in self._rivals if story in self.search.stories]

    def _note_doubts(
        self,
        best: Story[State, Move],
        costs: dict[Story[State, Move], float],
        moves: Sequence[Told[State, Move]],
        merged: Iterable[tuple[int, float]],
    ) -> None:
        doubted = self._count.doubted
        for story in self._near(best, costs, NEAR):
            doubted.update(doubts.differing_seats(self._rules.scores(one.state) for one in (best, story)))
        doubted.update(seat for seat, margin in merged if margin <= NEAR)
        for told in moves:
            if self._is_unchecked(told) or {*told.explanation.costs} & {*self._watcher.BLIND} - {
                Cost.FORGOTTEN
            }:
                doubted.update(doubts.differing_seats(map(self._rules.scores, (told.before, told.after))))
            if told.foul and self._is_unchecked(told):
                doubted.update(filter(None, [self._rules.mover(told.move)]))

    def _begin_the_last_count(self, best: Story[State, Move], costs: dict[Story[State, Move], float]) -> None:
        ended = {story: cost for story, cost in costs.items() if story.over}
        moves, blind = self.search.moves_of(best), self._watcher.BLIND
        self._note_doubts(best, ended, moves, best.doubts.items() - self.search.settled.doubts.items())
        if any(debt.at_last >= PRICES[Cost.FOUL] for _, debt in best.open):
            self._count.doubted.update(self._seats)
        gone = (c for c, debt in best.open if c.kind == "left" and debt.at_last >= PRICES[Cost.UNUSUAL])
        self._count.doubted.update(seat_and_name(clue.zone)[0] for clue in gone)
        recent = {id(told.explanation): told.explanation.costs for told in moves}
        guesses = self.search.habits.count(blind) + sum(c in blind for each in recent.values() for c in each)
        self._count.begin(best.state, guesses, self._over_ns)

    def _count_under_the_camera(self) -> bool:
        """Says whether that changed a score."""
        for seat, count in self._count.counted(self._ledger.state, self._now_ns):
            if more := count - self._ledger.scores[seat - 1]:
                self._ledger.adjust(seat, more, say("referee.counted", seat=seat, points=count))
                self._start_again()
                return True
        return False

    def _remarks(
        self, best: Story[State, Move], costs: dict[Story[State, Move], float], still_s: float
    ) -> Iterator[Remark]:
        scores, over = self._ledger.scores, bool(self._ledger.winners)
        moves = self.search.moves_of(best)
        if self._scores_asked:
            yield from doubts.check_scores(scores, self._seats, over=False)
        elif over and self._count.waiting:
            may_go_on = not all(story.over for story in costs)
            yield from doubts.check_scores(scores, self._count.waiting, over=True, may_go_on=may_go_on)
        remarks = [*self._fouls(best, moves, costs)]
        if over or not best.over:
            remarks += self._watcher.remarks(best.state, [clue for clue, _ in best.open], still_s)
        for remark in remarks:
            if self._calls_fouls or remark.prompt.kind != "foul":
                yield with_ways_out(remark)
        if self._rivals and not best.over:
            stories = (best, *self._rivals)
            yield doubts.which_story(self._rules, [(self.search.moves_of(s), s.state) for s in stories])
        if moves and Cost.UNEXPLAINED in moves[-1].explanation.costs and not best.over and self._calls_fouls:
            actions = (AS_IT_LIES, Form("put-back", say("referee.put-back")))
            lost = Prompt("question", _LOST, say("referee.table-differs"), None, (), actions, AS_IT_LIES.id)
            yield Remark(lost, doubts.ASK_AFTER_S)

    def _fouls(
        self,
        best: Story[State, Move],
        moves: Sequence[Told[State, Move]],
        costs: dict[Story[State, Move], float],
    ) -> Iterator[Remark]:
        """The first that does not stand: later ones may only follow from it."""
        for index, told in enumerate(moves):
            if told.foul is not None and not self._stands(moves, index):
                foul = told.foul
                if self._prompter.was_shown(foul.code, foul.seat) and told.move not in self._called:
                    self._called.append(told.move)
                last_ns = max((clue.latest_ns for clue in told.explanation.clues), default=0)
                lain_s = (self._now_ns - last_ns) / SECOND
                fresh = lain_s <= STALE_S or told.move in self._called
                due = (
                    fresh
                    and lain_s >= self._watcher.patience_s(told)
                    and is_proven(told, best, costs, self.search)
                )
                yield Remark(
                    Prompt("foul", foul.code, foul.text, foul.seat, foul.fixes), STEADY_S if due else math.inf
                )
                return

    def _answer(self, prompt: Prompt, action_id: str, picks: Picks, *, by_hand: bool) -> None:
        if action_id == doubts.SET_SCORE:
            seat, score = int(picks["seat"][0]), int(picks["score"][0])
            if score != self._ledger.scores[seat - 1]:
                self._ledger.adjust(seat, score - self._ledger.scores[seat - 1])
                self._start_again()
            return
        self._prompter.dismiss(prompt)
        if action_id == AS_IT_LIES.id:
            self._take_as_it_lies(by_hand=by_hand)
        elif action_id == "carry-on":
            self._undone = False
            self._start_again()
        elif action_id == doubts.STILL_PLAYING:
            self._playing_ns = self._now_ns
            in_play = (story for story in self.search.stories if not story.over)
            self._commit(min(in_play, key=lambda story: story.cost_now(self._now_ns), default=None))
            self._prompter.forget(prompt.code, prompt.seat)
        elif prompt.code == doubts.CHECK_SCORES:
            self._commit()
            self._scores_asked = False
            self._count.confirm()
        elif prompt.code == doubts.WHICH_STORY:
            doubted = set(self._count.doubted)
            self._commit([self._best, *self._rivals][int(action_id.removeprefix("story-"))])
            self._count.doubted = doubted if by_hand else self._count.doubted
        elif prompt.kind == "foul":
            self._called.extend(
                told.move for told in self.search.moves_of(self._best or self.search.settled) if told.foul
            )
            self._commit()
        elif prompt.code != _LOST:
            self._record(self._watcher.answer(self._ledger.state, action_id, picks), by_hand=by_hand)
        self._think()

    def _commit(self, story: Story[State, Move] | None = None) -> None:
        if story := story or self._best:
            self._settle(story)

    def _take_as_it_lies(self, *, by_hand: bool) -> None:
        self._commit()
        self._undone = False
        if (move := self._watcher.as_it_lies(self._ledger.state)) is not None:
            self._ledger.record(Step(move, unchecked=True, by_hand=by_hand))
            self._scores_asked = by_hand
        self._start_again()

    def _record(self, moves: Sequence[Move], *, by_hand: bool) -> None:
        for move in moves:
            self._ledger.record(Step(move, by_hand=by_hand))
        if moves:
            self._start_again()


def _guesses_before_a_missed_move(moves: Sequence[Told[State, Move]]) -> set[Told[State, Move]]:
    """Where the camera missed a whole move, a guess that leads up to it may only serve to make it fit."""
    missed = (index for index, told in enumerate(moves) if told.unchecked and not told.explanation.clues)
    return {
        told
        for told in moves[: max(missed, default=0)]
        if not told.explanation.clues or any(cost in GUESSES for cost in told.explanation.costs)
    }
