"""Runs a game of Bubble Bomb: set-up, play, a verdict, the claimant's steps, a countdown, and play again."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec

from companion.games.bubble_bomb import by_hand
from companion.games.bubble_bomb.bombs import shown
from companion.games.bubble_bomb.moves import Boom, BubbleBomb, Claim, FalseBoom
from companion.games.bubble_bomb.pieces import BUBBLE_BOMB, HAND
from companion.games.bubble_bomb.rules import BubbleBombRules, Standings
from companion.games.display import Board, Choice, Field, Form, Picks, Prompt, ZoneView
from companion.log.entries import Entry, Header
from companion.log.ledger import Ledger, Step
from companion.referee.claims.chores import Chore, chips_in, chores_after, set_up_faults
from companion.referee.claims.judge import GRACE_NS, Hearing, Judgement
from companion.referee.claims.race import PHOTO_FINISH_NS, Race
from companion.referee.claims.strays import Strays
from companion.referee.referee import Outlook, Press
from companion.table.evidence import MS, SECOND, Evidence
from companion.wording import say

# Frames this far behind the clock are not late: the camera is lost.
BLIND_NS = 1500 * MS
BEAT_NS = 700 * MS
BEATS = 3
# When the camera cannot follow a claimant's steps, they get this long.
UNSEEN_STEPS_NS = 8 * SECOND
# Those who were caught in mid-swap have finished it by then.
HANDS_OFF_NS = 2500 * MS
NOTICE_NS = 6 * SECOND


@dataclass
class _Pause:
    """Hands off, after a true Boom."""

    claims: Sequence[Claim]
    chores: list[Chore]
    since_ns: int | None = None
    table: Evidence | None = None
    winner: Press | None = None

    def was_passed_over(self, claim: Claim) -> bool:
        """Whether the table has played on with a step forgotten or unseen, as a new claim shows.

        It does if its chips are not those that the pause, or the claimant's own steps, left there.
        """
        if self.table is None or len(claim.chips) != HAND:
            return False
        earlier = [other for other in self.claims if other.seat == claim.seat]
        if earlier:
            return len({*claim.chips} - {*earlier[0].chips}) > (
                earlier[0].points if isinstance(earlier[0], Boom) else HAND - 1
            )
        return {*claim.chips} != {
            placed.face.id for placed in self.table.zones[f"seat{claim.seat}.chips"].pieces
        }


class _Verdict(NamedTuple):
    """The latest one, for as long as it is on show and can be overruled with a tap."""

    entry: Entry
    claim: Claim
    until_ns: int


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
        self._pause: _Pause | None = None
        self._go_ns = 0
        self._locked_until_ns: dict[int, int] = {}
        self._scored: dict[str, int] = {}
        """The chips that are points, and whose."""
        self._verdict: _Verdict | None = None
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
            self._check_chores(self._pause, evidence)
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
        pause = self._pause
        if pause is not None:
            pause.since_ns = self._now_ns if pause.since_ns is None else pause.since_ns
            unseen = self._is_blind or not all(claim.chips for claim in pause.claims)
            if unseen and self._now_ns - pause.since_ns >= UNSEEN_STEPS_NS:
                self._count_down(self._now_ns)

    def act(self, action_id: str, picks: Picks) -> None:
        if action_id == "play-on":
            self._count_down(self._now_ns)
        elif self._verdict is not None:
            entry, claim, _ = self._verdict
            verdict = picks["verdict"][0] if action_id == "overrule" else action_id
            ruling = (
                claim
                if verdict == by_hand.verdict_of(claim)
                else by_hand.claim(verdict, claim.seat, tied=claim.tied)
            )
            self._ledger.correct(entry.seq, Step(ruling, by_hand=True))
            self.log_changed(taken_back=True)

    def log_changed(self, *, taken_back: bool) -> None:
        last = self._ledger.entries[-1]
        if last.kind == "adjustment" and not taken_back:
            return
        if taken_back:
            self._locked_until_ns.clear()
            self._scored.clear()
        self._started, self._pause, self._verdict = True, None, None
        if last.is_foul and last.seat is not None:
            self._lock(last.seat, self._now_ns)
        self._pause_for_last_entry()

    def finish(self) -> None:
        self._hear(None)

    def outlook(self) -> Outlook:
        board = self._board()
        prompts = [
            *self._verdict_prompts(),
            *(notice for until_ns, notice in self._notices if until_ns > self._now_ns),
        ]
        if self._ledger.winners:
            return Outlook(board, tuple(prompts), takes_presses=True)
        if not self._started and not self._is_blind:
            start = Form("play-on", say("bubble-bomb.start-anyway"))
            steps = _with_action(list((self._set_up or {}).values()), start)
            return Outlook(replace(board, headline=say("bubble-bomb.set-up")), steps, takes_presses=True)
        if self._pause is not None:
            play_on = Form("play-on", say("bubble-bomb.play-on"))
            steps = _with_action([chore.prompt for chore in self._pause.chores], play_on)
            asked = [prompt for prompt in prompts if prompt.kind == "question"]
            rest = [prompt for prompt in prompts if prompt.kind != "question"]
            return Outlook(
                replace(board, headline=say("bubble-bomb.hands-off")),
                (*asked, *steps, *rest),
                takes_presses=True,
            )
        if self._now_ns < self._go_ns:
            beats = -((self._now_ns - self._go_ns) // BEAT_NS)
            return Outlook(
                replace(board, headline=say("bubble-bomb.ready")),
                tuple(prompts),
                takes_presses=True,
                countdown=beats,
            )
        live = tuple(seat for seat in self._setup.seats if self._locked_until_ns.get(seat, 0) <= self._now_ns)
        return Outlook(board, tuple(prompts), takes_presses=True, live_seats=live)

    @property
    def _is_blind(self) -> bool:
        return not self._frames or self._now_ns - self._frames[-1].at_ns > BLIND_NS

    def _check_set_up(self, evidence: Evidence) -> None:
        """A zone that was once right stays ticked off while it changes: the eager start at once."""
        faults = set_up_faults(self._setup, evidence)
        earlier = self._set_up
        self._set_up = {
            zone: fault
            for zone, fault in faults.items()
            if earlier is None
            or zone in earlier
            or evidence.at_ns - evidence.zones[zone].changed_ns > BLIND_NS
        }
        if not self._set_up:
            self._count_down(evidence.at_ns)

    def _check_chores(self, pause: _Pause, evidence: Evidence) -> None:
        if pause.table is None or evidence.at_ns - (pause.since_ns or 0) < HANDS_OFF_NS:
            pause.table = evidence
        if all(claim.chips for claim in pause.claims):
            pause.chores = [chore for chore in pause.chores if not chore.is_done(evidence)]
            if not pause.chores:
                self._count_down(evidence.at_ns)

    def _count_down(self, now_ns: int) -> None:
        self._started, self._pause, self._go_ns = True, None, now_ns + BEATS * BEAT_NS
        if self._frames:
            for seat in self._setup.seats:
                self._scored |= dict.fromkeys(chips_in(self._frames[-1], f"seat{seat}.points"), seat)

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
        if self._pause is None or self._pause.was_passed_over(judgement.claim):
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
            self._verdict = _Verdict(entry, claim, self._now_ns + NOTICE_NS)
            self._started, self._pause, self._go_ns = True, None, 0
            if not sure:
                self._ledger.note(
                    "question", "unseen-boom", say("bubble-bomb.unseen", seat=press.seat), press.seat
                )
            if isinstance(claim, FalseBoom):
                self._lock(press.seat, press.at_ns)
            else:
                true_claims.append(claim)
        if true_claims:
            winner = verdicts[0][0]
            self._pause = _Pause(
                true_claims, chores_after(true_claims, set(self._scored)), winner.at_ns, winner=winner
            )
            self._race.waiting = [
                hearing
                for hearing in self._race.waiting
                if hearing.press.at_ns - winner.at_ns >= PHOTO_FINISH_NS
            ]

    def _lock(self, seat: int, from_ns: int) -> None:
        self._locked_until_ns[seat] = from_ns + round(self._rules.house.lock_seconds * SECOND)
        if self._rules.false_boom_costs:
            # One of these goes back into the bag, and may be drawn again.
            for chip in [chip for chip, owner in self._scored.items() if owner == seat]:
                del self._scored[chip]

    def _pause_for_last_entry(self) -> None:
        """After a restart or a verdict by hand, the steps may still be to do."""
        changes = [
            entry for entry in self._ledger.entries if entry.kind in ("move", "adjustment", "retraction")
        ]
        if changes and changes[-1].kind == "move" and not changes[-1].is_foul:
            claims = [self._ledger.step_of(changes[-1]).move]
            self._pause = _Pause(claims, chores_after(claims, set(self._scored)))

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

    def _verdict_prompts(self) -> list[Prompt]:
        if self._verdict is None:
            return []
        entry, claim, until_ns = self._verdict
        if entry.unchecked:
            answers = tuple(Form(verdict, title) for verdict, title in by_hand.VERDICTS.items())
            text = say("bubble-bomb.unseen", seat=claim.seat)
            return [
                Prompt("question", "unseen-boom", text, claim.seat, (), answers, by_hand.verdict_of(claim))
            ]
        if entry.text is None or (self._pause is None and self._now_ns >= until_ns):
            return []
        choices = tuple(Choice(verdict, title) for verdict, title in by_hand.VERDICTS.items())
        overrule = Form(
            "overrule", say("bubble-bomb.overrule"), (Field("verdict", say("bubble-bomb.really"), choices),)
        )
        return [
            Prompt("foul" if entry.is_foul else "notice", entry.code, entry.text, claim.seat, (), (overrule,))
        ]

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
