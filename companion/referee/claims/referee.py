"""Runs a game of Bubble Bomb: set-up, play, a verdict, the claimant's steps, a countdown, and play again."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from companion.games.bubble_bomb.bombs import shown
from companion.games.bubble_bomb.moves import BubbleBomb, Claim, FalseBoom
from companion.games.bubble_bomb.pieces import BUBBLE_BOMB
from companion.games.bubble_bomb.rules import BubbleBombRules, Standings
from companion.games.display import Board, Form, Picks, Prompt, ZoneView
from companion.log.entries import Header
from companion.log.ledger import Ledger, Step
from companion.referee.claims.chores import chips_in, set_up_faults
from companion.referee.claims.judge import GRACE_NS, Hearing, Judgement
from companion.referee.claims.pause import Pause
from companion.referee.claims.race import PHOTO_FINISH_NS, Race
from companion.referee.claims.strays import Strays
from companion.referee.claims.verdict import Verdict
from companion.referee.referee import Outlook, Press
from companion.table.evidence import MS, SECOND, Evidence
from companion.wording import say

# Frames this far behind the clock are not late: the camera is lost.
BLIND_NS = 1500 * MS
# A zone that was set up rightly is wrong again only once it has stayed so: the eager start at once.
MID_SWAP_NS = 1500 * MS
BEAT_NS = 700 * MS
BEATS = 3
NOTICE_NS = 6 * SECOND


class ClaimReferee:
    def __init__(
        self, header: Header, ledger: Ledger[Standings, Claim], elapsed_ms: Callable[[int], int]
    ) -> None:
        self._setup = header.setup
        self._rules = BubbleBombRules(header.setup)
        self._ledger = ledger
        self._elapsed_ms = elapsed_ms
        self._race = Race(header.players)
        self._strays = Strays(header.setup)
        self._frames: deque[Evidence] = deque()
        self._now_ns = 0
        self._set_up: dict[str, Prompt] | None = None
        """What is still wrong with the set-up, by zone; None until the first frame."""
        self._started = bool(ledger.standing)
        self._pause: Pause | None = None
        self._last_pause: Pause | None = None
        self._go_ns = 0
        self._locked_until_ns: dict[int, int] = {}
        self._scored: set[str] = set()
        """The chips that are points."""
        self._verdict: Verdict | None = None
        self._notices: list[tuple[int, Prompt]] = []
        self._pause_for_last_entry()

    def observe(self, evidence: Evidence) -> None:
        self._frames.append(evidence)
        while evidence.at_ns - self._frames[0].at_ns > GRACE_NS + BLIND_NS and len(self._frames) > 2:
            self._frames.popleft()
        for hearing in self._race.waiting:
            hearing.observe(evidence)
        strays = self._strays.observe(evidence)
        if not self._started:
            self._check_set_up(evidence)
        elif self._pause is not None:
            self._pause.observe(evidence)
            self._end_pause_if_done(evidence.at_ns)
        elif not self._ledger.winners:
            for notice in strays:
                self._notify(notice)

    def press(self, press: Press) -> None:
        if press.at_ns < self._locked_until_ns.get(press.seat, press.at_ns):
            return
        is_new = self._race.remember(press)
        winner = self._pause.winner if self._pause else None
        if winner is not None and press.at_ns - winner.at_ns < PHOTO_FINISH_NS:
            if is_new:
                self._note_runner_up(press, winner)
        elif not self._ledger.winners:
            self._race.enter(Hearing(press, self._frames, self._scored))

    def tick(self, now_ns: int) -> None:
        self._now_ns = max(self._now_ns, now_ns)
        self._hear(self._now_ns)
        self._end_pause_if_done(self._now_ns)

    def act(self, action_id: str, picks: Picks) -> None:
        if action_id == "play-on":
            self._count_down(self._now_ns)
        elif self._verdict is not None:
            ruling = self._verdict.ruling(action_id, picks)
            self._ledger.correct(self._verdict.entry.seq, Step(ruling, by_hand=True))
            self.log_changed(taken_back=True)

    def log_changed(self, *, taken_back: bool) -> None:
        last = self._ledger.entries[-1]
        if last.kind == "adjustment" and not taken_back:
            return
        if taken_back:
            self._locked_until_ns.clear()
            self._scored.clear()
        self._started = True
        self._pause = self._last_pause = self._verdict = None
        if last.is_foul and last.seat is not None:
            self._lock(last.seat, self._now_ns)
        self._pause_for_last_entry()

    def finish(self) -> None:
        self._hear(None)

    def outlook(self) -> Outlook:
        board = self._board()
        prompts = tuple(notice for until_ns, notice in self._notices if until_ns > self._now_ns)
        verdict = self._verdict
        if verdict and (verdict.entry.unchecked or self._pause or self._now_ns < verdict.until_ns):
            prompts = (verdict.prompt, *prompts)
        outlook = Outlook(board, prompts, takes_presses=True)
        if self._ledger.winners:
            return outlook
        if not self._started and not self._is_blind:
            start = Form("play-on", say("bubble-bomb.start-anyway"))
            steps = _with_action(list((self._set_up or {}).values()), start)
            return replace(outlook, board=replace(board, headline=say("bubble-bomb.set-up")), prompts=steps)
        if self._pause is not None:
            play_on = Form("play-on", say("bubble-bomb.play-on"))
            steps = _with_action([chore.prompt for chore in self._pause.chores], play_on)
            prompts = tuple(sorted((*steps, *prompts), key=lambda prompt: prompt.kind != "question"))
            return replace(
                outlook, board=replace(board, headline=say("bubble-bomb.hands-off")), prompts=prompts
            )
        if self._now_ns < self._go_ns:
            beats = -((self._now_ns - self._go_ns) // BEAT_NS)
            return replace(outlook, board=replace(board, headline=say("bubble-bomb.ready")), countdown=beats)
        live = tuple(seat for seat in self._setup.seats if self._locked_until_ns.get(seat, 0) <= self._now_ns)
        return replace(outlook, live_seats=live)

    @property
    def _is_blind(self) -> bool:
        return not self._frames or self._now_ns - self._frames[-1].at_ns > BLIND_NS

    def _check_set_up(self, evidence: Evidence) -> None:
        faults = set_up_faults(self._setup, evidence)
        earlier = self._set_up
        self._set_up = {
            zone: fault
            for zone, fault in faults.items()
            if earlier is None
            or zone in earlier
            or evidence.at_ns - evidence.zones[zone].changed_ns > MID_SWAP_NS
        }
        if not self._set_up:
            self._count_down(evidence.at_ns)

    def _end_pause_if_done(self, now_ns: int) -> None:
        if self._pause is not None and self._pause.is_done(now_ns, blind=self._is_blind):
            self._count_down(now_ns)

    def _count_down(self, now_ns: int) -> None:
        if self._pause is not None:
            self._pause.ended_ns, self._last_pause = now_ns, self._pause
        self._started, self._pause, self._go_ns = True, None, now_ns + BEATS * BEAT_NS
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
            judged = [(hearing.press, hearing.judgement(last_chance=last_chance)) for hearing in leaders]
            verdicts = [(press, judgement) for press, judgement in judged if judgement is not None]
            if len(verdicts) < len(judged):
                return
            self._race.waiting = [hearing for hearing in self._race.waiting if hearing not in leaders]
            self._pronounce([verdict for verdict in verdicts if self._counts(*verdict)])

    def _counts(self, press: Press, judgement: Judgement) -> bool:
        if self._ledger.winners or press.at_ns < self._locked_until_ns.get(press.seat, press.at_ns):
            return False
        if not self._started and not self._is_blind:
            # Until everyone has seven chips, a press is somebody trying the buzzer.
            dealt = self._set_up is not None and not any(zone.startswith("seat") for zone in self._set_up)
            return judgement.sure and (dealt or not isinstance(judgement.claim, FalseBoom))
        pause = self._pause or self._last_pause
        if pause is None or not pause.forbids(press, judgement.claim):
            return True
        self._notify(Prompt("notice", "too-early", say("bubble-bomb.too-early", seat=press.seat), press.seat))
        return False

    def _pronounce(self, verdicts: Sequence[tuple[Press, Judgement]]) -> None:
        contested = sum(isinstance(judgement.claim, BubbleBomb) for _, judgement in verdicts) > 1
        true_claims = []
        # False Booms first: a chip that one of them returns is in the bag for the others to draw.
        for index, (press, (claim, sure)) in enumerate(
            sorted(verdicts, key=lambda verdict: not isinstance(verdict[1].claim, FalseBoom))
        ):
            claim = msgspec.structs.replace(claim, tied=index > 0)
            if isinstance(claim, BubbleBomb):
                claim = msgspec.structs.replace(claim, contested=contested)
            at_ms, finish = self._elapsed_ms(press.at_ns), self._race.photo_finish(press)
            entry = self._ledger.record(Step(claim, unchecked=not sure), at_ms=at_ms, photo_finish=finish)
            self._verdict = Verdict(entry, claim, self._now_ns + NOTICE_NS)
            self._started, self._go_ns = True, 0
            self._pause = self._last_pause = None
            if not sure:
                self._ledger.note(
                    "question", self._verdict.prompt.code, self._verdict.prompt.text, press.seat
                )
            if isinstance(claim, FalseBoom):
                self._lock(press.seat, press.at_ns)
            else:
                true_claims.append(claim)
        if true_claims:
            winner = verdicts[0][0]
            # A point that was paid for a false Boom is in the bag, and may be drawn now.
            self._scored &= self._chips_on("points") | self._chips_on("chips")
            self._pause = Pause(true_claims, set(self._scored), winner)
            self._race.waiting = [
                hearing
                for hearing in self._race.waiting
                if hearing.press.at_ns - winner.at_ns >= PHOTO_FINISH_NS
            ]

    def _lock(self, seat: int, from_ns: int) -> None:
        self._locked_until_ns[seat] = from_ns + round(self._rules.house.lock_seconds * SECOND)

    def _pause_for_last_entry(self) -> None:
        """After a restart or a verdict by hand, the steps may still be to do."""
        changes = [
            entry for entry in self._ledger.entries if entry.kind in ("move", "adjustment", "retraction")
        ]
        if changes and changes[-1].kind == "move" and not changes[-1].is_foul:
            claims = [self._ledger.step_of(changes[-1]).move]
            self._pause = Pause(claims, set(self._scored))

    def _note_runner_up(self, press: Press, winner: Press) -> None:
        finish = self._race.photo_finish(winner)
        text = say("bubble-bomb.runner-up", seat=press.seat, ms=round((press.at_ns - winner.at_ns) / MS))
        at_ms = self._elapsed_ms(winner.at_ns)
        self._ledger.note("notice", "runner-up", text, press.seat, at_ms=at_ms, photo_finish=finish)

    def _notify(self, notice: Prompt) -> None:
        self._notices = [(until_ns, shown) for until_ns, shown in self._notices if until_ns > self._now_ns]
        if all(notice != showing for _, showing in self._notices):
            self._notices.append((self._now_ns + NOTICE_NS, notice))
            self._ledger.note("notice", notice.code, notice.text, notice.seat)

    def _board(self) -> Board:
        board = self._rules.board(self._ledger.state)
        if not self._frames:
            return board
        lying = (placed.face for placed in self._frames[-1].zones["bombs"].pieces)
        held = self._ledger.state.holder is not None
        bombs = shown(face.id for face in lying if not (held and face.piece == BUBBLE_BOMB.id))
        return replace(board, zones=(ZoneView("bombs", say("bubble-bomb.zone.bombs"), bombs), *board.zones))


def _with_action(steps: Sequence[Prompt], action: Form) -> tuple[Prompt, ...]:
    """The way past a list of steps is offered once, with the last."""
    return (*steps[:-1], *(replace(last, actions=(action,)) for last in steps[-1:]))
