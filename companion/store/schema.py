"""The database's tables, as the steps that lead from an empty file to today's version."""

import sqlite3

# Append only. `PRAGMA user_version` counts the steps taken, and fixtures/store has a sample of each version.
MIGRATIONS = (
    """
    CREATE TABLE matches (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        started TEXT NOT NULL,
        header TEXT NOT NULL,
        seq INTEGER NOT NULL DEFAULT 0,
        played_ms INTEGER NOT NULL DEFAULT 0,
        finished INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE entries (
        match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        seq INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (match, seq)
    );
    CREATE TABLE seats (
        match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        player TEXT NOT NULL,
        score INTEGER NOT NULL DEFAULT 0,
        won INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (match, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_player ON seats (player);
    CREATE TABLE players (id TEXT PRIMARY KEY, player TEXT NOT NULL);
    CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    """
    CREATE TABLE match_checks (
        match INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        position REAL NOT NULL,
        header_crc INTEGER NOT NULL,
        summary_crc INTEGER NOT NULL,
        entry_crcs BLOB NOT NULL
    );
    CREATE INDEX matches_by_position ON match_checks (position);
    CREATE TABLE value_checks (name TEXT PRIMARY KEY, crc INTEGER NOT NULL) WITHOUT ROWID;
    """,
)
_CHECK_COLUMNS = {
    "match_checks": "match, position, header_crc, summary_crc, entry_crcs",
    "value_checks": "name, crc",
}


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a database up to the present version.

    Each step is one transaction, so a power cut leaves the old version or the new one.
    """
    taken = version_of(connection)
    for version, step in enumerate(MIGRATIONS[taken:], taken + 1):
        connection.executescript(f"BEGIN IMMEDIATE; {step}; PRAGMA user_version = {version}; COMMIT;")


def stand_in_for_checksums(connection: sqlite3.Connection) -> None:
    """Where a copy's checksums are missing or cannot be read, give this connection empty ones instead."""
    for table, columns in _CHECK_COLUMNS.items():
        try:
            connection.execute(f"SELECT {columns} FROM {table} ORDER BY 1 LIMIT 1").fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute(f"CREATE TEMP TABLE {table} ({columns})")
