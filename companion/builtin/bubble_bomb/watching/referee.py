"""Runs a game of Bubble Bomb: set-up, play, a verdict, the claimant's steps, a countdown, and play again."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from companion.builtin.bubble_bomb.phone import forms as by_hand
from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules, Standings
from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb, Claim, FalseBoom, Move
from companion.builtin.bubble_bomb.rules.pieces import BUBBLE_BOMB
from companion.builtin.bubble_bomb.watching.amends import amends
from companion.builtin.bubble_bomb.watching.chores import chips_in
from companion.builtin.bubble_bomb.watching.doubts import Doubts
from companion.builtin.bubble_bomb.watching.hindsight import Hindsight
from companion.builtin.bubble_bomb.watching.judge import GRACE_NS, Hearing, Judgement, note_places
from companion.builtin.bubble_bomb.watching.last_boom import COUNTS, TOO_EARLY, LastBoom
from companion.builtin.bubble_bomb.watching.pause import Pause
from companion.builtin.bubble_bomb.watching.questions import Case, Questions, question_about
from companion.builtin.bubble_bomb.watching.race import PHOTO_FINISH_NS, Race
from companion.builtin.bubble_bomb.watching.rival import Rival
from companion.builtin.bubble_bomb.watching.setting_up import SettingUp
from companion.builtin.bubble_bomb.watching.strays import Strays
from companion.builtin.bubble_bomb.watching.verdict import ShownVerdict
from companion.games.display import Board, Form, Picks, Prompt
from companion.log.clock import CLOCK_STARTED, clock_s, was_started
from companion.log.entries import Entry, Header, Player
from companion.log.ledger import Ledger, Step
from companion.referee.buzzers import BY_MISTAKE
from companion.referee.referee import Outlook, Press
from companion.table.evidence import MS, SECOND, Evidence, Glimpse
from companion.wording import say

# Frames this far behind the clock are not late: the camera is lost.
BLIND_NS = 1500 * MS
BEAT_NS = 700 * MS
BEATS = 3
NOTICE_NS = 6 * SECOND
# Whoever corrected a move is still in the list of moves.
AMENDS_NS = 30 * SECOND


class ClaimReferee:
    def __init__(
        self, header: Header, ledger: Ledger[Standings, Move], elapsed_ms: Callable[[int], int]
    ) -> None:
        self._setup = header.setup
        self._rules = BubbleBombRules(header.setup)
        self._ledger = ledger
        self._elapsed_ms = elapsed_ms
        self._race = Race(header.players)
        self._rivals = [Rival(computer, self._rules, ledger) for computer in header.setup.computers or ()]
        self._strays = Strays(header.setup)
        self._frames: deque[Evidence] = deque()
        self._places: dict[str, Glimpse] = {}
        self._now_ns = 0
        self._setting_up = SettingUp(header.setup)
        self._started = bool(ledger.standing) or clock_s(ledger) is not None
        self._pause: Pause | None = None
        self._last_pause: Pause | None = None
        self._held = False
        self._go_ns = 0
        self._locked_until_ns: dict[int, int] = {}
        self._excused_until_ns: dict[int, int] = {}
        """After a false Boom that locked no buzzer, pressing again is no second one."""
        self._scored: set[str] = set()
        """The chips that are points."""
        self._verdict: ShownVerdict | None = None
        self._questions = Questions()
        self._doubts = Doubts(ledger, elapsed_ms)
        self._last_boom: LastBoom | None = None
        self._notices: list[tuple[int, Prompt]] = []
        self._pause_for_last_entry()

    def observe(self, evidence: Evidence) -> None:
        self._frames.append(evidence)
        while evidence.at_ns - self._frames[0].at_ns > GRACE_NS + BLIND_NS and len(self._frames) > 2:
            self._frames.popleft()
        for hearing in self._race.waiting:
            hearing.observe(evidence)
        note_places(self._places, evidence)
        self._look_back(evidence)
        strays = self._strays.observe(evidence)
        if not self._started:
            self._setting_up.observe(evidence)
            if not self._setting_up.faults and not self._held:
                self._count_down(evidence.at_ns)
        elif self._pause is not None:
            self._pause.observe(evidence)
            for press, claim in self._pause.take_false_booms(evidence.at_ns):
                self._ledger.record(Step(claim), at_ms=self._elapsed_ms(press.at_ns))
                self._lock(press.seat, press.at_ns)
            self._end_pause_if_done(evidence.at_ns)
        elif not self._ledger.winners:
            for notice in strays:
                self._notify(notice)

    def press(self, press: Press) -> None:
        if (
            press.seat not in self._setup.people
            or self._is_locked(press)
            or self._questions.holds(press.seat)
        ):
            return
        is_new, hearing = (
            self._race.remember(press),
            Hearing(press, self._frames, set(self._scored), self._places),
        )
        winner = self._pause.winner if self._pause else None
        if winner is not None and press.at_ns - winner.at_ns < PHOTO_FINISH_NS:
            if is_new:
                self._note_runner_up(press, winner)
                self._doubts.pass_over([hearing], winner)
        elif not self._ledger.winners:
            self._race.enter(hearing)

    def tick(self, now_ns: int) -> None:
        self._now_ns = max(self._now_ns, now_ns)
        self._hear(self._now_ns)
        self._end_pause_if_done(self._now_ns)
        if self._last_boom and self._last_boom.is_due(self._now_ns):
            self._ask_about(self._last_boom)
        # A press that is still undecided came first.
        if self._started and not (self._race.waiting or self._questions or self._last_boom):
            for rival in self._rivals:
                rival.score_if_due()

    def act(self, action_id: str, picks: Picks) -> None:
        if action_id == "play-on":
            self._count_down(self._now_ns)
        elif action_id in (COUNTS, TOO_EARLY):
            self._settle_the_last_boom(counts=action_id == COUNTS, by_hand=True)
        elif self._questions and not self._ledger.winners:
            answered = self._questions.answer(action_id)
            self._doubts.open = [doubt for doubt in self._doubts if doubt.press != answered]
            self._pronounce_answered()
        elif action_id in (*by_hand.VERDICTS, BY_MISTAKE) and (doubt := self._asked_about):
            self._rule_on(
                doubt, None if action_id == BY_MISTAKE else by_hand.claim(action_id, doubt.press.seat)
            )
        elif self._verdict is not None:
            ruled, ruling = self._verdict.entry, self._verdict.ruling(action_id, picks)
            if doubt := next(
                (doubt for doubt in self._doubts if self._doubts.entry_for(doubt.press) is ruled), None
            ):
                self._rule_on(doubt, ruling)
            else:
                self._ledger.correct(ruled.seq, Step(ruling, by_hand=True) if ruling else None)
                self.log_changed(taken_back=True)
            self._ask_about_tie(ruled.at_ms)

    def hold_start(self, *, held: bool) -> None:
        # With a camera the set-up starts the race, and alone a tap does.
        if self._held and not (held or self._started or self._rules.is_timed) and self._is_blind:
            self._count_down(self._now_ns)
        self._held = held

    def waiting_presses(self) -> Sequence[Press]:
        presses = self._questions.presses
        if doubt := self._asked_about:
            presses.append(doubt.press)
        if self._last_boom:
            presses.append(self._last_boom.hearing.press)
        return list(dict.fromkeys(presses))

    def ask_again(self, presses: Sequence[Press]) -> None:
        self._started, self._pause = True, None
        for press in presses:
            self.press(press)
        self._hear(None)

    def change_players(self, players: Sequence[Player]) -> None:
        self._race.change_players(players)

    def log_changed(self, *, taken_back: bool) -> None:
        last, self._doubts.open = self._ledger.entries[-1], []
        self._last_boom = None
        if self._ledger.winners:
            self._questions.take_all()
        if last.kind == "adjustment" and not taken_back:
            return
        if taken_back:
            self._locked_until_ns.clear()
            self._scored.clear()
        under_way = self._pause
        # Alone, taking back a first move brings back the button that starts the clock.
        self._started = (
            not self._rules.is_timed or bool(self._ledger.standing) or clock_s(self._ledger) is not None
        )
        self._pause = self._last_pause = self._verdict = None
        if last.is_foul and last.seat is not None and not last.refers_to:
            self._lock(last.seat, self._now_ns)
        if taken_back:
            self._amend(under_way)
        else:
            self._pause_for_last_entry()

    def finish(self) -> None:
        self._hear(None)
        self._pronounce_answered(guessing=True)
        if self._last_boom:
            self._ask_about(self._last_boom)
            self._settle_the_last_boom(counts=True, by_hand=False)

    def outlook(self) -> Outlook:
        board = self._board()
        prompts = tuple(notice for until_ns, notice in self._notices if until_ns > self._now_ns)
        verdict = self._verdict
        if self._questions and not self._ledger.winners:
            hands_off = replace(board, headline=say("bubble-bomb.hands-off"))
            question = self._questions.prompt(blind=self._is_blind)
            return Outlook(hands_off, (question, *prompts), takes_presses=True, clock_s=self._clock_s)
        if verdict and (verdict.entry.unchecked or self._pause or self._now_ns < verdict.until_ns):
            prompts = (verdict.prompt, *prompts)
        if (doubt := self._asked_about) and doubt.likely_false:
            prompts = (question_about(doubt.likely_false), *prompts)
        if self._last_boom and self._last_boom.asked:
            prompts = (self._last_boom.prompt, *prompts)
        outlook = Outlook(board, prompts, takes_presses=True, clock_s=self._clock_s)
        if self._ledger.winners:
            return outlook
        if self._held and not self._started:
            return replace(outlook, board=replace(board, headline=say("bubble-bomb.learn-first")))
        if not self._started and not self._is_blind:
            start = Form("play-on", say("bubble-bomb.start-anyway"))
            steps = _with_action(list(self._setting_up.faults.values()), start)
            return replace(outlook, board=replace(board, headline=say("bubble-bomb.set-up")), prompts=steps)
        if not self._started and self._rules.is_timed:
            start = Form("play-on", say("bubble-bomb.clock.start"))
            ready = Prompt("step", "start-clock", say("bubble-bomb.clock.ready"), actions=(start,))
            return replace(
                outlook, board=replace(board, headline=say("bubble-bomb.set-up")), prompts=(ready, *prompts)
            )
        if self._pause is not None:
            play_on = Form("play-on", say("bubble-bomb.play-on"))
            steps = _with_action([chore.prompt for chore in self._pause.chores], play_on)
            prompts = tuple(sorted((*steps, *prompts), key=lambda prompt: prompt.kind != "question"))
            if self._sets_own_pace:
                return replace(outlook, prompts=prompts, live_seats=self._setup.people)
            return replace(
                outlook, board=replace(board, headline=say("bubble-bomb.hands-off")), prompts=prompts
            )
        if self._now_ns < self._go_ns:
            beats = -((self._now_ns - self._go_ns) // BEAT_NS)
            return replace(outlook, board=replace(board, headline=say("bubble-bomb.ready")), countdown=beats)
        live = tuple(
            seat for seat in self._setup.people if self._locked_until_ns.get(seat, 0) <= self._now_ns
        )
        return replace(outlook, live_seats=live)

    @property
    def _is_blind(self) -> bool:
        return not self._frames or self._now_ns - self._frames[-1].at_ns > BLIND_NS

    @property
    def _sets_own_pace(self) -> bool:
        """Alone and unseen, only the player knows when the steps after a Boom are done."""
        pause = self._pause or self._last_pause
        return self._rules.is_alone and (self._is_blind or (pause is not None and not pause.can_be_followed))

    @property
    def _clock_s(self) -> int | None:
        return clock_s(self._ledger) if self._rules.is_alone and not self._ledger.state.stopped else None

    @property
    def _asked_about(self) -> Hindsight | None:
        """One question at a time, and a guess that counts goes first."""
        if self._ledger.winners or (self._verdict and self._verdict.entry.unchecked):
            return None
        return next((doubt for doubt in self._doubts if doubt.likely_false), None)

    def _is_locked(self, press: Press) -> bool:
        return press.at_ns < self._locked_until_ns.get(press.seat, press.at_ns)

    def _end_pause_if_done(self, now_ns: int) -> None:
        if self._pause is not None and self._pause.is_done(now_ns, blind=self._is_blind):
            self._count_down(now_ns)

    def _count_down(self, now_ns: int) -> None:
        if self._pause is not None:
            self._pause.ended_ns, self._last_pause = now_ns, self._pause
        # Alone, there is nobody to wait for once the clock runs.
        beats = 0 if self._rules.is_alone and self._started else BEATS
        self._go_ns = now_ns + beats * BEAT_NS
        if self._rules.is_timed and not (self._started and was_started(self._ledger)):
            started = say("bubble-bomb.clock.started")
            self._ledger.note("notice", CLOCK_STARTED, started, at_ms=self._elapsed_ms(self._go_ns))
        self._started, self._pause = True, None
        self._scored |= self._chips_on("points")

    def _chips_on(self, zone: str) -> set[str]:
        seats = self._setup.seats if self._frames else ()
        return {chip for seat in seats for chip in chips_in(self._frames[-1], f"seat{seat}.{zone}")}

    def _hear(self, now_ns: int | None) -> None:
        """Give every verdict that is due, in the order of the presses."""
        while leaders := self._race.leaders(now_ns):
            last_ns = max(hearing.press.at_ns for hearing in leaders)
            last_chance = now_ns is None or (
                self._is_blind and (not self._frames or now_ns > last_ns + BLIND_NS)
            )
            judged = [(hearing, hearing.judgement(last_chance=last_chance)) for hearing in leaders]
            verdicts = [
                (
                    hearing,
                    judgement._replace(sure=False) if self._cannot_see(hearing, judgement) else judgement,
                )
                for hearing, judgement in judged
                if judgement is not None
            ]
            if len(verdicts) < len(judged):
                return
            self._race.waiting = [hearing for hearing in self._race.waiting if hearing not in leaders]
            tie = [
                Case(hearing.press, judgement, self._race.photo_finish(hearing.press), hearing.by_hand)
                for hearing, judgement in verdicts
                if self._counts(hearing, judgement) and self._can_be_logged(hearing, judgement)
            ]
            if self._must_ask(tie):
                self._questions.add(tie)
                for case in () if self._is_blind else tie:
                    self._note_question(case.judgement)
            else:
                self._pronounce(tie)

    def _cannot_see(self, hearing: Hearing, judgement: Judgement) -> bool:
        """Whether a place that the verdict rests on is unreadable."""
        places = {f"seat{judgement.claim.seat}.chips", *["bombs"] * isinstance(judgement.claim, Boom)}
        return not hearing.ruling and bool(self._frames and places & self._frames[-1].blind)

    def _can_be_logged(self, hearing: Hearing, judgement: Judgement) -> bool:
        """Doubt is never an accusation."""
        if judgement.sure or self._is_blind:
            return True
        self._doubts.open.append(doubt := Hindsight(hearing))
        if isinstance(judgement.claim, FalseBoom):
            doubt.likely_false = judgement.claim
            self._excuse(hearing.press)
            self._note_question(judgement)
        return doubt.likely_false is None

    def _note_question(self, judgement: Judgement) -> None:
        if not judgement.sure:
            question = question_about(judgement.claim)
            self._ledger.note("question", question.code, question.text, question.seat)

    def _look_back(self, evidence: Evidence) -> None:
        self._doubts.take_stale(evidence.at_ns)
        for doubt in self._doubts:
            if not self._ledger.winners and (found := doubt.observe(evidence)):
                self._decide(doubt, found)
        pause = self._pause or self._last_pause
        for doubt in self._doubts:
            if doubt.passed_over and pause and pause.was_over_at(doubt.press, evidence.at_ns):
                self._pause = self._last_pause = None
                self._hear_again(doubt.press)

    def _rule_on(self, doubt: Hindsight, claim: Claim | None) -> None:
        """People's word on a press. No claim is a mistake, which like a doubtful foul is not logged."""
        judgement = Judgement(claim) if claim else Judgement(FalseBoom(seat=doubt.press.seat), sure=False)
        self._decide(doubt, judgement, by_hand=True)

    def _decide(self, doubt: Hindsight, judgement: Judgement, *, by_hand: bool = False) -> None:
        """Settle a doubt. A false Boom that is not sure is left out of the log."""
        press, claim = doubt.press, judgement.claim
        self._doubts.open.remove(doubt)
        if case := self._questions.about(press):
            case.judgement = judgement
            if not judgement.sure:
                self._questions.drop(press)
            self._pronounce_answered()
        elif entry := self._doubts.entry_for(press):
            self._revise(entry, claim if judgement.sure else None, by_hand=by_hand)
            if isinstance(claim, FalseBoom) and not self._doubts.rivals_of(press):
                self._hear_again(press)
        elif isinstance(claim, FalseBoom):
            if judgement.sure:
                step: Step[Move] = Step(claim, by_hand=by_hand)
                self._ledger.record(step, at_ms=self._elapsed_ms(press.at_ns))
        elif not self._doubts.was_beaten(doubt):
            while rivals := self._doubts.rivals_of(press, tied=False):
                self._revise(rivals[0], None)
            doubt.hearing.ruling, doubt.hearing.by_hand = judgement, by_hand
            self._pause = self._last_pause = None
            self._race.enter(doubt.hearing)
            self._hear_again(press)
        if isinstance(claim, FalseBoom) and judgement.sure:
            self._lock(press.seat, press.at_ns)
        self._hear(self._now_ns)

    def _hear_again(self, first: Press) -> None:
        for hearing in self._doubts.take_passed_over(first):
            self._race.enter(hearing)

    def _revise(self, entry: Entry, claim: Claim | None, *, by_hand: bool = False) -> None:
        """Correct a verdict, and what is on show because of it."""
        old = self._ledger.step_of(entry).move
        if claim and isinstance(old, Claim):
            claim = msgspec.structs.replace(claim, tied=old.tied, face_up=old.face_up)
            if isinstance(claim, BubbleBomb) and isinstance(old, BubbleBomb):
                claim = msgspec.structs.replace(claim, contested=old.contested)
        self._ledger.correct(entry.seq, Step(claim, by_hand=by_hand) if claim else None)
        if verdict := self._verdict:
            shown = self._doubts.verdict_at(verdict.entry.seat, verdict.entry.at_ms)
            now = claim if claim and verdict.entry is entry else verdict.claim
            self._verdict = ShownVerdict(shown, now, verdict.until_ns) if shown else None
        pause = self._pause or self._last_pause
        if pause and old in pause.claims and claim != old:
            claims = [claim if other == old else other for other in pause.claims]
            true = [other for other in claims if other and not isinstance(other, FalseBoom)]
            self._pause = Pause(true, set(self._scored), pause.winner) if true and self._pause else None
            self._last_pause = None

    def _must_ask(self, tie: Sequence[Case]) -> bool:
        """A best guess counts at once only if the camera has one, and it does not end the game."""
        if tie and self._questions.is_just_before(tie[0].press):
            return True
        if all(case.judgement.sure for case in tie):
            return False
        blind = self._is_blind or any(
            f"seat{case.press.seat}.chips" in self._frames[-1].blind for case in tie
        )
        return blind or self._would_win([case.judgement.claim for case in tie])

    def _would_win(self, claims: Sequence[Claim]) -> bool:
        state = self._ledger.state
        for claim in claims:
            state = self._rules.play(state, claim, let_stand=True)
        return bool(self._rules.winners(state))

    def _pronounce_answered(self, *, guessing: bool = False) -> None:
        while not self._ledger.winners and (tie := self._questions.take_next(guessing=guessing)):
            self._pronounce(tie)
            if self._pause is not None:
                for late in self._questions.take_all():
                    self._notify(_runner_up(late.press, tie[0].press))

    def _ask_about_tie(self, at_ms: int) -> None:
        """Several presses of one tie may have counted on a guess. Each is asked about in turn."""
        for standing in self._ledger.standing:
            entry = standing.entry
            if entry.unchecked and abs(entry.at_ms - at_ms) * MS < PHOTO_FINISH_NS:
                claim = self._ledger.step_of(entry).move
                if isinstance(claim, Claim):
                    self._verdict = ShownVerdict(entry, claim, self._now_ns)

    def _counts(self, hearing: Hearing, judgement: Judgement) -> bool:
        press = hearing.press
        if self._ledger.winners or self._is_locked(press) or self._questions.holds(press.seat):
            return False
        is_false = isinstance(judgement.claim, FalseBoom)
        excused = is_false and press.at_ns < self._excused_until_ns.get(press.seat, press.at_ns)
        if excused or self._doubts.is_repeated_by(press):
            return False
        if self._sets_own_pace:
            if not self._started:
                self._notify(Prompt("notice", "buzzer-works", say("referee.buzzer-works"), press.seat))
            return self._started
        if self._held and not self._started:
            return judgement.sure and not is_false
        if not self._started and not self._is_blind:
            return not self._setting_up.tries_the_buzzer(judgement)
        pause = self._pause or self._last_pause
        behind = any(doubt.passed_over for doubt in self._doubts.just_before(press))
        if pause is None or not (behind or pause.forbids(press, judgement.claim)):
            return True
        if is_false and judgement.sure:
            self._excuse(press)
            pause.excused[press] = judgement.claim
        elif not pause.is_repeated_by(judgement.claim):
            self._doubts.open.append(Hindsight(hearing, passed_over=True))
            if self._would_win([judgement.claim]):
                self._last_boom = self._last_boom or LastBoom(hearing, judgement)
        self._notify(Prompt("notice", "too-early", say("bubble-bomb.too-early", seat=press.seat), press.seat))
        return False

    def _pronounce(self, tie: Sequence[Case]) -> None:
        contested = sum(isinstance(case.judgement.claim, BubbleBomb) for case in tie) > 1
        true_claims: list[Claim] = []
        # False Booms first: a chip that one of them returns is in the bag for the others to draw.
        for index, case in enumerate(
            sorted(tie, key=lambda case: not isinstance(case.judgement.claim, FalseBoom))
        ):
            press, (claim, sure) = case.press, case.judgement
            claim = msgspec.structs.replace(claim, tied=index > 0, face_up=self._bombs_in_view())
            if isinstance(claim, BubbleBomb):
                claim = msgspec.structs.replace(claim, contested=contested)
            step: Step[Move] = Step(claim, unchecked=not sure, by_hand=case.by_hand)
            entry = self._ledger.record(
                step, at_ms=self._elapsed_ms(press.at_ns), photo_finish=case.photo_finish
            )
            self._verdict = ShownVerdict(entry, claim, self._now_ns + NOTICE_NS)
            self._started, self._go_ns = True, 0
            self._pause = self._last_pause = None
            self._note_question(case.judgement)
            if isinstance(claim, FalseBoom):
                # Play stood still while the question was open.
                self._lock(press.seat, self._now_ns if case.by_hand else press.at_ns)
            else:
                true_claims.append(claim)
        if true_claims:
            winner, self._last_boom = tie[0].press, None
            # The counts that they name no longer hold.
            self._notices = [notice for notice in self._notices if notice[1].code != "amend"]
            # A point that was paid for a false Boom is in the bag, and may be drawn now.
            self._scored &= self._chips_on("points") | self._chips_on("chips")
            # The steps after an answer have their time from the answer.
            answered = any(case.by_hand for case in tie)
            self._pause = Pause(true_claims, set(self._scored), None if answered else winner)
            for doubt in self._doubts.take_before(winner, {claim.seat for claim in true_claims}):
                self._questions.drop(doubt.press)
            self._doubts.pass_over(self._race.take_runners_up(winner), winner)

    def _ask_about(self, last: LastBoom) -> None:
        if not last.asked:
            last.asked, question = True, last.prompt
            self._ledger.note("question", question.code, question.text, question.seat)

    def _settle_the_last_boom(self, *, counts: bool, by_hand: bool) -> None:
        last, self._last_boom = self._last_boom, None
        if last is None:
            return
        press = last.hearing.press
        self._doubts.open = [doubt for doubt in self._doubts if doubt.press != press]
        if counts:
            self._pronounce([Case(press, last.judgement._replace(sure=True), (), by_hand)])

    def _excuse(self, press: Press) -> None:
        self._excused_until_ns[press.seat] = press.at_ns + round(self._rules.house.lock_seconds * SECOND)

    def _lock(self, seat: int, from_ns: int) -> None:
        self._locked_until_ns[seat] = from_ns + round(self._rules.house.lock_seconds * SECOND)

    def _amend(self, under_way: Pause | None) -> None:
        """After a correction, steps that are done are not asked for again; only the difference is."""
        ledger = self._ledger
        retraction = next(entry for entry in reversed(ledger.entries) if entry.kind == "retraction")
        if under_way or any(ledger.entries[seq - 1].is_foul for seq in retraction.refers_to[:1]):
            self._pause_for_last_entry()
        stepping = {claim.seat for claim in self._pause.claims} if self._pause else set()
        latest = ledger.standing[-1].entry if ledger.standing else None
        if under_way and latest and latest.refers_to and latest.kind == "move":
            self._pause = under_way if ledger.step_of(latest).move in under_way.claims else None
        self._notices = []
        for notice in amends(ledger, retraction, self._setup.people):
            if notice.seat not in stepping:
                self._notify(notice, AMENDS_NS)

    def _pause_for_last_entry(self) -> None:
        """After a restart or a verdict by hand, the steps may still be to do. Not for one played again."""
        changes = [
            entry for entry in self._ledger.entries if entry.kind in ("move", "adjustment", "retraction")
        ]
        if changes and changes[-1].kind == "move" and not (changes[-1].is_foul or changes[-1].refers_to):
            move = self._ledger.step_of(changes[-1]).move
            self._pause = Pause([move], set(self._scored)) if isinstance(move, Claim) else None

    def _note_runner_up(self, press: Press, winner: Press) -> None:
        finish = self._race.photo_finish(winner)
        text, at_ms = _runner_up(press, winner).text, self._elapsed_ms(winner.at_ns)
        self._ledger.note("notice", "runner-up", text, press.seat, at_ms=at_ms, photo_finish=finish)

    def _notify(self, notice: Prompt, for_ns: int = NOTICE_NS) -> None:
        self._notices = [(until_ns, shown) for until_ns, shown in self._notices if until_ns > self._now_ns]
        if all(notice != showing for _, showing in self._notices):
            self._notices.append((self._now_ns + for_ns, notice))
            self._ledger.note("notice", notice.code, notice.text, notice.seat)

    def _bombs_in_view(self) -> tuple[str, ...]:
        """Without the Bubble Bomb, once somebody holds it."""
        lying = () if self._is_blind else self._frames[-1].zones["bombs"].pieces
        is_won = self._ledger.state.holder is not None
        return tuple(
            placed.face.id for placed in lying if not (is_won and placed.face.piece == BUBBLE_BOMB.id)
        )

    def _board(self) -> Board:
        return self._rules.board(msgspec.structs.replace(self._ledger.state, face_up=self._bombs_in_view()))


def _runner_up(press: Press, winner: Press) -> Prompt:
    text = say("bubble-bomb.runner-up", seat=press.seat, ms=round((press.at_ns - winner.at_ns) / MS))
    return Prompt("notice", "runner-up", text, press.seat)


def _with_action(steps: Sequence[Prompt], action: Form) -> tuple[Prompt, ...]:
    """The way past a list of steps is offered once, with the last."""
    return (*steps[:-1], *(replace(last, actions=(action,)) for last in steps[-1:]))
