"""Merges a checked export into the store: which players are the same, and which matches are new."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Literal

import msgspec

from companion.log.entries import Entry, Header, Player
from companion.store import rows
from companion.store.database import StoreFault
from companion.store.exchange import Import
from companion.store.household import MOST_PLAYERS, name_key
from companion.store.store import Store
from companion.wording import Phrase, say

Outcome = Literal["added", "updated", "known", "different", "in-play"]
_TOLD: tuple[Outcome, ...] = ("updated", "known", "different", "in-play")

# A move that is played meanwhile waits for one such transaction at most.
_MATCHES_A_TRANSACTION = 8
_PAUSE_S = 0.002


@dataclass
class ImportResult:
    matches: Counter[Outcome] = field(default_factory=Counter)
    players_added: list[Player] = field(default_factory=list)
    players_matched: list[Player] = field(default_factory=list)
    """Recognised by their names."""
    players_without_room: list[Player] = field(default_factory=list)
    changed: bool = False
    """The file is not as it was exported."""

    def sentences(self) -> list[Phrase]:
        """All that there is to tell besides how many matches were added."""
        counts = ((outcome, self.matches[outcome]) for outcome in _TOLD)
        told = [say(f"service.imported.{outcome}", count=count) for outcome, count in counts if count]
        for kind, players in (
            ("added", self.players_added),
            ("matched", self.players_matched),
            ("no-room", self.players_without_room),
        ):
            if players:
                told.append(
                    say(f"service.imported.players-{kind}", names=[player.name for player in players])
                )
        return [*told, say("service.imported.changed")] if self.changed else told


def merge(store: Store, file: Import, in_play: Callable[[str], bool]) -> ImportResult:
    """`in_play` tells the matches whose logs the match thread holds, and which must stay as they are."""
    result = ImportResult(changed=file.changed)
    ids = _match_players(store, file, result)
    store.take_in([], result.players_added)
    logs = _positioned(file, ids)
    try:
        while batch := list(islice(logs, _MATCHES_A_TRANSACTION)):
            with store.database.writing() as connection:
                outcomes = [_merge_match(connection, in_play, *log) for log in batch]
            result.matches.update(outcomes)
            # A lock goes to whoever asks first, and that must not always be this thread.
            time.sleep(_PAUSE_S)
    except StoreFault as fault:
        raise StoreFault(
            say("service.import-stopped", count=result.matches.total(), why=fault.phrase)
        ) from fault
    return result


def _match_players(store: Store, file: Import, result: ImportResult) -> dict[str, str]:
    """Sorts the file's players into the result. Returns the ids here of those that had another there.

    A name counts only where one player has it on either side, and neither is known on the other.
    """
    saved, stored = store.players.all(), set(store.matches.ids())
    seated = {player.id for match_id, players in file.seated if match_id not in stored for player in players}
    # Without the list of saved players, each is as in their latest match.
    named = (player for _, players in file.seated for player in players)
    theirs = {
        player.id: player for player in (named if file.players is None else file.players) if player.name
    }
    newcomers = [
        player for player in theirs.values() if player.id and player.id not in {one.id for one in saved}
    ]
    their_names = Counter(name_key(player) for player in theirs.values() if player.id)
    ids = {}
    for player in newcomers:
        name = name_key(player)
        namesakes = [one for one in saved if name_key(one) == name]
        deleted = store.database.read(partial(rows.was_deleted, kind="player", row_id=player.id))
        if player.id not in seated and (deleted or file.players is None):
            continue
        if len(namesakes) == their_names[name] == 1 and namesakes[0].id not in theirs:
            ids[player.id] = namesakes[0].id
            result.players_matched.append(player)
        elif len(saved) + len(result.players_added) < MOST_PLAYERS:
            result.players_added.append(player)
        else:
            result.players_without_room.append(player)
    return ids


def _positioned(file: Import, ids: dict[str, str]) -> Iterator[tuple[Header, Sequence[Entry], float]]:
    """The matches keep their order, and go among the table's own by their dates."""
    position = 0.0
    for header, entries in file:
        position = max(position, rows.start_s(header))
        players = (
            msgspec.structs.replace(player, id=ids.get(player.id, player.id)) for player in header.players
        )
        yield msgspec.structs.replace(header, players=tuple(players)), entries, position


def _merge_match(
    connection: sqlite3.Connection,
    in_play: Callable[[str], bool],
    header: Header,
    entries: Sequence[Entry],
    position: float,
) -> Outcome:
    row = rows.find_match(connection, header.id)
    if row is None:
        if in_play(header.id):
            return "known"
        rows.put_match(connection, header, entries, position)
        return "added"
    own, texts = rows.header_of(row), rows.entry_texts(connection, row)
    shared = zip(texts, entries, strict=False)
    if own.setup != header.setup or any(rows.decoded(text, Entry) != entry for text, entry in shared):
        return "different"
    if len(entries) <= len(texts):
        return "known"
    if in_play(header.id):
        return "in-play"
    rows.put_match(connection, msgspec.structs.replace(own, ended=header.ended), entries)
    return "updated"
