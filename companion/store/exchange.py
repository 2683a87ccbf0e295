"""Matches as a file: JSON that can be imported again, and CSV for spreadsheets."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import IO, Any, Literal
from zlib import crc32

import msgspec

from companion.errors import CompanionError
from companion.errors.reasons import BadValue, place_of, reason_for
from companion.games.shelf import GAME_IDS, check_setup, find_game
from companion.log import entries as log_format
from companion.log.entries import Entry, Header, Player
from companion.log.ledger import MOST_ENTRIES, Ledger
from companion.store.json_stream import JsonStream, NotJson, ValueTooLarge
from companion.wording import Phrase, Words, say

FORMAT = 2
"""Format 2 adds the saved players and a checksum."""
MOST_MATCHES = 50_000
# A ledger holds the state after each move: some hundred of them, of a few KB each.
_MOST_STATE_BYTES = 8 * 1024 * 1024
_KIND = "table-companion-matches"
LONGEST_NAME = 40
_LONGEST_ID = 120
_LARGEST_NUMBER = 2**31
_SEAT = attrgetter("seat")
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
# A CSV file has columns for this many seats, or for more if an installed game has them.
_LEAST_SEAT_COLUMNS = 6
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


Log = tuple[Header, Sequence[Entry]]


class _Match(msgspec.Struct):
    header: Header
    entries: list[Entry]


class _Frame(msgspec.Struct):
    """An export without its matches."""

    kind: Literal["table-companion-matches"]
    format: int
    matches: tuple[()]
    players: list[Player] | None = None
    checksum: int | None = None


def json_chunks(logs: Iterable[Log], players: Sequence[Player] | None = None) -> Iterator[bytes]:
    """A match a line. Without the saved `players`, an import takes them from the matches."""
    listed, checksum = msgspec.json.encode(players), 0
    yield b'{"kind":"%s","format":%d,"players":%s,"matches":[' % (_KIND.encode(), FORMAT, listed)
    for index, (header, entries) in enumerate(logs):
        text = msgspec.json.encode(_Match(header, list(entries)))
        checksum = crc32(text, checksum)
        yield b"%s\n%s" % (b"," if index else b"", text)
    yield b'\n],"checksum":%d}\n' % crc32(listed, checksum)


class Import:
    """An export to be imported. Raises CompanionError, with the reason, unless every step can be shown.

    It holds one match at a time, and reads the file again each time that it is gone through.
    """

    def __init__(self, raw: bytes | IO[bytes], on_match: Callable[[], object] = lambda: None) -> None:
        """A file must be seekable. `on_match` is called after each match that is read, for a progress bar."""
        self._stream = JsonStream(io.BytesIO(raw) if isinstance(raw, bytes) else raw)
        if _KIND not in self._stream.beginning:
            raise CompanionError(say("service.import-foreign"))
        self._on_match = on_match
        self._fields: dict[str, object] = {}
        self.seated: list[tuple[str, tuple[Player, ...]]] = []
        """Each match's id and players."""
        try:
            checksum = self._check_matches()
            frame = msgspec.convert(self._fields, _Frame)
            _check_players(frame.players or (), "players")
        except ValueTooLarge:
            raise CompanionError(say("service.import-too-large")) from None
        except (ValueError, msgspec.DecodeError) as error:
            raise CompanionError(say("service.import-damaged", reason=_sentence_for(error))) from error
        self.players = frame.players
        """The exporting table's saved players; None if the file has no such list."""
        has_checksum = frame.format > 1 or frame.checksum is not None
        self.changed = has_checksum and not self._fits(checksum, frame.checksum)
        """It was edited or damaged since it was exported, though it still holds together."""

    def __iter__(self) -> Iterator[Log]:
        for text in self._match_texts():
            match = msgspec.json.decode(text, type=_Match)
            yield match.header, match.entries

    def _check_matches(self) -> int:
        """Returns their checksum."""
        checksum = 0
        for number, text in enumerate(self._match_texts(), 1):
            if number > MOST_MATCHES:
                raise CompanionError(say("service.import-too-many", most=MOST_MATCHES))
            checksum = crc32(text, checksum)
            try:
                match = msgspec.json.decode(text, type=_Match)
                if match.header.format > log_format.FORMAT:
                    raise CompanionError(say("service.import-too-new"))
                msgspec.msgpack.encode(match)  # It refuses numbers of more than 64 bits.
                check_match(match.header, match.entries)
            except (CompanionError, msgspec.DecodeError, OverflowError) as error:
                raise _BadPart(
                    say("service.import-in-match", number=number, reason=_sentence_for(error))
                ) from error
            self.seated.append((match.header.id, match.header.players))
        return checksum

    def _fits(self, checksum: int, stated: int | None) -> bool:
        """An editor's spaces and escapes are no change, so the second try is without them."""
        players = msgspec.json.encode(self._fields.get("players"))
        if crc32(players, checksum) == stated:
            return True
        checksum = 0
        with suppress(msgspec.DecodeError):
            for key, text in self._stream.members("matches"):
                if key is None:
                    checksum = crc32(msgspec.json.encode(msgspec.json.decode(text)), checksum)
        return crc32(players, checksum) == stated

    def _match_texts(self) -> Iterator[bytes]:
        for key, text in self._stream.members("matches"):
            if key is None:
                yield text
                self._on_match()
            elif key in _Frame.__struct_fields__:
                value = self._fields[key] = msgspec.json.decode(text)
                if key == "format" and isinstance(value, int) and value > FORMAT:
                    raise CompanionError(say("service.import-too-new"))


class _BadPart(CompanionError, ValueError):
    """Its phrase is a whole sentence."""


def check_match(header: Header, entries: Sequence[Entry]) -> None:
    """Refuse an imported match that is not sound."""
    try:
        _check_header(header)
        _check_log(header, entries)
    except (CompanionError, ValueTooLarge):
        raise
    except Exception as error:
        # Rules trust their states. One that was edited by hand can fail in them in any way.
        raise CompanionError(say("service.match-unsound", reason=reason_for(error))) from error


def csv_chunks(logs: Iterable[Log], language: str) -> Iterator[bytes]:
    """A row for each entry that says something, with the scores after it. Excel needs the UTF-8 mark."""
    seats = range(1, _seat_columns() + 1)
    titles = [*_COLUMNS, *(f"score_{seat}" for seat in seats), *(f"name_{seat}" for seat in seats)]
    yield codecs.BOM_UTF8 + _csv([titles])
    for header, entries in logs:
        yield _csv(_rows(header, entries, language))


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode()


def _rows(header: Header, entries: Sequence[Entry], language: str) -> Iterator[list[object]]:
    words = Words(language, [player.name for player in header.players])
    taken_back = {seq for entry in entries if entry.kind == "retraction" for seq in entry.refers_to}
    names = [_as_text(words.player(seat)) for seat in header.setup.seats]
    no_one = [""] * (_seat_columns() - len(names))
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


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that looks like a formula, unless an apostrophe leads."""
    # German Excel splits cells at semicolons, so a formula may also begin after one.
    cell = re.sub(r";(?=[\s\"]*[=+@-])", ";'", cell)
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def _check_header(header: Header) -> None:
    check_setup(header.setup)
    for place, fits in {
        "header.id": _MATCH_ID.fullmatch(header.id),
        "header.format": 1 <= header.format <= log_format.FORMAT,
        "header.started": len(header.started) <= LONGEST_NAME,
        "header.setup.game": find_game(header.setup.game).id == header.setup.game,
        "header.players": len(header.players) == header.setup.players,
    }.items():
        if not fits:
            raise _wrong_form(place)
    _check_players(header.players, "header.players")


def _check_players(players: Sequence[Player], place: str) -> None:
    if any(
        len(player.name) > LONGEST_NAME
        or max(len(player.animal), len(player.colour), len(player.id)) > _LONGEST_ID
        or not 0 <= player.head_start_ms < _LARGEST_NUMBER
        for player in players
    ):
        raise _wrong_form(place)


def _check_log(header: Header, entries: Sequence[Entry]) -> None:
    if len(entries) > MOST_ENTRIES:
        raise CompanionError(say("service.import-too-long", most=MOST_ENTRIES))
    game = find_game(header.setup.game)
    rules = game.rules(header.setup)
    if held := {piece for entry in entries for piece in entry.pieces}:
        # A resumed match shows the computer's hand.
        coach = game.coach(game, header.setup)
        for piece in held:
            coach.shown(piece)
    seats, ledger = set(header.setup.seats), Ledger(rules)
    words = Words(names=[str(seat) for seat in seats])
    # No state is larger than the first and all effects together, so in a usual log none need be measured.
    bound_bytes = len(msgspec.json.encode([rules.start(), *(entry.effects for entry in entries)]))
    may_swell = len(entries) * bound_bytes > _MOST_STATE_BYTES
    for entry in entries:
        named = (entry.seat or 1, *entry.winners, *map(_SEAT, entry.photo_finish))
        numbers = (entry.at_ms, entry.points, *entry.scores)
        if not seats.issuperset(named) or entry.at_ms < 0 or max(map(abs, numbers)) >= _LARGEST_NUMBER:
            raise CompanionError(say("service.import-bad-number", number=entry.seq))
        if entry.text is not None:
            words(entry.text)
        ledger.load(entry)
        if may_swell and entry.effects and _state_bytes(ledger) > _MOST_STATE_BYTES:
            raise ValueTooLarge
    for standing in ledger.standing:
        rules.board(standing.state)
        result = tuple(rules.scores(standing.state)), tuple(rules.winners(standing.state))
        if result != (standing.entry.scores, standing.entry.winners):
            raise CompanionError(say("service.import-bad-scores", number=standing.entry.seq))
    if entries and (entries[-1].scores, entries[-1].winners) != (ledger.scores, ledger.winners):
        raise CompanionError(say("service.import-bad-scores", number=entries[-1].seq))


def _state_bytes(ledger: Ledger[Any, Any]) -> int:
    """Roughly."""
    return len(ledger.standing) * len(msgspec.json.encode([last.plain for last in ledger.standing[-1:]]))


def _wrong_form(place: str) -> _BadPart:
    return _BadPart(say("service.import-bad-field", entry=place, reason=say("common.reason.wrong-form")))


def _sentence_for(error: Exception) -> Phrase:
    if isinstance(error, CompanionError) and not isinstance(error, BadValue):
        return error.phrase
    if isinstance(error, NotJson):
        cause = "truncated" if error.truncated else "garbled"
        return say("service.import-reason", reason=say(f"common.reason.{cause}"))
    if place := place_of(error):
        return say("service.import-bad-field", entry=place, reason=reason_for(error))
    return say("service.import-reason", reason=reason_for(error))


def _seat_columns() -> int:
    return max(_LEAST_SEAT_COLUMNS, *(find_game(game).players[-1] for game in GAME_IDS))
