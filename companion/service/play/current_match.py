"""The match on the table, shielded from faults in its referee, with ids for the prompts that are up."""

import logging
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from msgspec.structs import replace

from companion.capture import Picture
from companion.errors import CompanionError
from companion.games.display import Board, Picks, Prompt
from companion.log.clock import is_whole_run, resume_clock
from companion.log.entries import Entry, Header
from companion.match.match import Match
from companion.match.seat.thinking import Think
from companion.referee.referee import Outlook, Press
from companion.service.clips.cutting import Clips
from companion.service.play.guide import Guide
from companion.service.play.kit_mixup import KitMixup
from companion.service.play.snapshot import MatchSnapshot, Trouble
from companion.table.evidence import SECOND, Sighting
from companion.wording import say

# A referee that fails on every frame must leave the thread time for moves entered by hand.
FRESH_START_EVERY_NS = 3 * SECOND
FAULT_SHOWN_NS = 20 * SECOND
_CHANGES = ("move", "adjustment", "retraction")

_log = logging.getLogger(__name__)


class Stale(CompanionError):
    """A command came from a phone whose page was out of date."""

    def __init__(self) -> None:
        super().__init__(say("common.moved-on"))


class CurrentMatch:
    def __init__(self, header: Header, entries: Iterable[Entry], now_ns: int, think: Think) -> None:
        self.header, self._think = header, think
        self.match = Match(header, entries, think)
        resume_clock(self.match.ledger)
        self.clips = Clips(self.match)
        self.resumed = False
        """It was loaded at start-up, and nobody has played on."""
        self.guide: Guide | None = None
        self._mixup = KitMixup(header.setup)
        self._now_ns = now_ns
        self._failed_ns: int | None = None
        self._fresh_start_ns = now_ns
        self._needs_fresh_start = False
        self._entries = tuple(self.match.ledger.entries)
        self._prompts: dict[str, Prompt] = {}
        self.tick(now_ns)

    @property
    def finished(self) -> bool:
        return bool(self.match.ledger.winners)

    @property
    def hides_hands(self) -> bool:
        return not self.finished and self.match.game.hides_hands(self.header.setup)

    @property
    def head(self) -> int:
        return next((entry.seq for entry in reversed(self.match.ledger.entries) if entry.kind in _CHANGES), 0)

    def troubles(self) -> list[Trouble]:
        recent = self._failed_ns is not None and self._now_ns - self._failed_ns < FAULT_SHOWN_NS
        return [Trouble("referee-failed", say("service.referee-failed"))] if recent else []

    def see(self, sighting: Sighting) -> None:
        self._mixup.see(sighting.reading)
        with self._shielded():
            self.match.see(sighting)
        if self.match.cards.nodded and self.guide and self.guide.lesson:
            self.guide.skip(self.guide.lesson.number)

    def press(self, press: Press) -> None:
        self.clips.pressed(press, self.match.elapsed_ms(press.at_ns))
        with self._shielded():
            self.match.press(press)

    def tick(self, now_ns: int) -> None:
        self._now_ns = now_ns
        with self._shielded():
            if self._needs_fresh_start and now_ns >= self._fresh_start_ns:
                self._needs_fresh_start = False
                self._fresh_start_ns = now_ns + FRESH_START_EVERY_NS
                self.match = Match(self.header, self.match.ledger.entries, self._think)
            self.match.tick(now_ns)
        self._follow_guide()

    def cut_clips(self, outlook: Outlook, sighting: Sighting | None, stills: Sequence[Picture]) -> None:
        with self._shielded():
            self.clips.follow(self.match, outlook, sighting, stills)

    def set_guide(self, guide: Guide | None) -> None:
        self.guide = guide
        self._follow_guide()

    def answer(self, prompt_id: str, action_id: str, picks: Picks) -> None:
        prompt = self._prompts.get(prompt_id)
        if prompt is None or not any(prompt.is_same_as(other) for other in self.outlook().prompts):
            raise Stale
        if action_id not in (action.id for action in prompt.actions):
            raise Stale
        with self.by_hand() as match:
            match.act(action_id, picks)
        del self._prompts[prompt_id]

    @contextmanager
    def by_hand(self) -> Iterator[Match]:
        """The match, for a phone to change. A fault in it is a refusal, unless the change was logged."""
        logged = len(self.match.ledger.entries)
        try:
            yield self.match
        except CompanionError:
            raise
        except Exception as error:
            self._fail()
            if len(self.match.ledger.entries) == logged:
                raise CompanionError(say("service.referee-failed")) from error

    def outlook(self) -> Outlook:
        with self._shielded():
            return self.match.outlook()
        with self._shielded():
            return Outlook(self.match.ledger.rules.board(self.match.ledger.state))
        return Outlook(Board(say("service.referee-failed")))

    def take_new_entries(self) -> tuple[Entry, ...]:
        known, entries = len(self._entries), self.match.ledger.entries
        if len(entries) > known:
            if self.finished != bool(known and entries[known - 1].winners):
                self.header = replace(self.header, ended=wall_clock() if self.finished else "")
            self._entries = tuple(entries)
            self.resumed = False
        return self._entries[known:]

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The log, as of the last `take_new_entries`."""
        return self._entries

    def snapshot(self, outlook: Outlook, pictured: frozenset[int]) -> MatchSnapshot:
        before, self._prompts = self._prompts, {}
        for prompt in outlook.prompts:
            known = (
                key for key, old in before.items() if key not in self._prompts and prompt.is_same_as(old)
            )
            self._prompts[next(known, None) or secrets.token_hex(6)] = prompt
        ledger, undone = self.match.ledger, self.match.ledger.next_undo
        return MatchSnapshot(
            header=self.header,
            seq=len(self._entries),
            head=self.head,
            scores=ledger.scores,
            winners=ledger.winners,
            outlook=outlook,
            prompt_ids=tuple(self._prompts),
            pictured=pictured,
            clipped=tuple(self.clips.by_entry),
            resumed=self.resumed and not self.finished,
            entries=self._entries,
            lesson=self.guide.lesson if self.guide else None,
            earlier_lesson=bool(self.guide and self.guide.past) and not self.finished,
            starter_mats=not self.finished and self._mixup.is_starter_kit(self.match.layout),
            correction=undone.text if undone and undone.kind == "retraction" else None,
            whole_run=self.finished and outlook.clock_s is not None and is_whole_run(ledger),
        )

    def _follow_guide(self) -> None:
        with self._shielded():
            if self.guide:
                self.guide.follow(self.match, self._now_ns)
            self.match.hold_start(held=self.guide is not None and self.guide.is_explaining(self._now_ns))

    @contextmanager
    def _shielded(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._fail()

    def _fail(self) -> None:
        """The log is sound whatever a referee did, so a new referee can take over from it."""
        if not self.troubles():
            _log.exception("The referee failed in match %s, and starts again from the log", self.header.id)
        self._failed_ns = self._now_ns
        self._needs_fresh_start = True


def wall_clock() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
