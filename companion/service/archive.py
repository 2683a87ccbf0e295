"""Past matches: history, records, replay, export and import. It runs on the threads of those who ask."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS, find_game
from companion.log.entries import Entry, Header, Player
from companion.log.ledger import Ledger
from companion.service import views
from companion.service.snapshot import Bulletin
from companion.store import exchange
from companion.store.database import StoreFault
from companion.store.household import MOST_PLAYERS
from companion.store.store import Store
from companion.wording import Words
from web.records import File, Record, Story, Summary
from web.views import Board

_LARGEST_OFFSET = 10**9


class Archive:
    def __init__(self, store: Store, bulletin: Bulletin) -> None:
        self._store = store
        self._bulletin = bulletin
        self._replayed: tuple[Header, Ledger[Any, Any]] | None = None

    def header(self, match_id: str) -> Header | None:
        match = self._bulletin.latest.match
        return match.header if match and match.header.id == match_id else self._store.matches.header(match_id)

    def history(self, offset: int, limit: int, language: str) -> list[Summary]:
        stored = self._store.matches.latest(max(0, limit), min(max(0, offset), _LARGEST_OFFSET))
        return [
            _summary(match.header, match.played_ms, match.scores, match.winners, language)
            for match in stored
            if match.header.setup.game in GAME_IDS
        ]

    def records(self, language: str) -> list[Record]:
        words, saved = Words(language), {player.id for player in self._store.players.all()}
        return [
            Record(player, game, words(find_game(game).title), played, won, best)
            for player, game, played, won, best in self._store.matches.tallies()
            if player in saved and game in GAME_IDS
        ]

    def story(self, match_id: str, language: str) -> Story:
        header, entries = self._log(match_id)
        scores, winners = (
            (entries[-1].scores, entries[-1].winners) if entries else ((0,) * len(header.players), ())
        )
        played_ms = max((entry.at_ms for entry in entries), default=0)
        lines = views.lines(entries, self._store.pictured(header.id), views.words_for(header, language))
        return Story(_summary(header, played_ms, scores, winners, language), tuple(lines)[::-1])

    def board_after(self, match_id: str, seq: int, language: str) -> Board:
        header, ledger = self._ledger(match_id)
        states = {0: ledger.rules.start()} | {
            standing.entry.seq: standing.state for standing in ledger.standing
        }
        state = states[max(number for number in states if number <= max(0, seq))]
        return views.board(ledger.rules.board(state), views.words_for(header, language))

    def export(self, match_id: str | None, kind: Literal["json", "csv"], language: str) -> File:
        logs: Iterator[exchange.Log] = self._every_log()
        name = "table-companion-matches"
        if match_id is not None:
            header, entries = self._log(match_id)
            logs, name = iter([(header, entries)]), f"{header.setup.game}-{header.id}"
        if kind == "csv":
            return File(f"{name}.csv", "text/csv", exchange.to_csv(logs, language))
        return File(f"{name}.json", "application/json", exchange.to_json(logs))

    def take_in(self, data: bytes) -> int:
        """Players are recognised by id, or else by name. The others are saved, so that they have records."""
        matches = exchange.Import(data)
        known, saved = set(self._store.matches.ids()), self._store.players.all()
        new = [header for header in matches.headers if header.id not in known]
        ids = {player.id: player.id for player in saved}
        by_name = {player.name.casefold(): player.id for player in saved}
        newcomers: list[Player] = []
        for player in (player for header in new for player in header.players):
            if player.id and player.name and player.id not in ids:
                ids[player.id] = by_name.get(player.name.casefold(), player.id)
                if ids[player.id] == player.id and len(saved) + len(newcomers) < MOST_PLAYERS:
                    newcomers.append(player)
        self._store.take_in(((_with_ids(header, ids), entries) for header, entries in matches), newcomers)
        return len({header.id for header in new})

    def _log(self, match_id: str) -> tuple[Header, Sequence[Entry]]:
        """The match on the table is taken from memory, where it is whole even while the disk is full."""
        match = self._bulletin.latest.match
        if match is not None and match.header.id == match_id:
            return match.header, match.entries
        return self._store.matches.load(match_id)

    def _every_log(self) -> Iterator[exchange.Log]:
        """One unreadable match does not keep the others from being saved."""
        for match_id in self._store.matches.ids():
            try:
                yield self._log(match_id)
            except StoreFault:
                raise
            except CompanionError:
                continue

    def _ledger(self, match_id: str) -> tuple[Header, Ledger[Any, Any]]:
        """A replay asks for one step after another, so the last match's states are kept."""
        header, entries = self._log(match_id)
        replayed = self._replayed
        if replayed is None or replayed[0] != header or len(replayed[1].entries) != len(entries):
            rules = find_game(header.setup.game).rules(header.setup)
            replayed = self._replayed = header, Ledger(rules, entries)
        return replayed


def _summary(
    header: Header, played_ms: int, scores: tuple[int, ...], winners: tuple[int, ...], language: str
) -> Summary:
    words, game = views.words_for(header, language), find_game(header.setup.game)
    players = views.players(header, words)
    return Summary(header.id, game.id, words(game.title), header.started, played_ms, players, scores, winners)


def _with_ids(header: Header, ids: dict[str, str]) -> Header:
    players = (msgspec.structs.replace(player, id=ids.get(player.id, "")) for player in header.players)
    return msgspec.structs.replace(header, players=tuple(players))
