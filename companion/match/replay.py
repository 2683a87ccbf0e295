"""Referees a recording, and sums up what happened in it."""

from collections.abc import Iterable
from typing import Any

from companion.kit.catalogue import every_tag
from companion.log.entries import Entry
from companion.match.doubts import Seen
from companion.match.match import Match
from companion.referee.referee import Press
from companion.table.evidence import MS, TIME_LAPSE_NS, Sighting
from companion.wording import Words
from hardware.cameras import Frame
from vision.live import LiveReader
from vision.reader import TagReader

__all__ = ["referee_recording", "summary"]

# A press just after the last frame is judged on that frame, which is still true then.
_LAST_FRAME_HOLDS_NS = 500 * MS


def referee_recording(match: Match, frames: Iterable[Frame], presses: Iterable[Press] = ()) -> Seen:
    """Frames and presses are timed from 0. No frame is skipped, and each question gets its best guess.

    A press after the recording's end is not judged: nobody knows what the table showed then.
    """
    film_reader, photo_reader, seen = LiveReader(every_tag()), TagReader(every_tag()), Seen()
    due = sorted(presses, key=lambda press: -press.at_ns)
    match.tick(0)
    first: Sighting | None = None
    for frame in frames:
        is_photo = first is not None and frame.at_ns - seen.last_ns >= TIME_LAPSE_NS
        if is_photo and first is not None and seen.frames == 1:
            # Only now is it clear that these are photos, and that the first was a table at rest too.
            match.see(first._replace(at_ns=first.at_ns + TIME_LAPSE_NS - 1))
        while due and due[-1].at_ns <= frame.at_ns:
            seen.presses.append(due.pop())
            match.press(seen.presses[-1])
        # The live reader spreads its search over several frames, and a photo has no next one.
        sighting = Sighting(frame.at_ns, (photo_reader if is_photo else film_reader).read(frame.grey))
        first = first or sighting
        seen.add(sighting)
        match.see(sighting)
    for press in reversed(due):
        if press.at_ns > seen.last_ns + max(seen.period_ns, _LAST_FRAME_HOLDS_NS):
            seen.late_presses.append(press)
        else:
            seen.presses.append(press)
            match.press(press)
            match.tick(press.at_ns)
    seen.mismatch = match.outlook().mismatch
    match.finish()
    return seen


def summary(match: Match, words: Words) -> dict[str, Any]:
    """What `companion watch --json` prints."""

    def row(entry: Entry, *fields: str) -> dict[str, Any]:
        extra = {field: getattr(entry, field) for field in fields}
        return {"seconds": entry.at_ms / 1000, **extra, "text": words(entry.text) if entry.text else ""}

    ledger = match.ledger
    standing = [done.entry for done in ledger.standing]
    fouls = [
        entry for entry in ledger.entries if entry.is_foul and (entry.kind == "foul" or entry in standing)
    ]
    return {
        "game": match.game.id,
        "finished": bool(ledger.winners),
        "scores": list(ledger.scores),
        "winners": list(ledger.winners),
        "moves": [row(entry, "seat", "code", "unchecked") for entry in standing if not entry.is_foul],
        "fouls": [row(entry, "seat", "code") for entry in fouls],
        "questions": [row(entry, "code") for entry in ledger.entries if entry.kind == "question"],
        "notices": [
            row(entry, "seat", "code") for entry in ledger.entries if entry.kind == "notice" and entry.text
        ],
    }
