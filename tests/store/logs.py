"""Matches for tests of the store."""

from functools import cache

from companion.games.shelf import set_up
from companion.log.entries import Header, Player
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, play
from companion.store import exchange

NAMES = ('=SUM(A1) "quoted"', "<b>Zoë</b> 🦊", "'; DROP TABLE matches;--")


@cache
def _played(game):
    setup = set_up(game, 3)
    stage = Stage(write_script(setup, 1, fouls=False, edition=1))
    if game != "bubble-bomb":
        stage.seconds = 60
    return setup, tuple(play(stage, by_geometry(stage, flawless=True), 5).ledger.entries)


def played(match_id="m1", game="bubble-bomb"):
    """A match of three saved players: a whole one of Bubble Bomb, or the first minute of another game."""
    setup, entries = _played(game)
    players = tuple(Player(name, id=f"p{seat}") for seat, name in enumerate(NAMES, 1))
    return Header(match_id, setup, players, "2026-01-02T19:30:00+01:00"), list(entries)


def fill_disk(store):
    """SQLite then fails as it does on a full disk, as soon as the file would have to grow."""
    with store.database.writing() as connection:
        connection.execute("PRAGMA max_page_count = 1")


def empty_disk(store):
    with store.database.writing() as connection:
        connection.execute("PRAGMA max_page_count = 1000000")


def to_json(logs):
    return b"".join(exchange.json_chunks(logs))


def to_csv(logs, language):
    return b"".join(exchange.csv_chunks(logs, language))
