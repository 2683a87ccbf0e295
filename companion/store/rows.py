"""Reads and writes rows together with their checksums. SQLite's own check sees no wrong byte inside a row.

Rows of version 1 have no checksums until `upgrade` has run, and count as sound if they can be decoded.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from typing import Literal, NamedTuple, TypeVar
from zlib import crc32

import msgspec

from companion.log.entries import Entry, Header, Player

T = TypeVar("T")
ValueTable = Literal["players", "preferences"]
Deletable = Literal["match", "player"]

KEY_COLUMNS: dict[ValueTable, tuple[str, str]] = {
    "players": ("id", "player"),
    "preferences": ("name", "value"),
}
WRITES = "writes"
"""The preference that counts transactions, and so tells which of two copies is the newer."""
UNERASED = "unerased"
"""The preference that is there while other files, or free space in this one, may hold something deleted."""
SELECT_MATCHES = """
    SELECT number, id, game, started, seq, played_ms, finished, position,
           CAST(header AS BLOB), header_crc, summary_crc, CAST(entry_crcs AS BLOB)
    FROM matches LEFT JOIN match_checks ON match = number
"""
_CRC_BYTES = 4


class BadRow(sqlite3.DatabaseError):
    """A row is not as it was written."""


class MatchRow(NamedTuple):
    number: int
    id: str
    game: str
    started: str
    seq: int
    played_ms: int
    finished: int
    position: float | None
    """History's order: the start in seconds, but never before a match that was played earlier."""
    header: bytes
    header_crc: int | None
    summary_crc: int | None
    entry_crcs: bytes | None


class SeatRow(NamedTuple):
    seat: int
    player: str
    score: int
    won: int


def decoded(text: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (ValueError, TypeError, msgspec.DecodeError) as error:
        raise BadRow from error


def get_value(connection: sqlite3.Connection, table: ValueTable, name: str) -> bytes | None:
    key, value = KEY_COLUMNS[table]
    row = connection.execute(f"SELECT CAST({value} AS BLOB) FROM {table} WHERE {key} = ?", (name,)).fetchone()
    check = connection.execute("SELECT crc FROM value_checks WHERE name = ?", (f"{table}/{name}",)).fetchone()
    if check and (row is None or check[0] != crc32(row[0] or b"")):
        raise BadRow
    if row and not check:
        decoded(row[0], object)
    if row and table == "players" and decoded(row[0], Player).id != name:
        raise BadRow
    return row[0] if row else None


def put_value(connection: sqlite3.Connection, table: ValueTable, name: str, text: bytes) -> None:
    key, value = KEY_COLUMNS[table]
    connection.execute(
        f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT ({key}) DO UPDATE SET {value} = excluded.{value}",
        (name, text.decode()),
    )
    connection.execute("INSERT OR REPLACE INTO value_checks VALUES (?, ?)", (f"{table}/{name}", crc32(text)))


def remove_value(connection: sqlite3.Connection, table: ValueTable, name: str) -> bool:
    connection.execute("DELETE FROM value_checks WHERE name = ?", (f"{table}/{name}",))
    return bool(
        connection.execute(f"DELETE FROM {table} WHERE {KEY_COLUMNS[table][0]} = ?", (name,)).rowcount
    )


def value_names(connection: sqlite3.Connection, table: ValueTable) -> list[str]:
    """The keys of a table's rows, in the order in which they were first stored."""
    return [
        name for (name,) in connection.execute(f"SELECT {KEY_COLUMNS[table][0]} FROM {table} ORDER BY rowid")
    ]


def writes_in(connection: sqlite3.Connection) -> int:
    return decoded(get_value(connection, "preferences", WRITES) or b"0", int)


def deletion_mark(kind: Deletable, row_id: str) -> str:
    """The preference that tells a deleted row from a lost one, so that no backup brings it back."""
    return present_name(f"deleted-{kind}:{row_id}")


def present_name(preference: str) -> str:
    """A deletion mark keeps only a hash, since an id may be a name. Older ones have the id itself."""
    if preference.startswith("deleted-"):
        return f"deleted:{sha256(preference.encode()).hexdigest()[:32]}"
    return preference


def mark_deleted(connection: sqlite3.Connection, kind: Deletable, row_id: str) -> None:
    put_value(connection, "preferences", deletion_mark(kind, row_id), b"true")
    put_value(connection, "preferences", UNERASED, b"%d" % writes_in(connection))


def was_deleted(connection: sqlite3.Connection, kind: Deletable, row_id: str) -> bool:
    return get_value(connection, "preferences", deletion_mark(kind, row_id)) is not None


def find_match(connection: sqlite3.Connection, match_id: str) -> MatchRow | None:
    row = connection.execute(f"{SELECT_MATCHES} WHERE id = ?", (match_id,)).fetchone()
    return MatchRow(*row) if row else None


def header_of(row: MatchRow) -> Header:
    if row.header_crc not in (None, crc32(row.header or b"")):
        raise BadRow
    return decoded(row.header, Header)


def seats_of(connection: sqlite3.Connection, row: MatchRow) -> list[SeatRow]:
    """A match's seats. Raises BadRow if they or its summary fail their checksum."""
    seats = _seats(connection, row.number)
    if row.summary_crc not in (None, _summary_crc(row, seats)):
        raise BadRow
    return seats


def sound_entries(connection: sqlite3.Connection, row: MatchRow) -> Iterator[tuple[int, bytes]]:
    """The number and text of each entry that is as it was written."""
    query = "SELECT seq, CAST(entry AS BLOB) FROM entries WHERE match = ? ORDER BY seq"
    for seq, text in connection.execute(query, (row.number,)):
        if not isinstance(seq, int) or text is None:
            continue
        if row.entry_crcs is not None:
            if row.entry_crcs[(seq - 1) * _CRC_BYTES : seq * _CRC_BYTES] == _entry_crc(text):
                yield seq, text
        elif _is_numbered(text, seq):
            yield seq, text


def entry_texts(connection: sqlite3.Connection, row: MatchRow) -> list[bytes]:
    """The whole log."""
    texts = dict(sound_entries(connection, row))
    if len(texts) != row.seq or list(texts) != list(range(1, len(texts) + 1)):
        raise BadRow
    return list(texts.values())


def start_s(header: Header) -> float:
    try:
        return datetime.fromisoformat(header.started).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0


def put_match(
    connection: sqlite3.Connection, header: Header, entries: Sequence[Entry], position: float | None = None
) -> None:
    """Give it the whole log: it stores what is missing. With no `position`, a new match is the latest."""
    for player in header.players:
        if player.id and was_deleted(connection, "player", player.id):
            header = without_player(header, player.id)
    row = find_match(connection, header.id) or _insert(connection, header, position)
    seats_of(connection, row)
    if header_of(row) != header:
        row = _replace_header(connection, row, header)
    if new := entries[row.seq :]:
        row = _append(connection, row, new)
    _store_checksums(connection, row)


def without_player(header: Header, player_id: str) -> Header:
    players = (
        Player(head_start_ms=player.head_start_ms) if player.id == player_id else player
        for player in header.players
    )
    return msgspec.structs.replace(header, players=tuple(players))


def upgrade(connection: sqlite3.Connection) -> None:
    """Give a checksum to each row that has none, and deletion marks their present form."""
    for name in value_names(connection, "preferences"):
        if present_name(name) != name:
            remove_value(connection, "preferences", name)
            put_value(connection, "preferences", present_name(name), b"true")
    position = _latest_position(connection)
    # The plus lets SQLite go by the index of ids, so that a start does not read every match's header.
    unchecked = "SELECT id FROM matches WHERE number NOT IN (SELECT match FROM match_checks) ORDER BY +number"
    for (match_id,) in connection.execute(unchecked).fetchall():
        if row := find_match(connection, match_id):
            position = max(position, start_s(header_of(row)))
            crcs = b"".join(map(_entry_crc, entry_texts(connection, row)))
            _store_checksums(connection, row._replace(position=position, entry_crcs=crcs))
    checked = {name for (name,) in connection.execute("SELECT name FROM value_checks")}
    for table in KEY_COLUMNS:
        for name in value_names(connection, table):
            if f"{table}/{name}" not in checked and (text := get_value(connection, table, name)):
                put_value(connection, table, name, text)


def _insert(connection: sqlite3.Connection, header: Header, position: float | None) -> MatchRow:
    text, game = msgspec.json.encode(header), header.setup.game
    number = connection.execute(
        "INSERT INTO matches (id, game, started, header) VALUES (?, ?, ?, ?)",
        (header.id, game, header.started, text.decode()),
    ).lastrowid
    players = dict(enumerate(header.players, 1))
    connection.executemany(
        "INSERT INTO seats (match, seat, player) VALUES (?, ?, ?)",
        [(number, seat, players.get(seat, Player()).id) for seat in header.setup.seats],
    )
    remove_value(connection, "preferences", deletion_mark("match", header.id))
    if position is None:
        position = max(start_s(header), _latest_position(connection))
    return MatchRow(number or 0, header.id, game, header.started, 0, 0, 0, position, text, None, None, b"")


def _replace_header(connection: sqlite3.Connection, row: MatchRow, header: Header) -> MatchRow:
    text = msgspec.json.encode(header)
    connection.execute("UPDATE matches SET header = ? WHERE number = ?", (text.decode(), row.number))
    connection.executemany(
        "UPDATE seats SET player = ? WHERE match = ? AND seat = ?",
        [(player.id, row.number, seat) for seat, player in enumerate(header.players, 1)],
    )
    return row._replace(header=text)


def _append(connection: sqlite3.Connection, row: MatchRow, entries: Sequence[Entry]) -> MatchRow:
    last, texts = entries[-1], [msgspec.json.encode(entry) for entry in entries]
    row = row._replace(
        seq=last.seq,
        played_ms=max(row.played_ms, *(entry.at_ms for entry in entries)),
        finished=int(bool(last.winners)),
        entry_crcs=(row.entry_crcs or b"") + b"".join(map(_entry_crc, texts)),
    )
    connection.executemany(
        "INSERT INTO entries VALUES (?, ?, ?)",
        [(row.number, entry.seq, text.decode()) for entry, text in zip(entries, texts, strict=True)],
    )
    connection.execute(
        "UPDATE matches SET seq = ?, played_ms = ?, finished = ? WHERE number = ?",
        (row.seq, row.played_ms, row.finished, row.number),
    )
    connection.executemany(
        "UPDATE seats SET score = ?, won = ? WHERE match = ? AND seat = ?",
        [(score, seat in last.winners, row.number, seat) for seat, score in enumerate(last.scores, 1)],
    )
    return row


def _store_checksums(connection: sqlite3.Connection, row: MatchRow) -> None:
    summary_crc = _summary_crc(row, _seats(connection, row.number))
    connection.execute(
        "INSERT INTO match_checks VALUES (?1, ?2, ?3, ?4, ?5)"
        " ON CONFLICT (match) DO UPDATE SET header_crc = ?3, summary_crc = ?4, entry_crcs = ?5",
        (row.number, row.position, crc32(row.header), summary_crc, row.entry_crcs),
    )


def _seats(connection: sqlite3.Connection, number: int) -> list[SeatRow]:
    query = "SELECT seat, player, score, won FROM seats WHERE match = ? ORDER BY seat"
    return [SeatRow(*seat) for seat in connection.execute(query, (number,))]


def _latest_position(connection: sqlite3.Connection) -> float:
    return float(connection.execute("SELECT max(position) FROM match_checks").fetchone()[0] or 0)


def _summary_crc(row: MatchRow, seats: Sequence[SeatRow]) -> int:
    summary = (row.id, row.game, row.started, row.seq, row.played_ms, row.finished, row.position, *seats)
    return crc32(msgspec.msgpack.encode(summary))


def _entry_crc(text: bytes) -> bytes:
    return crc32(text).to_bytes(_CRC_BYTES)


def _is_numbered(text: bytes, seq: int) -> bool:
    try:
        return decoded(text, Entry).seq == seq
    except BadRow:
        return False
