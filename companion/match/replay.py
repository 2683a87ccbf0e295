"""Referees a recording, and sums up what happened in it."""

from collections.abc import Iterable
from typing import Any

from companion.kit.catalogue import every_tag
from companion.log.entries import Entry
from companion.match.match import Match
from companion.referee.referee import Press
from companion.table.evidence import Sighting
from companion.table.table import TIME_LAPSE_NS
from companion.wording import Words
from hardware.cameras import Frame
from vision.live import LiveReader


def referee_recording(match: Match, frames: Iterable[Frame], presses: Iterable[Press] = ()) -> None:
    """Frames and presses are timed from 0. No frame is skipped, and each question gets its best guess."""
    reader = LiveReader(every_tag())
    due = sorted(presses, key=lambda press: -press.at_ns)
    match.tick(0)
    first: Sighting | None = None
    for index, frame in enumerate(frames):
        if index == 1 and first is not None and frame.at_ns - first.at_ns >= TIME_LAPSE_NS:
            # Only now is it clear that these are photos, and that the first was a table at rest too.
            match.see(first._replace(at_ns=first.at_ns + TIME_LAPSE_NS - 1))
        while due and due[-1].at_ns <= frame.at_ns:
            match.press(due.pop())
        sighting = Sighting(frame.at_ns, reader.read(frame.grey))
        first = first or sighting
        match.see(sighting)
    for press in reversed(due):
        match.press(press)
        match.tick(press.at_ns)
    match.finish()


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
        "notices": [row(entry, "seat", "code") for entry in ledger.entries if entry.kind == "notice"],
    }
