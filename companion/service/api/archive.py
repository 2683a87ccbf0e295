"""Past matches: history, records, replay, export and import. It runs on the threads of those who ask."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from companion.games.shelf import GAME_IDS, find_game
from companion.log.entries import Entry, Header
from companion.log.ledger import Ledger
from companion.service.api import views
from companion.service.api.best_times import best_times
from companion.service.api.importer import Importer
from companion.service.play.snapshot import SnapshotFeed
from companion.store import exchange
from companion.store.matches import NoSuchMatch
from companion.store.store import Store
from companion.wording import Words
from web.records import MatchLog, Record, Summary
from web.transfers import Download
from web.views import Board

_LARGEST_OFFSET = 10**9


class Archive:
    def __init__(
        self, store: Store, snapshots: SnapshotFeed, waiting: Callable[[], Mapping[str, exchange.Log]] = dict
    ) -> None:
        """`waiting` gives the logs that could not be stored yet, the oldest first."""
        self._store = store
        self._snapshots = snapshots
        self._waiting = waiting
        self.importer = Importer(store, lambda match_id: match_id in self._in_memory())
        self._replayed: tuple[Header, Ledger[Any, Any]] | None = None

    def header(self, match_id: str) -> Header | None:
        log = self._in_memory().get(match_id)
        return log[0] if log else self._store.matches.header(match_id)

    def history(self, offset: int, limit: int, language: str) -> list[Summary]:
        offset, limit, waiting = min(max(0, offset), _LARGEST_OFFSET), max(0, limit), self._waiting()
        unstored = [
            log for log in reversed(list(waiting.values())) if not self._store.matches.header(log[0].id)
        ]
        page = [_summary_of_log(*log, language) for log in unstored[offset : offset + limit]]
        for match in self._store.matches.latest(limit - len(page), max(0, offset - len(unstored))):
            if match.header.id in waiting:
                page.append(_summary_of_log(*waiting[match.header.id], language))
            elif match.header.setup.game in GAME_IDS:
                page.append(_summary(match.header, match.played_ms, match.scores, match.winners, language))
        return page

    def records(self, language: str) -> list[Record]:
        words, saved = Words(language), {player.id for player in self._store.players.all()}
        records = []
        for player, game, played, won, best, with_computer in self._store.matches.tallies():
            if player in saved and game in GAME_IDS:
                times = () if with_computer else best_times(self._store, player, game, words)
                title, best_s = words(find_game(game).title), times[0].seconds if times else None
                records.append(Record(player, game, title, played, won, best, best_s, times, with_computer))
        return records

    def match_log(self, match_id: str, language: str) -> MatchLog:
        header, entries = self._log(match_id)
        words, fouls = views.words_for(header, language), not header.setup.just_keeps_score
        lines = views.lines(entries, self._store.pictured(header.id), words, fouls=fouls)
        return MatchLog(_summary_of_log(header, entries, language), tuple(lines)[::-1])

    def board_after(self, match_id: str, seq: int, language: str) -> Board:
        header, ledger = self.ledger(match_id)
        states = {0: ledger.rules.start()} | {
            standing.entry.seq: standing.state for standing in ledger.standing
        }
        state = states[max(number for number in states if number <= max(0, seq))]
        return views.board(ledger.rules.board(state), views.words_for(header, language))

    def download(self, match_id: str | None, kind: Literal["json", "csv"], language: str) -> Download:
        """One match or all, read as they are sent. One that cannot be read breaks the download off."""
        players = self._store.players.all()
        if match_id is None:
            ids = dict.fromkeys([*self._store.matches.ids(), *self._in_memory()])
            logs, name = self._logs(ids), "table-companion-matches"
        else:
            header, entries = self._log(match_id)
            logs, name = iter([(header, entries)]), f"{header.setup.game}-{header.id}"
            players = [player for player in players if player.id in {seated.id for seated in header.players}]
        if kind == "csv":
            return Download(f"{name}.csv", "text/csv", exchange.csv_chunks(logs, language))
        return Download(f"{name}.json", "application/json", exchange.json_chunks(logs, players))

    def _in_memory(self) -> dict[str, exchange.Log]:
        """The match on the table and those that wait to be stored: whole even while the disk is full."""
        logs, match = dict(self._waiting()), self._snapshots.latest.match
        return logs | {match.header.id: (match.header, match.entries)} if match else logs

    def _log(self, match_id: str) -> exchange.Log:
        return self._in_memory().get(match_id) or self._store.matches.load(match_id)

    def _logs(self, ids: Iterable[str]) -> Iterator[exchange.Log]:
        for match_id in ids:
            # Somebody may delete a match meanwhile.
            with suppress(NoSuchMatch):
                yield self._log(match_id)

    def ledger(self, match_id: str) -> tuple[Header, Ledger[Any, Any]]:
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
    players, rules = views.players(header, words), game.rules(header.setup)
    return Summary(
        header.id,
        game.id,
        words(game.title),
        header.started,
        played_ms,
        players,
        scores,
        winners,
        header.setup.first_seat,
        header.ended,
        rules.board(rules.start()).teams,
    )


def _summary_of_log(header: Header, entries: Sequence[Entry], language: str) -> Summary:
    scores, winners = (
        (entries[-1].scores, entries[-1].winners) if entries else ((0,) * len(header.players), ())
    )
    return _summary(header, max((entry.at_ms for entry in entries), default=0), scores, winners, language)
