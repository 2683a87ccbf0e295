"""Matches as a file: JSON that can be imported again, and CSV for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import msgspec

from companion.errors import CompanionError
from companion.games.shelf import check_setup, find_game
from companion.log.entries import FORMAT, Entry, Header
from companion.log.ledger import Ledger
from companion.textfile import decode_text
from companion.wording import Phrase, Words, say

# A match is 20 to 300 KB. A Pi needs about a minute to check this much.
LIMIT_BYTES = 32 * 1024 * 1024
MOST_ENTRIES = 10_000
LONGEST_NAME = 40
_LONGEST_ID = 120
_LARGEST_NUMBER = 2**31
_MATCH_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_COLUMNS = (
    "match",
    "game",
    "started",
    "seq",
    "seconds",
    "kind",
    "seat",
    "player",
    "code",
    "text",
    "taken_back",
)
_SEATS = range(1, 7)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


Log = tuple[Header, Sequence[Entry]]


class _Version(msgspec.Struct):
    kind: Literal["table-companion-matches"]
    format: int


class _Document(_Version):
    matches: list[msgspec.Raw]


class _Match(msgspec.Struct):
    header: Header
    entries: list[Entry]


def to_json(logs: Iterable[Log]) -> bytes:
    matches = [msgspec.Raw(msgspec.json.encode(_Match(header, list(entries)))) for header, entries in logs]
    return msgspec.json.encode(_Document("table-companion-matches", FORMAT, matches)) + b"\n"


class Import:
    """Raises CompanionError, with the reason, unless every step of every match can be shown.

    The matches are decoded one at a time, each time they are gone through, which a Pi has the memory for.
    """

    def __init__(self, raw: bytes) -> None:
        self._matches = _document(raw).matches
        self.headers: list[Header] = []
        try:
            for header, entries in self:
                check_match(header, entries)
                self.headers.append(header)
        except CompanionError as error:
            raise _damaged(error.phrase) from error
        except (msgspec.DecodeError, RecursionError) as error:
            raise _damaged(str(error)) from error

    def __iter__(self) -> Iterator[Log]:
        for raw in self._matches:
            match = msgspec.json.decode(raw, type=_Match)
            yield match.header, match.entries


def check_match(header: Header, entries: Sequence[Entry]) -> None:
    """For a match that comes from outside."""
    try:
        _check_header(header)
        _check_log(header, entries)
    except CompanionError:
        raise
    except Exception as error:
        # Rules trust their states. One that was edited by hand can fail in them in any way.
        raise CompanionError(say("service.match-unsound", reason=str(error)[:200])) from error


def to_csv(logs: Iterable[Log], language: str) -> bytes:
    """A row for each entry that says something, with the scores after it. Excel needs the UTF-8 mark."""
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow([*_COLUMNS, *(f"score_{seat}" for seat in _SEATS), *(f"name_{seat}" for seat in _SEATS)])
    for header, entries in logs:
        rows.writerows(_rows(header, entries, language))
    return out.getvalue().encode("utf-8-sig")


def _rows(header: Header, entries: Sequence[Entry], language: str) -> Iterator[list[object]]:
    words = Words(language, [player.name for player in header.players])
    taken_back = {seq for entry in entries if entry.kind == "retraction" for seq in entry.refers_to}
    names = [_as_text(words.player(seat)) for seat in header.setup.seats]
    no_one = [""] * (len(_SEATS) - len(names))
    match = [header.id, header.setup.game, _as_text(header.started)]
    for entry in entries:
        if entry.text is not None:
            yield [
                *match,
                entry.seq,
                f"{entry.at_ms / 1000:.3f}",
                entry.kind,
                entry.seat or "",
                names[entry.seat - 1] if entry.seat else "",
                _as_text(entry.code),
                _as_text(words(entry.text)),
                int(entry.seq in taken_back),
                *entry.scores,
                *no_one,
                *names,
                *no_one,
            ]


def _document(raw: bytes) -> _Document:
    if len(raw) > LIMIT_BYTES:
        raise CompanionError(say("service.import-too-large", limit_mb=LIMIT_BYTES // 1024**2))
    try:
        text = decode_text(raw, "").encode()
    except CompanionError as error:
        raise CompanionError(say("service.import-foreign")) from error
    if b"table-companion-matches" not in text:
        raise CompanionError(say("service.import-foreign"))
    try:
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise CompanionError(say("service.import-too-new"))
        return msgspec.json.decode(text, type=_Document)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(str(error)) from error


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that looks like a formula, unless an apostrophe leads."""
    # German Excel splits cells at semicolons, so a formula may also begin after one.
    cell = re.sub(r";(?=[\s\"]*[=+@-])", ";'", cell)
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def _check_header(header: Header) -> None:
    if not _MATCH_ID.fullmatch(header.id):
        raise ValueError("header.id")
    if header.format != FORMAT or len(header.started) > LONGEST_NAME:
        raise ValueError("header")
    check_setup(header.setup)
    if find_game(header.setup.game).id != header.setup.game:
        raise ValueError("header.setup.game")
    if len(header.players) != header.setup.players or any(
        len(player.name) > LONGEST_NAME
        or max(len(player.animal), len(player.colour), len(player.id)) > _LONGEST_ID
        or not 0 <= player.head_start_ms < _LARGEST_NUMBER
        for player in header.players
    ):
        raise ValueError("header.players")


def _check_log(header: Header, entries: Sequence[Entry]) -> None:
    if len(entries) > MOST_ENTRIES:
        raise CompanionError(say("service.import-too-long", most=MOST_ENTRIES))
    rules = find_game(header.setup.game).rules(header.setup)
    seats, words = set(header.setup.seats), Words()
    for entry in entries:
        named = {*entry.winners, *(runner.seat for runner in entry.photo_finish), entry.seat or 1}
        numbers = (entry.at_ms, entry.points, *entry.scores)
        if not named <= seats or entry.at_ms < 0 or max(map(abs, numbers)) >= _LARGEST_NUMBER:
            raise CompanionError(say("service.import-bad-number", number=entry.seq))
        if entry.text is not None:
            words(entry.text)
    ledger = Ledger(rules, entries)
    for standing in ledger.standing:
        rules.board(standing.state)
        if tuple(rules.scores(standing.state)) != standing.entry.scores:
            raise CompanionError(say("service.import-bad-scores", number=standing.entry.seq))
    if entries and (entries[-1].scores, entries[-1].winners) != (ledger.scores, ledger.winners):
        raise CompanionError(say("service.import-bad-scores", number=entries[-1].seq))


def _damaged(reason: str | Phrase) -> CompanionError:
    return CompanionError(
        say("service.import-damaged", reason=f"{reason[:200]}." if isinstance(reason, str) else reason)
    )
