"""Cuts a clip for each foul, Boom and question of the match on the table. None is ever stored."""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from companion.capture import Picture
from companion.games.display import Board, Prompt
from companion.log.entries import Entry
from companion.match.match import Match
from companion.referee.referee import Outlook, Press
from companion.service.clips.looks import Look, Looks
from companion.table.evidence import MS, SECOND, Sighting

BEFORE_NS, AFTER_NS = 4 * SECOND, 1500 * MS
MOST_CLIPS, BUDGET_BYTES = 12, 8_000_000
# A verdict may wait on a question while children go on pressing.
_MOST_PRESSES = 24

Timed = TypeVar("Timed", Look, Picture)


class Clip(NamedTuple):
    """It never changes, so any thread may read it."""

    at_ns: int
    """The moment that it is about: a press, or the last change of the pieces concerned."""
    seat: int | None
    prompt: Prompt | None
    is_press: bool
    is_secret: bool
    """Hands are hidden. It then has no stills, and shows only faces that the phones have been shown."""
    board: Board
    looks: tuple[Look, ...] = ()
    stills: tuple[Picture, ...] = ()
    presses: tuple[Press, ...] = ()


class Clips:
    def __init__(self, match: Match) -> None:
        self.is_secret = match.game.hides_hands(match.header.setup)
        self.by_entry: dict[int, Clip] = {}
        """By the number of the log's entry. It is replaced and never changed, so any thread may read it."""
        self._looks = Looks()
        self._presses: deque[tuple[int, Press]] = deque(maxlen=_MOST_PRESSES)
        self._logged = len(match.ledger.entries)
        self._running: list[int] = []
        """The entries whose clips have yet to get their end."""

    def pressed(self, press: Press, at_ms: int) -> None:
        self._presses.append((at_ms, press))

    def follow(
        self, match: Match, outlook: Outlook, sighting: Sighting | None, stills: Sequence[Picture]
    ) -> None:
        new, self._logged = match.ledger.entries[self._logged :], len(match.ledger.entries)
        if sighting is None:
            return
        self._looks.see(sighting, match.evidence, match.table.places, outlook.board)
        begun = {entry.seq: clip for entry in new if (clip := self._begin(entry, outlook, sighting.at_ns))}
        if not (begun or self._running):
            return
        clips = self.by_entry | begun
        running = [seq for seq in (*self._running, *begun) if seq in clips]
        clips |= {seq: self._filled(clips[seq], stills) for seq in running}
        self._running = [seq for seq in running if sighting.at_ns < clips[seq].at_ns + AFTER_NS + SECOND]
        while len(clips) > MOST_CLIPS or _size_bytes(clips) > BUDGET_BYTES:
            del clips[min(clips)]
        self.by_entry = clips

    def _begin(self, entry: Entry, outlook: Outlook, seen_ns: int) -> Clip | None:
        is_verdict = bool(entry.photo_finish) and entry.kind != "notice"
        if not (is_verdict or entry.kind in ("foul", "question")) or not self._looks.kept:
            return None
        prompt = next((p for p in outlook.prompts if (p.code, p.seat) == (entry.code, entry.seat)), None)
        own = [press for ms, press in self._presses if press.seat == entry.seat and ms <= entry.at_ms]
        own = own if outlook.takes_presses else []
        clip = Clip(0, entry.seat, prompt, bool(own), self.is_secret, outlook.board)
        pieces = self._looks.kept[-1].pieces
        concerned = [each for each in pieces if is_about(clip, each.placed.face.id, each.zone)] or pieces
        at_ns = own[-1].at_ns if own else max((each.placed.since_ns for each in concerned), default=seen_ns)
        if not own and at_ns < self._looks.kept[0].at_ns:
            at_ns = self._looks.kept[-1].at_ns
        # What the camera did not see, or saw too long ago, has no clip: another moment is false evidence.
        return clip._replace(at_ns=at_ns) if self._looks.kept[0].at_ns <= at_ns < seen_ns + SECOND else None

    def _filled(self, clip: Clip, stills: Sequence[Picture]) -> Clip:
        start_ns, end_ns = clip.at_ns - BEFORE_NS, clip.at_ns + AFTER_NS
        return clip._replace(
            looks=_between(tuple(self._looks.kept), start_ns, end_ns),
            stills=() if clip.is_secret else _between(stills, start_ns, end_ns),
            presses=tuple(
                press for _, press in self._presses if clip.is_press and start_ns <= press.at_ns <= end_ns
            ),
        )


def is_about(clip: Clip, face: str, zone: str) -> bool:
    """Whether a piece is one of those to look at."""
    prompt = clip.prompt
    if prompt and prompt.fixes and not clip.is_press:
        return any(fix.piece.face == face for fix in prompt.fixes)
    return zone == prompt.zone if prompt and prompt.zone else zone.startswith(f"seat{clip.seat}.")


def _between(timed: Sequence[Timed], start_ns: int, end_ns: int) -> tuple[Timed, ...]:
    """With the last one before the start, which still holds then."""
    times_ns = [each.at_ns for each in timed]
    return tuple(timed[max(0, bisect_right(times_ns, start_ns) - 1) : bisect_right(times_ns, end_ns)])


def _size_bytes(clips: dict[int, Clip]) -> int:
    return sum({still.at_ns: len(still.jpeg) for clip in clips.values() for still in clip.stills}.values())
