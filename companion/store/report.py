"""A bug report: one ZIP file with a few seconds of frames, the presses among them, and the match's log."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from PIL import Image

from companion.errors import CompanionError
from companion.errors.reasons import BadValue, reason_for
from companion.log.entries import Entry, Header, Player
from companion.referee.referee import Press
from companion.store import report_video
from companion.store.exchange import check_match
from companion.wording import say
from hardware.cameras import Frame

FORMAT = 1
_INDEX = "report.json"
_VIDEO = "frames.mp4"
# A mail makes an attachment a third larger, and many stop at 20 MB.
_MAILABLE_BYTES = 14_000_000
# A report comes from a stranger, and a ZIP file can unpack to any size.
_LARGEST_MEMBER_BYTES = 32 * 1024 * 1024
_MOST_PIXELS = 64_000_000

_Nanoseconds = Annotated[int, msgspec.Meta(ge=0, le=3600 * 10**9)]


class _Version(msgspec.Struct):
    kind: Literal["table-companion-report", "table-companion-video-report"]
    """The first has a JPEG for each frame, and the second one video."""
    format: int


class _Index(_Version):
    header: Header | None
    entries: list[Entry]
    later_entries: list[Entry]
    presses: list[Press]
    frames_ns: list[_Nanoseconds]


@dataclass(frozen=True)
class Report:
    """A recording for a bug report, with its match and presses. Times count from the first frame."""

    path: Path
    header: Header | None
    """None if no match was on."""
    entries: tuple[Entry, ...]
    """The log as the recording began."""
    later_entries: tuple[Entry, ...]
    """What the table made of these seconds."""
    presses: tuple[Press, ...]
    frames_ns: tuple[int, ...]

    def frames(self) -> Iterator[Frame]:
        with _opened(self.path) as archive:
            if _VIDEO in archive.namelist():
                greys = report_video.decode(_read(archive, _VIDEO), len(self.frames_ns))
                yield from (Frame(at_ns, grey) for grey, at_ns in zip(greys, self.frames_ns, strict=True))
                return
            for number, at_ns in enumerate(self.frames_ns):
                with Image.open(io.BytesIO(_read(archive, _frame_name(number))), formats=["JPEG"]) as image:
                    if image.width * image.height > _MOST_PIXELS:
                        raise BadValue(say("service.report-too-large", name=_frame_name(number)))
                    grey = np.array(image.convert("L"))
                yield Frame(at_ns, grey)


def pack_report(
    header: Header | None,
    entries: Sequence[Entry],
    later_entries: Sequence[Entry],
    presses: Sequence[Press],
    jpegs: Sequence[tuple[int, bytes]],
) -> bytes:
    """`jpegs` are stamped like the presses. The players' names are left out: the file goes to strangers."""
    start_ns = jpegs[0][0]
    if header is not None:
        nameless = tuple(Player(head_start_ms=player.head_start_ms) for player in header.players)
        header = msgspec.structs.replace(header, players=nameless)
    as_video = sum(len(jpeg) for _, jpeg in jpegs) > _MAILABLE_BYTES
    index = _Index(
        "table-companion-video-report" if as_video else "table-companion-report",
        FORMAT,
        header,
        list(entries),
        list(later_entries),
        [Press(press.seat, max(0, press.at_ns - start_ns), press.tie_ns, press.exact) for press in presses],
        [at_ns - start_ns for at_ns, _ in jpegs],
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(_INDEX, msgspec.json.encode(index), zipfile.ZIP_DEFLATED)
        if as_video:
            archive.writestr(_VIDEO, report_video.encode([jpeg for _, jpeg in jpegs], _MAILABLE_BYTES))
        else:
            for number, (_, jpeg) in enumerate(jpegs):
                archive.writestr(_frame_name(number), jpeg)
    return packed.getvalue()


def is_report(path: Path) -> bool:
    """By its content; by its name too, so that one that is damaged or missing gets the right message."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            if file.read(4) == b"PK\x03\x04":
                return True
    return not path.is_dir() and path.suffix.lower() == ".zip"


def open_report(path: Path) -> Report:
    with _opened(path) as archive:
        text = _read(archive, _INDEX)
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise CompanionError(say("service.report-too-new", path=str(path)))
        index = msgspec.json.decode(text, type=_Index)
        if index.frames_ns != sorted(index.frames_ns):
            raise BadValue(say("service.report-disordered"))
    if index.header is not None:
        check_match(index.header, index.entries)
    presses = tuple(sorted(index.presses, key=lambda press: press.at_ns))
    return Report(
        path, index.header, tuple(index.entries), tuple(index.later_entries), presses, tuple(index.frames_ns)
    )


def _frame_name(number: int) -> str:
    return f"frames/{number:05}.jpg"


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise BadValue(say("service.report-lacks", name=name))
    if archive.getinfo(name).file_size > _LARGEST_MEMBER_BYTES:
        raise BadValue(say("service.report-too-large", name=name))
    return archive.read(name)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    broken = (zipfile.BadZipFile, zlib.error, msgspec.DecodeError, Image.DecompressionBombError)
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (*broken, OSError, ValueError, EOFError, RuntimeError) as error:
        reason = (
            reason_for(error)
            if not isinstance(error, OSError) or error.errno
            else say("common.reason.garbled")
        )
        raise CompanionError(say("service.report-unreadable", path=str(path), reason=reason)) from error
