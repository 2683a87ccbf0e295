"""Saved players, and the table's preferences such as its volume."""

import sqlite3
import unicodedata
from typing import TypeVar

import msgspec

from companion.errors import CompanionError
from companion.log.entries import Player
from companion.store import rows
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
        def read(connection: sqlite3.Connection) -> list[Player]:
            texts = (
                rows.get_value(connection, "players", id_) for id_ in rows.value_names(connection, "players")
            )
            return [rows.decoded(text or b"", Player) for text in texts]

        return self._database.read(read)

    def save(self, player: Player) -> None:
        self._database.write(lambda connection: put_player(connection, player))

    def delete(self, player_id: str) -> None:
        def write(connection: sqlite3.Connection) -> None:
            if not rows.remove_value(connection, "players", player_id):
                raise CompanionError(say("service.no-such-player"))
            rows.mark_deleted(connection, "player", player_id)
            strike_player(connection, player_id)

        self._database.write(write)


def name_key(player: Player) -> str:
    """The same for names that differ only in letter case, or in how a keyboard composed their accents."""
    return unicodedata.normalize("NFKC", player.name).casefold()


def put_player(connection: sqlite3.Connection, player: Player) -> None:
    rows.put_value(connection, "players", player.id, msgspec.json.encode(player))
    rows.remove_value(connection, "preferences", rows.deletion_mark("player", player.id))
    if connection.execute("SELECT count(*) FROM players").fetchone()[0] > MOST_PLAYERS:
        raise CompanionError(say("service.too-many-players", most=MOST_PLAYERS))


class Preferences:
    """Named values as JSON. One that is missing, or no longer fits its shape, gives the default."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: T) -> T:
        text = self._database.read(lambda connection: rows.get_value(connection, "preferences", name))
        try:
            return default if text is None else msgspec.json.decode(text, type=type(default))
        except msgspec.DecodeError:
            return default

    def set(self, name: str, value: object) -> None:
        text = msgspec.json.encode(value)
        self._database.write(lambda connection: rows.put_value(connection, "preferences", name, text))
