"""Where a game of Bubble Bomb stands between two events, beyond what its log says."""

from collections import deque
from collections.abc import Callable

from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules, Standings
from companion.builtin.bubble_bomb.rules.moves import Claim, Move
from companion.builtin.bubble_bomb.rules.pieces import BUBBLE_BOMB
from companion.builtin.bubble_bomb.watching.chores import chips_in
from companion.builtin.bubble_bomb.watching.doubts import Doubts
from companion.builtin.bubble_bomb.watching.hindsight import Hindsight
from companion.builtin.bubble_bomb.watching.last_boom import LastBoom
from companion.builtin.bubble_bomb.watching.pause import Pause
from companion.builtin.bubble_bomb.watching.questions import Questions
from companion.builtin.bubble_bomb.watching.race import Race
from companion.builtin.bubble_bomb.watching.setting_up import SettingUp
from companion.builtin.bubble_bomb.watching.verdict import ShownVerdict
from companion.games.display import Prompt
from companion.log.clock import CLOCK_STARTED, clock_s, was_started
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.referee import Press
from companion.table.evidence import MS, SECOND, Evidence
from companion.wording import say

# Frames this far behind the clock are not late: the camera is lost.
BLIND_NS = 1500 * MS
BEAT_NS = 700 * MS
BEATS = 3
NOTICE_NS = 6 * SECOND


class PlayState:
    def __init__(
        self, header: Header, ledger: Ledger[Standings, Move], elapsed_ms: Callable[[int], int]
    ) -> None:
        self.setup = header.setup
        self.rules = BubbleBombRules(header.setup)
        self.ledger = ledger
        self.elapsed_ms = elapsed_ms
        self.race = Race(header.players)
        self.frames: deque[Evidence] = deque()
        self.now_ns = 0
        self.setting_up = SettingUp(header.setup)
        self.started = bool(ledger.standing) or clock_s(ledger) is not None
        self.pause: Pause | None = None
        self.last_pause: Pause | None = None
        self.held = False
        self.go_ns = 0
        self.locked_until_ns: dict[int, int] = {}
        self.excused_until_ns: dict[int, int] = {}
        """After a false Boom that locked no buzzer, pressing again is no second one."""
        self.scored: set[str] = set()
        """The chips that are points."""
        self.verdict: ShownVerdict | None = None
        self.questions = Questions()
        self.doubts = Doubts(ledger, elapsed_ms)
        self.last_boom: LastBoom | None = None
        self.notices: list[tuple[int, Prompt]] = []
        self.pause_for_last_entry()

    @property
    def is_blind(self) -> bool:
        return not self.frames or self.now_ns - self.frames[-1].at_ns > BLIND_NS

    @property
    def sets_own_pace(self) -> bool:
        """Alone and unseen, only the player knows when the steps after a Boom are done."""
        pause = self.pause or self.last_pause
        return self.rules.is_alone and (self.is_blind or (pause is not None and not pause.can_be_followed))

    @property
    def clock_s(self) -> int | None:
        return clock_s(self.ledger) if self.rules.is_alone and not self.ledger.state.stopped else None

    @property
    def asked_about(self) -> Hindsight | None:
        """One question at a time, and a guess that counts goes first."""
        if self.ledger.winners or (self.verdict and self.verdict.entry.unchecked):
            return None
        return next((doubt for doubt in self.doubts if doubt.likely_false), None)

    def is_locked(self, press: Press) -> bool:
        return press.at_ns < self.locked_until_ns.get(press.seat, press.at_ns)

    def excuse(self, press: Press) -> None:
        self.excused_until_ns[press.seat] = press.at_ns + round(self.rules.house.lock_seconds * SECOND)

    def lock(self, seat: int, from_ns: int) -> None:
        self.locked_until_ns[seat] = from_ns + round(self.rules.house.lock_seconds * SECOND)

    def end_pause_if_done(self, now_ns: int) -> None:
        if self.pause is not None and self.pause.is_done(now_ns, blind=self.is_blind):
            self.count_down(now_ns)

    def count_down(self, now_ns: int) -> None:
        if self.pause is not None:
            self.pause.ended_ns, self.last_pause = now_ns, self.pause
        # Alone, there is nobody to wait for once the clock runs.
        beats = 0 if self.rules.is_alone and self.started else BEATS
        self.go_ns = now_ns + beats * BEAT_NS
        if self.rules.is_timed and not (self.started and was_started(self.ledger)):
            started = say("bubble-bomb.clock.started")
            self.ledger.note("notice", CLOCK_STARTED, started, at_ms=self.elapsed_ms(self.go_ns))
        self.started, self.pause = True, None
        self.scored |= self.chips_on("points")

    def pause_for_last_entry(self) -> None:
        """After a restart or a verdict by hand, the steps may still be to do. Not for one played again."""
        changes = [
            entry for entry in self.ledger.entries if entry.kind in ("move", "adjustment", "retraction")
        ]
        if changes and changes[-1].kind == "move" and not (changes[-1].is_foul or changes[-1].refers_to):
            move = self.ledger.step_of(changes[-1]).move
            self.pause = Pause([move], set(self.scored)) if isinstance(move, Claim) else None

    def chips_on(self, zone: str) -> set[str]:
        seats = self.setup.seats if self.frames else ()
        return {chip for seat in seats for chip in chips_in(self.frames[-1], f"seat{seat}.{zone}")}

    def bombs_in_view(self) -> tuple[str, ...]:
        """Without the Bubble Bomb, once somebody holds it."""
        lying = () if self.is_blind else self.frames[-1].zones["bombs"].pieces
        is_won = self.ledger.state.holder is not None
        return tuple(
            placed.face.id for placed in lying if not (is_won and placed.face.piece == BUBBLE_BOMB.id)
        )

    def notify(self, notice: Prompt, for_ns: int = NOTICE_NS) -> None:
        self.notices = [(until_ns, shown) for until_ns, shown in self.notices if until_ns > self.now_ns]
        if all(notice != showing for _, showing in self.notices):
            self.notices.append((self.now_ns + for_ns, notice))
            self.ledger.note("notice", notice.code, notice.text, notice.seat)
