"""Keeps a card game's log by the likeliest story, and decides when to accuse and when to ask.

Each event leads to `_think`: weigh the stories, log the best, and say what follows from it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic

from companion.games.display import Picks, Prompt
from companion.games.game import Move, State
from companion.log.ledger import Ledger, Step
from companion.referee.referee import Outlook, Press
from companion.referee.turns import doubts
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.ending import Ending
from companion.referee.turns.last_count import LastCount, rivals
from companion.referee.turns.prompts import AS_IT_LIES, NEVER_NS, Prompter, with_ways_out
from companion.referee.turns.proof import accusation, may_only_be_held_out
from companion.referee.turns.search import Search
from companion.referee.turns.story import Story
from companion.referee.turns.story_log import StoryLog
from companion.referee.turns.watcher import Remark, Told, Watcher
from companion.table.evidence import MS, SECOND, Evidence, Presence
from companion.wording import say

__all__ = ["CardReferee"]

# A story with another score is asked about at once if it is this near the best: a chance of one in four.
ASK_MARGIN = 1.0
MOST_RIVALS = 3
# Of stories that cost this much the same, the one that is in the log stays there.
LOYALTY = 0.3
# Settling drops rivals and their debts, so it is done for several steps at a time.
# While one with another score is near, it waits for more: the table may yet decide between them.
SETTLED_AT_ONCE, SETTLED_AT_LAST = 6, 30
# Costs change with time alone, quickly at first. Nothing does after the last of these.
THINK_EVERY_NS = ((6 * SECOND, 400 * MS), (60 * SECOND, SECOND))


class CardReferee(Generic[State, Move]):
    """The referee of a game that is played in turns, with cards. A game's Watcher reads the clues for it."""

    def __init__(
        self, ledger: Ledger[State, Move], watcher: Watcher[State, Move], *, calls_fouls: bool = True
    ) -> None:
        self._ledger, self._rules, self._watcher = ledger, ledger.rules, watcher
        self._history, self._calls_fouls = watcher.history, calls_fouls
        self.search = Search(ledger.rules, watcher)
        self._log = StoryLog(ledger, calls_fouls=calls_fouls)
        self._ending = Ending(ledger.rules, watcher)
        guessed = any(done.entry.unchecked for done in ledger.standing)
        self.last_count = LastCount(ledger.rules, self.search, self._log, resumes_a_guess=guessed)
        self._prompter = Prompter(ledger)
        self._watching = self._undone = self._recording_ended = self._scores_asked = False
        self._now_ns, self._wake_ns = 0, NEVER_NS
        self._playing_ns = 0
        """When people last said that they are still playing. The table counts as still only from then."""
        self._best: Story[State, Move] | None = None
        self._rivals: list[Story[State, Move]] = []
        self._doubted_seats: tuple[int, ...] | None = None
        self._shown: tuple[State, Outlook] | None = None

    # What a match tells it.

    def observe(self, evidence: Evidence) -> None:
        self._now_ns = max(self._now_ns, evidence.at_ns)
        if evidence.blind != self._history.evidence.blind:
            self._wake_ns = self._now_ns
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
        if self._watching:
            # Nobody has checked the moves before the computer's, so their rivals stay doubts.
            if self._best is not None and self._ledger.blameless and not taken_back:
                self.last_count.note_dropped(self._best, self.search.stories)
            if any(done.entry.unchecked for done in self._ledger.standing[-1:]):
                self.last_count.note_a_change_unseen()
            self._undone = taken_back
            self._start_again()

    def finish(self) -> None:
        if self._watching and not self._undone:
            usual, self._log.moves_past_a_foul = self._log.moves_past_a_foul, 1
            self._recording_ended = True
            self._history.pause(self._now_ns)
            self._think()
            self._doubted_seats, self._shown = tuple(self.last_count.waiting or ()), None
            for prompt, guess in self._prompter.last_questions(but=doubts.TABLE_DIFFERS):
                if prompt.code == doubts.GAME_OVER:
                    self.last_count.confirm()  # Nobody is there to count. The doubted seats stay named.
                self._answer(prompt, guess, {}, by_hand=False)
            self._recording_ended, self._log.moves_past_a_foul = False, usual
            self._take_the_log_as_final()
        self._ledger.commit()

    def outlook(self) -> Outlook:
        state, prompts = self._ledger.state, self._prompter.prompts
        shown, undecided = self._shown, bool(self._rivals)
        if (
            shown is None
            or shown[0] is not state
            or (shown[1].prompts, shown[1].undecided) != (prompts, undecided)
        ):
            differs = (doubts.TABLE_DIFFERS, doubts.UNDONE)
            mismatch = any(prompt.kind == "foul" or prompt.code in differs for prompt in prompts)
            board = self._rules.board(state)
            outlook = Outlook(
                board, prompts, mismatch, doubted_seats=self._doubted_seats, undecided=undecided
            )
            shown = self._shown = state, outlook
        return shown[1]

    # Following the table.

    def _think(self) -> None:
        self.search.catch_up()
        costs = self._weigh()
        best = self._best = self._choose(costs)
        self._rivals = rivals(self._rules, best, costs, ASK_MARGIN)[:MOST_RIVALS]
        self._write(best, costs)
        self._history.takes_back = not best.over or self._ends_in_an_open_foul(best)
        self._weigh_the_scores(best)
        if self._correct_by_hindsight() or self._count_under_the_camera():
            self._start_again()
            return
        self._prompter.hold([*self._questions(best), *self._remarks(best, costs)], self._now_ns)
        steps_ns = (step for until, step in THINK_EVERY_NS if self._still_ns < until)
        self._wake_ns = min(self._prompter.next_ns, self._now_ns + next(steps_ns, NEVER_NS))

    @property
    def _still_ns(self) -> int:
        return self._now_ns - max(self._history.changed_ns, self._playing_ns)

    @property
    def _still_s(self) -> float:
        """For how long the table has been seen to rest. After a recording's end it does for ever."""
        blind = self._history.evidence.sees_nothing
        return math.inf if self._recording_ended and not blind else self._still_ns / SECOND

    def _weigh(self) -> dict[Story[State, Move], float]:
        now_ns = NEVER_NS if self._recording_ended else self._now_ns
        return {
            story: story.cost_now(now_ns) + self._watcher.strain(story.state, self._still_s)
            for story in self.search.stories
        }

    def _choose(self, costs: Mapping[Story[State, Move], float]) -> Story[State, Move]:
        least = min(costs.values())
        near = sorted((story for story in costs if costs[story] <= least + LOYALTY), key=costs.__getitem__)
        return next((s for s in near if self._log.is_continued_by(self.search.moves_of(s))), near[0])

    def _write(self, best: Story[State, Move], costs: Mapping[Story[State, Move], float]) -> None:
        """Log the story, and settle what is beyond hindsight: all of it, once the game is surely over."""
        moves = self.search.moves_of(best)
        self._ending.follow(best, moves, costs, self._now_ns)
        self._log.write(self._to_be_logged(best))
        is_final = self._ending.is_final and not self._ends_in_an_open_foul(best)
        if best.over and moves and (self._recording_ended or is_final):
            self._settle(best)
        elif (ripe := self.search.ripe(self._now_ns)) >= SETTLED_AT_ONCE:
            root, near = self.search.after(ripe, best), rivals(self._rules, best, costs, PRICES[Cost.FOUL])
            if ripe >= SETTLED_AT_LAST or all(self.search.after(ripe, story) is root for story in near):
                self._settle(best, ripe)

    def _ends_in_an_open_foul(self, best: Story[State, Move]) -> bool:
        """People have been told of it, and may yet put it right: they have taken up no other card since."""
        told = self._log.open_foul(self.search.moves_of(best))
        if told is None or told.move not in self._log.called:
            return False
        before, after = (self._watcher.places(state).items() for state in (told.before, told.after))
        own, moved = told.explanation.clues, dict(before ^ after)
        left = (clue for clue in self._history.clues if clue.kind == "left" and clue.piece not in moved)
        return not any(all(c.precedes(other) and c.piece != other.piece for c in own) for other in left)

    def _to_be_logged(self, story: Story[State, Move]) -> Sequence[Told[State, Move]]:
        moves = self.search.moves_of(story)
        if self._recording_ended:
            return moves
        if self._watcher.hands_are_secret and moves and may_only_be_held_out(moves, self._history):
            return [told for told in moves if told.explanation is not moves[-1].explanation]
        return self._ending.without_a_hasty_end(moves)

    def _settle(self, best: Story[State, Move], steps: int | None = None, *, chosen: bool = False) -> None:
        """Make a story's first steps final, by default all. Its rivals are kept, unless it was `chosen`."""
        moves, earlier = self.search.moves_of(best), self.search.settled
        dropped = self.search.settle(best, steps)
        final = moves[: len(moves) - len(self.search.moves_of(best))]
        if not chosen:
            self.last_count.note_dropped(best, dropped)
            self.last_count.note_settled(self.search.settled, earlier)
        self._log.write([*final, *self._to_be_logged(best)], len(final))
        self._rivals = [story for story in self._rivals if story in self.search.stories]

    def _weigh_the_scores(self, best: Story[State, Move]) -> None:
        if self._history.changed_unseen:
            self.last_count.note_a_change_unseen()
        if not best.over:
            self.last_count.play_goes_on(best.state)
        elif self._ending.awaits_a_last_move and self.search.moves_of(best):
            self.last_count.waiting = None
        last_word = self._recording_ended or (best.over and not self._ending.awaits_a_last_move)
        if last_word and self.last_count.waiting is None:
            self.last_count.begin(best, self._ending.since_ns)

    def _correct_by_hindsight(self) -> bool:
        """Says whether that changed a score."""
        is_over = self._ledger.winners and (self._recording_ended or not self._ending.may_be_a_pause)
        corrections = self.last_count.take_corrections() if is_over else []
        for seat, more in corrections:
            points = self._ledger.scores[seat - 1] + more
            self._ledger.adjust(seat, more, say("referee.decided-again", seat=seat, points=points))
        return bool(corrections)

    def _count_under_the_camera(self) -> bool:
        """Says whether that changed a score."""
        if self._ending.may_be_a_pause or not self._ledger.winners:
            return False
        for seat, count in self.last_count.take_counts(self._ledger.state, self._now_ns):
            if more := count - self._ledger.scores[seat - 1]:
                self._ledger.adjust(seat, more, say("referee.counted", seat=seat, points=count))
                return True
        return False

    def _start_again(self) -> None:
        """Look for a story from the log's state to the table as it lies."""
        self._take_the_log_as_final()
        if self._undone:
            self._wait_for_the_table()
        else:
            self._think()

    def _take_the_log_as_final(self) -> None:
        if self._best is not None:
            self.last_count.note_settled(self._best, self.search.settled)
        self._log.commit()
        self._best = None
        self.search.start(self._ledger.state)

    def _wait_for_the_table(self) -> None:
        """After an undo, the table is ahead of the game."""
        state = self._ledger.state
        differences = self._history.differences(self._watcher.places(state))
        debts = (
            (clue, self._watcher.debt(state, clue))
            for clue in differences
            if clue.sure and self._watcher.wants(clue.kind, clue.zone)
        )
        # Face-down cards are often late or piled, so only a plain surplus counts.
        if any(debt and (clue.kind != "backs" or debt.at_last > PRICES[Cost.FOUL]) for clue, debt in debts):
            self._prompter.hold([doubts.put_the_cards_back()], self._now_ns)
        else:
            self._undone = False
            self._start_again()

    # What it says.

    def _questions(self, best: Story[State, Move]) -> Iterator[Remark]:
        scores, moves = self._ledger.scores, self.search.moves_of(best)
        if self._scores_asked:
            yield from doubts.check_scores(scores, range(1, len(scores) + 1), over=False)
        elif self._ledger.winners and self.last_count.waiting is not None:
            if self._ending.may_be_a_pause and (moves or self._recording_ended):
                yield doubts.game_over(needs_an_answer=bool(self.last_count.waiting))
            elif self.last_count.waiting:
                countable = self.search.watcher.scores_are_pieces
                yield from doubts.check_scores(
                    scores, self.last_count.waiting, over=True, countable=countable
                )
        if best.over:
            return
        if self._rivals:
            stories = (best, *self._rivals)
            yield doubts.which_story(self._rules, [(self.search.moves_of(s), s.state) for s in stories])
        if self._calls_fouls and any(Cost.UNEXPLAINED in told.explanation.costs for told in _latest(moves)):
            yield doubts.table_differs()

    def _remarks(
        self, best: Story[State, Move], costs: Mapping[Story[State, Move], float]
    ) -> Iterator[Remark]:
        """The open foul, and what the game has to say."""
        remarks = []
        if (told := self._log.open_foul(self.search.moves_of(best))) and (foul := told.foul):
            if self._prompter.was_shown(foul.code, foul.seat) and told.move not in self._log.called:
                self._log.called.append(told.move)
            called = told.move in self._log.called
            remarks.append(accusation(told, best, costs, self.search, self._now_ns, was_called=called))
        if self._ledger.winners or not best.over:
            remarks += self._watcher.remarks(best.state, [clue for clue, _ in best.open], self._still_s)
        return (with_ways_out(remark) for remark in remarks if self._may_say(remark.prompt))

    def _may_say(self, prompt: Prompt) -> bool:
        """Nobody is blamed or reminded on a partial view: the card that seems to be missing may be there."""
        evidence = self._history.evidence
        if prompt.kind == "foul":
            return self._calls_fouls and not evidence.blind
        in_doubt = (
            p.held and p.presence is Presence.THERE for z in evidence.zones.values() for p in z.pieces
        )
        return prompt.kind != "notice" or not (evidence.blind or any(in_doubt))

    # What people answer.

    def _answer(self, prompt: Prompt, action_id: str, picks: Picks, *, by_hand: bool) -> None:
        if action_id == doubts.SET_SCORE:
            self._set_score(int(picks["seat"][0]), int(picks["score"][0]))
            return
        self._prompter.dismiss(prompt)
        if action_id == AS_IT_LIES.id:
            self._take_as_it_lies(by_hand=by_hand)
        elif action_id == doubts.CARRY_ON:
            self._undone = False
            self._start_again()
        elif action_id == doubts.STILL_PLAYING:
            self._play_on()
            self._prompter.forget(prompt.code, prompt.seat)
        elif action_id == doubts.GAME_OVER:
            self._commit(self._best)
        elif prompt.code == doubts.CHECK_SCORES:
            self._confirm_the_scores()
        elif prompt.code == doubts.WHICH_STORY:
            self._choose_a_story(int(action_id.removeprefix("story-")), by_hand=by_hand)
        elif prompt.kind == "foul":
            self._let_fouls_stand()
        elif prompt.code != doubts.TABLE_DIFFERS:
            for move in self._watcher.answer(self._ledger.state, action_id, picks):
                self._ledger.record(Step(move, by_hand=by_hand))
                self._take_the_log_as_final()
        self._think()

    def _set_score(self, seat: int, score: int) -> None:
        if more := score - self._ledger.scores[seat - 1]:
            self._ledger.adjust(seat, more)
            self._start_again()

    def _confirm_the_scores(self) -> None:
        """That says nothing about whether the game is over."""
        if not self._ending.may_be_a_pause:
            self._commit(self._best)
        self._scores_asked = False
        self.last_count.confirm()

    def _play_on(self) -> None:
        self._playing_ns = self._now_ns
        in_play = (story for story in self.search.stories if not story.over)
        self._commit(min(in_play, key=lambda story: story.cost_now(self._now_ns), default=None))

    def _choose_a_story(self, index: int, *, by_hand: bool) -> None:
        if (story := [self._best, *self._rivals][index]) is not None:
            self._settle(story, chosen=by_hand)

    def _let_fouls_stand(self) -> None:
        moves = self.search.moves_of(self._best or self.search.settled)
        self._log.called.extend(told.move for told in moves if told.foul)
        self._commit(self._best)

    def _take_as_it_lies(self, *, by_hand: bool) -> None:
        self._commit(self._best)
        self._undone = False
        if (move := self._watcher.as_it_lies(self._ledger.state)) is not None:
            self._ledger.record(Step(move, unchecked=True, by_hand=by_hand))
            self._scores_asked = by_hand
        self._start_again()

    def _commit(self, story: Story[State, Move] | None) -> None:
        if story is not None:
            self._settle(story)


def _latest(moves: Sequence[Told[State, Move]]) -> Iterator[Told[State, Move]]:
    """The last move, and those that were made at the same time."""
    for told in reversed(moves):
        together = (a.overlaps(b) for a in told.explanation.clues for b in moves[-1].explanation.clues)
        if told is not moves[-1] and not any(together):
            return
        yield told
