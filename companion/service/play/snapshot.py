"""What the match thread hands to the others: values that never change, in no language yet."""

import threading
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from companion.games.display import Shown
from companion.log.entries import Entry, Header
from companion.referee.referee import Outlook
from companion.service.play.guide import Lesson
from companion.wording import Phrase
from web.records import Keys
from web.views import Pairing

Sound = str
CameraState = Literal["watching", "hand", "starting", "lost", "none"]
RecordingState = Literal["none", "running", "ready"]


class Trouble(NamedTuple):
    code: str
    text: Phrase


class Announcement(NamedTuple):
    id: int
    text: Phrase
    sound: Sound


class Missing(NamedTuple):
    game: str
    total: int
    pieces: tuple[Shown, ...]


@dataclass(frozen=True)
class MatchSnapshot:
    header: Header
    seq: int
    head: int
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    outlook: Outlook
    prompt_ids: tuple[str, ...]
    pictured: frozenset[int]
    resumed: bool
    entries: tuple[Entry, ...] = field(compare=False)
    """A log only grows, so `seq` tells whether it differs."""
    lesson: Lesson | None = None
    earlier_lesson: bool = False
    starter_mats: bool = False
    correction: Phrase | None = None
    """The correction that an undo would take back, if it is one."""
    whole_run: bool = False
    clipped: tuple[int, ...] = ()
    """The entries that have a clip."""


@dataclass(frozen=True)
class Snapshot:
    keys: Keys
    match: MatchSnapshot | None
    camera: CameraState
    buzzers: int
    troubles: tuple[Trouble, ...]
    announcements: tuple[Announcement, ...]
    speaker: bool
    volume: int
    spoken_language: str
    pairing: Pairing | None
    deck_check: Missing | None
    recording: RecordingState
    can_shut_down: bool
    stored: int = 0
    saved: bool = True
    recording_left_s: int = 0
    recording_bytes: int = 0
    wired_seats: tuple[int, ...] = ()


class SnapshotFeed:
    """The latest snapshot, and a revision that rises when it changes."""

    def __init__(self, first: Snapshot) -> None:
        self.latest = first
        self._revision = 1
        self._changed = threading.Condition()

    def publish(self, snapshot: Snapshot) -> None:
        if snapshot != self.latest:
            with self._changed:
                self.latest = snapshot
                self._revision += 1
                self._changed.notify_all()

    def wait(self, revision: int, timeout_s: float) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._revision != revision, timeout_s)
            return self._revision
