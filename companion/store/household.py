"""What outlasts a match: saved players and preferences."""

import sqlite3
from typing import TypeVar

import msgspec

from companion.errors import CompanionError
from companion.log.entries import Player
from companion.store.database import Database
from companion.store.matches import strike_player
from companion.wording import say

T = TypeVar("T")

# Far more than a family has, and few enough for one list on a phone.
MOST_PLAYERS = 200


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Player]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT player FROM players ORDER BY rowid").fetchall()
        return [msgspec.json.decode(text, type=Player) for (text,) in rows]

    def save(self, player: Player) -> None:
        with self._database.writing() as connection:
            put_player(connection, player)

    def delete(self, player_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute("DELETE FROM players WHERE id = ?", (player_id,)).rowcount:
                raise CompanionError(say("service.no-such-player"))
            strike_player(connection, player_id)


def put_player(connection: sqlite3.Connection, player: Player) -> None:
    connection.execute(
        "INSERT INTO players VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET player = excluded.player",
        (player.id, msgspec.json.encode(player).decode()),
    )
    if connection.execute("SELECT count(*) FROM players").fetchone()[0] > MOST_PLAYERS:
        raise CompanionError(say("service.too-many-players", most=MOST_PLAYERS))


class Preferences:
    """Named values as JSON. One that is missing, or no longer fits its shape, gives the default."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: T) -> T:
        with self._database.reading() as connection:
            row = connection.execute("SELECT value FROM preferences WHERE name = ?", (name,)).fetchone()
        try:
            return default if row is None else msgspec.json.decode(row[0], type=type(default))
        except msgspec.DecodeError:
            return default

    def set(self, name: str, value: object) -> None:
        with self._database.writing() as connection:
            text = msgspec.json.encode(value).decode()
            connection.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (name, text))
