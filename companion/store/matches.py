"""Matches and their logs, and what history and records need without reading a log."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from companion.errors import CompanionError
from companion.log.entries import Entry, Header
from companion.store import rows
from companion.store.database import Database
from companion.store.rows import MatchRow, without_player
from companion.wording import say

_WITH_CHECKS = "matches LEFT JOIN match_checks ON match = number"
_NEWEST_FIRST = "ORDER BY position DESC, number DESC"
_ALONE = "NOT EXISTS (SELECT 1 FROM seats AS other WHERE other.match = number AND other.seat = 2)"
# No name can hold this, since JSON escapes its quotes.
_WITH_COMPUTER = """instr(header, '"computers":[{') > 0"""


class NoSuchMatch(CompanionError):
    def __init__(self) -> None:
        super().__init__(say("service.no-such-match"))


class Summary(NamedTuple):
    number: int
    """Rises with every match that is stored, whatever the clock says."""
    header: Header
    seq: int
    played_ms: int
    scores: tuple[int, ...]
    winners: tuple[int, ...]


class Tally(NamedTuple):
    """One saved player's finished matches of one game."""

    player: str
    game: str
    played: int
    won: int
    best_score: int
    with_computer: bool


class Matches:
    """What it reads has passed its checksums. Damage is mended from the backups on the way."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, header: Header, entries: Sequence[Entry]) -> None:
        """Give it the whole log: it stores what is still missing and a changed header, in one transaction."""
        self._database.write(lambda connection: rows.put_match(connection, header, entries))

    def ids(self) -> list[str]:
        """The oldest first."""
        return [
            match_id
            for (match_id,) in self._select(f"SELECT id FROM {_WITH_CHECKS} ORDER BY position, number")
        ]

    def header(self, match_id: str) -> Header | None:
        def read(connection: sqlite3.Connection) -> Header | None:
            row = rows.find_match(connection, match_id)
            return rows.header_of(row) if row else None

        return self._database.read(read)

    def load(self, match_id: str) -> tuple[Header, list[Entry]]:
        def read(connection: sqlite3.Connection) -> tuple[Header, list[Entry]]:
            row = rows.find_match(connection, match_id)
            if row is None:
                raise NoSuchMatch
            return rows.header_of(row), [
                rows.decoded(text, Entry) for text in rows.entry_texts(connection, row)
            ]

        return self._database.read(read)

    def latest(self, limit: int, offset: int = 0) -> list[Summary]:
        """The newest first."""
        page = f"SELECT number FROM {_WITH_CHECKS} {_NEWEST_FIRST} LIMIT ? OFFSET ?"

        def read(connection: sqlite3.Connection) -> list[Summary]:
            query = f"{rows.SELECT_MATCHES} WHERE number IN ({page}) {_NEWEST_FIRST}"
            return [
                _summary(connection, MatchRow(*row)) for row in connection.execute(query, (limit, offset))
            ]

        return self._database.read(read)

    def tallies(self) -> list[Tally]:
        """A match that somebody played alone counts as played, but not as won."""
        found = self._select(
            f"SELECT player, game, count(*), sum(won AND NOT {_ALONE}), max(score), {_WITH_COMPUTER} AS apart"
            " FROM seats JOIN matches ON number = match WHERE finished AND player != ''"
            " GROUP BY player, game, apart"
        )
        return [Tally(*row)._replace(with_computer=bool(row[-1])) for row in found]

    def played_alone(self, player_id: str, game: str) -> list[str]:
        """The ids of a player's finished matches with one seat, the newest first."""
        query = (
            f"SELECT id FROM {_WITH_CHECKS} JOIN seats USING (match)"
            f" WHERE player = ? AND game = ? AND finished AND {_ALONE} {_NEWEST_FIRST}"
        )
        return [match_id for (match_id,) in self._select(query, player_id, game)]

    def delete(self, match_id: str) -> None:
        def write(connection: sqlite3.Connection) -> None:
            connection.execute("DELETE FROM matches WHERE id = ?", (match_id,))
            rows.mark_deleted(connection, "match", match_id)

        self._database.write(write)

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._database.read(lambda connection: connection.execute(query, values).fetchall())


def add_matches(connection: sqlite3.Connection, logs: Iterable[tuple[Header, Sequence[Entry]]]) -> None:
    """They keep their order, and go among the others by their dates. Those that are here already stay."""
    position = 0.0
    for header, entries in logs:
        position = max(position, rows.start_s(header))
        if rows.find_match(connection, header.id) is None:
            rows.put_match(connection, header, entries, position)


def strike_player(connection: sqlite3.Connection, player_id: str) -> None:
    """The matches stay, for the others who played them, with a nameless seat."""
    query = f"{rows.SELECT_MATCHES} WHERE number IN (SELECT match FROM seats WHERE player = ?)"
    for row in connection.execute(query, (player_id,)).fetchall():
        rows.put_match(connection, without_player(rows.header_of(MatchRow(*row)), player_id), ())


def _summary(connection: sqlite3.Connection, row: MatchRow) -> Summary:
    seats = rows.seats_of(connection, row)
    scores, winners = tuple(seat.score for seat in seats), tuple(seat.seat for seat in seats if seat.won)
    return Summary(row.number, rows.header_of(row), row.seq, row.played_ms, scores, winners)
