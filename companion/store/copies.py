"""Checks the database and its backups, and builds a new one from all that they still hold."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from companion.log.entries import Entry, Header
from companion.store import rows, schema
from companion.store.rows import BadRow, MatchRow, ValueTable

T = TypeVar("T")

# A garbled page can garble SQLite's own message, or give a value of any type.
READ_ERRORS = (sqlite3.Error, UnicodeDecodeError, TypeError, OverflowError, MemoryError)


class Rebuilt(NamedTuple):
    rows: int
    """Matches and players."""
    incomplete: int
    """Matches of which no copy holds all."""


def check(connection: sqlite3.Connection, *, matches: bool = True) -> None:
    """Raises unless the tables, SQLite's own structures and every row are as they were written.

    Without `matches` it takes no time, however many there are.
    """
    if _layout(connection) != _expected_layout(schema.version_of(connection), schema.MIGRATIONS):
        raise BadRow
    schema.stand_in_for_checksums(connection)
    names = {(table, name) for table in rows.KEY_COLUMNS for name in rows.value_names(connection, table)}
    for table, name in names:
        rows.get_value(connection, table, name)
    checked = {
        tuple(str(name).split("/", 1)) for (name,) in connection.execute("SELECT name FROM value_checks")
    }
    if checked - names:
        raise BadRow
    if matches:
        _check_matches(connection)


def is_sound(connection: sqlite3.Connection) -> bool:
    with suppress(*READ_ERRORS):
        check(connection)
        return True
    return False


def writes_in(connection: sqlite3.Connection) -> int | None:
    return _attempt(partial(rows.writes_in, connection))


def rebuild(target: sqlite3.Connection, copies: Sequence[sqlite3.Connection]) -> Rebuilt:
    """Fill an empty database from copies, the newest first. A row comes from any that has it sound."""
    players: dict[str, bytes] = {}
    preferences: dict[str, bytes] = {}
    numbers: dict[str, list[tuple[sqlite3.Connection, int]]] = {}
    for copy in copies:
        for name, text in _sound_values(copy, "preferences").items():
            preferences.setdefault(rows.present_name(name), text)
        # An older copy's mark does not delete what a newer one has.
        for player_id in players:
            preferences.pop(rows.deletion_mark("player", player_id), None)
        for match_id in numbers:
            preferences.pop(rows.deletion_mark("match", match_id), None)
        for player_id, text in _sound_values(copy, "players").items():
            if rows.deletion_mark("player", player_id) not in preferences:
                players.setdefault(player_id, text)
        for match_id, number in _listed_matches(copy):
            if rows.deletion_mark("match", match_id) not in preferences:
                numbers.setdefault(match_id, []).append((copy, number))
    for name, text in preferences.items():
        rows.put_value(target, "preferences", name, text)
    for player_id, text in players.items():
        rows.put_value(target, "players", player_id, text)
    in_order = sorted(numbers.values(), key=lambda places: places[0][1])
    incomplete = sum(not _rebuild_match(target, places) for places in in_order)
    (stored,) = target.execute("SELECT count(*) FROM matches").fetchone()
    return Rebuilt(stored + len(players), incomplete)


def _listed_matches(copy: sqlite3.Connection) -> Iterator[tuple[str, int]]:
    """Each match's id and number. The id in a sound header counts, since its column may be what is wrong."""
    seen = set()
    for order in ("ASC", "DESC"):
        for row in (MatchRow(*row) for row in _scan(copy, f"{rows.SELECT_MATCHES} ORDER BY number {order}")):
            if row.number in seen:
                break
            seen.add(row.number)
            header = _attempt(partial(rows.header_of, row))
            yield header.id if header else row.id, row.number


def _rebuild_match(target: sqlite3.Connection, places: Sequence[tuple[sqlite3.Connection, int]]) -> bool:
    """Store as much of the log as has no gap. Returns whether that is all that any copy knew of."""
    header: Header | None = None
    position, length = None, 0
    texts: dict[int, bytes] = {}
    for copy, number in places:
        for row in (MatchRow(*row) for row in _scan(copy, f"{rows.SELECT_MATCHES} WHERE number = {number}")):
            header = header or _attempt(partial(rows.header_of, row))
            if _attempt(partial(rows.seats_of, copy, row)):
                position, length = position or row.position, max(length, row.seq)
            with suppress(*READ_ERRORS):
                for seq, text in rows.sound_entries(copy, row):
                    texts.setdefault(seq, text)
    if header is None:
        return False
    entries: list[Entry] = []
    with suppress(BadRow):
        while len(entries) + 1 in texts:
            entries.append(rows.decoded(texts[len(entries) + 1], Entry))
    rows.put_match(target, header, entries, position)
    return len(entries) >= max(length, len(texts))


def _sound_values(copy: sqlite3.Connection, table: ValueTable) -> dict[str, bytes]:
    names = (
        name for (name,) in _scan(copy, f"SELECT {rows.KEY_COLUMNS[table][0]} FROM {table} ORDER BY rowid")
    )
    values = ((name, _attempt(partial(rows.get_value, copy, table, name))) for name in names)
    return {name: text for name, text in values if text and isinstance(name, str)}


def _check_matches(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise BadRow
    if connection.execute("PRAGMA foreign_key_check(seats)").fetchone():
        raise BadRow
    for row in (MatchRow(*row) for row in connection.execute(rows.SELECT_MATCHES)):
        if rows.header_of(row).id != row.id:
            raise BadRow
        rows.seats_of(connection, row)
        rows.entry_texts(connection, row)


def _scan(copy: sqlite3.Connection, query: str) -> Iterator[Any]:
    """The rows up to the first that cannot be read."""
    with suppress(*READ_ERRORS):
        yield from copy.execute(query)


def _attempt(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except READ_ERRORS:
        return None


def _layout(connection: sqlite3.Connection) -> set[tuple[str, ...]]:
    return set(connection.execute("SELECT type, name, tbl_name, sql FROM main.sqlite_master"))


@cache
def _expected_layout(version: int, steps: tuple[str, ...]) -> set[tuple[str, ...]]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(";".join(steps[: max(0, version)]))
        return _layout(connection)
