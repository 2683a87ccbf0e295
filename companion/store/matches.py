"""Matches and their logs, and what history and records need without reading a log."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from companion.errors import CompanionError
from companion.log.entries import Entry, Header, Player
from companion.store.database import Database
from companion.wording import say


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


class Matches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, header: Header, entries: Sequence[Entry]) -> None:
        """Give it the whole log: it stores what is still missing, in one transaction."""
        with self._database.writing() as connection:
            row = connection.execute("SELECT number, seq FROM matches WHERE id = ?", (header.id,)).fetchone()
            number, stored = row or (_insert(connection, header), 0)
            if new := entries[stored:]:
                _append(connection, number, new)

    def ids(self) -> list[str]:
        """The oldest first."""
        with self._database.reading() as connection:
            return [row[0] for row in connection.execute("SELECT id FROM matches ORDER BY number")]

    def header(self, match_id: str) -> Header | None:
        with self._database.reading() as connection:
            row = connection.execute("SELECT header FROM matches WHERE id = ?", (match_id,)).fetchone()
        try:
            return msgspec.json.decode(row[0], type=Header) if row else None
        except msgspec.DecodeError:
            return None

    def load(self, match_id: str) -> tuple[Header, list[Entry]]:
        with self._database.reading() as connection:
            row = connection.execute(
                "SELECT number, header FROM matches WHERE id = ?", (match_id,)
            ).fetchone()
            if row is None:
                raise CompanionError(say("service.no-such-match"))
            texts = connection.execute(
                "SELECT CAST(entry AS BLOB) FROM entries WHERE match = ? ORDER BY seq", row[:1]
            ).fetchall()
        entries: list[Entry] = []
        try:
            header = msgspec.json.decode(row[1], type=Header)
            for (text,) in texts:
                entries.append(msgspec.json.decode(text, type=Entry))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            number = len(entries) + 1
            raise CompanionError(say("common.log-damaged", number=number, reason=str(error))) from error
        return header, entries

    def latest(self, limit: int, offset: int = 0) -> list[Summary]:
        """The newest first. One whose header cannot be read is left out."""
        summaries = []
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT number, CAST(header AS BLOB), seq, played_ms FROM matches"
                " ORDER BY number DESC LIMIT ? OFFSET ?",
                (limit, offset),
            ).fetchall()
            for number, text, seq, played_ms in rows:
                try:
                    header = msgspec.json.decode(text, type=Header)
                except (msgspec.DecodeError, UnicodeDecodeError):
                    continue
                seats = connection.execute(
                    "SELECT seat, score, won FROM seats WHERE match = ? ORDER BY seat", (number,)
                ).fetchall()
                scores = tuple(score for _, score, _ in seats)
                winners = tuple(seat for seat, _, won in seats if won)
                summaries.append(Summary(number, header, seq, played_ms, scores, winners))
        return summaries

    def tallies(self) -> list[Tally]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT player, game, count(*), sum(won), max(score)"
                " FROM seats JOIN matches ON number = match"
                " WHERE finished AND player != '' GROUP BY player, game"
            )
            return [Tally(*row) for row in rows]

    def delete(self, match_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute("DELETE FROM matches WHERE id = ?", (match_id,)).rowcount:
                raise CompanionError(say("service.no-such-match"))


def add_matches(connection: sqlite3.Connection, logs: Iterable[tuple[Header, Sequence[Entry]]]) -> None:
    """Those that are here already stay as they are."""
    for header, entries in logs:
        if not connection.execute("SELECT 1 FROM matches WHERE id = ?", (header.id,)).fetchone():
            number = _insert(connection, header)
            if entries:
                _append(connection, number, entries)


def without_player(header: Header, player_id: str) -> Header:
    players = (
        Player(head_start_ms=player.head_start_ms) if player.id == player_id else player
        for player in header.players
    )
    return msgspec.structs.replace(header, players=tuple(players))


def strike_player(connection: sqlite3.Connection, player_id: str) -> None:
    """The matches stay, for the others who played them, with a nameless seat."""
    rows = connection.execute(
        "SELECT number, header FROM matches WHERE number IN (SELECT match FROM seats WHERE player = ?)",
        (player_id,),
    )
    for number, text in rows.fetchall():
        header = without_player(msgspec.json.decode(text, type=Header), player_id)
        connection.execute("UPDATE matches SET header = ? WHERE number = ?", (_json(header), number))
    connection.execute("UPDATE seats SET player = '' WHERE player = ?", (player_id,))


def _insert(connection: sqlite3.Connection, header: Header) -> int | None:
    number = connection.execute(
        "INSERT INTO matches (id, game, started, header) VALUES (?, ?, ?, ?)",
        (header.id, header.setup.game, header.started, _json(header)),
    ).lastrowid
    players = dict(enumerate(header.players, 1))
    connection.executemany(
        "INSERT INTO seats (match, seat, player) VALUES (?, ?, ?)",
        [(number, seat, players.get(seat, Player()).id) for seat in header.setup.seats],
    )
    return number


def _append(connection: sqlite3.Connection, number: int | None, entries: Sequence[Entry]) -> None:
    last = entries[-1]
    connection.executemany(
        "INSERT INTO entries VALUES (?, ?, ?)", [(number, entry.seq, _json(entry)) for entry in entries]
    )
    connection.execute(
        "UPDATE matches SET seq = ?, played_ms = max(played_ms, ?), finished = ? WHERE number = ?",
        (last.seq, max(entry.at_ms for entry in entries), bool(last.winners), number),
    )
    connection.executemany(
        "UPDATE seats SET score = ?, won = ? WHERE match = ? AND seat = ?",
        [(score, seat in last.winners, number, seat) for seat, score in enumerate(last.scores, 1)],
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
