"""The service as the pages see it: `web.service.Service`. It runs on the web server's threads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, Literal

import msgspec

from companion.doctor import examine
from companion.errors import CompanionError
from companion.games.game import IllegalMove, Setup
from companion.games.shelf import GAME_IDS, find_game
from companion.log.corrections import LaterMovesMisfit
from companion.service.api import rule_views, views
from companion.service.api.aiming import aim_of
from companion.service.api.archive import Archive
from companion.service.api.cameras import Cameras
from companion.service.api.coaching import Coaching
from companion.service.api.printing import effort_of_order, following, print_order
from companion.service.api.starter_kits import starter_kits
from companion.service.clips.showing import clip_view
from companion.service.play.command_handler import CommandHandler
from companion.service.play.current_match import Stale
from companion.service.play.game_menu import GameMenu, face_picture
from companion.service.play.inbox import Inbox, Unavailable
from companion.service.play.loop import Loop
from companion.service.play.snapshot import SnapshotFeed
from companion.service.play.table_state import TableState
from companion.store.database import StoreFault
from companion.wording import Words, say
from companion.wording.words import language_names, templates
from hardware.status import Status
from web.access import AskOutcome
from web.clips import Clip
from web.commands import Buzz, Command, DeleteMatch, DeletePlayer, Options
from web.records import (
    Aim,
    Check,
    File,
    GameInfo,
    Health,
    Hint,
    Keys,
    KitEffort,
    KitOrder,
    MatchLog,
    Record,
    Review,
    SeenKit,
    StarterKit,
    Summary,
)
from web.service import Misfits, Reason, Refused
from web.transfers import Download, Imported, ImportStatus
from web.views import Board, Chapter, Form, Player, Shown, Value, View

AIM_WIDTH_PX = 800
_REASONS: dict[str, Reason] = {
    "common.moved-on": "stale",
    "service.no-such-match": "missing",
    "service.no-recording": "missing",
}
_CHECK_STATES: dict[str, Literal["ok", "warning", "failed"]] = {
    "ok": "ok",
    "warn": "warning",
    "fail": "failed",
}


class WebService:
    def __init__(self, table: TableState, inbox: Inbox, snapshots: SnapshotFeed, loop: Loop) -> None:
        self._table = table
        self._inbox = inbox
        self._snapshots = snapshots
        self._loop = loop
        self._menu = GameMenu(table.store.folder)
        self._commands = CommandHandler(table, self._menu)
        self.camera = Cameras(table, inbox, self._refusing)
        self._archive = Archive(table.store, snapshots, table.store_writer.waiting)
        self._coaching = Coaching(self._archive.ledger, table.thinker)

    def wait(self, revision: int, timeout_s: float) -> int:
        return self._snapshots.wait(revision, timeout_s)

    def view(self, language: str, *, named: bool = True) -> View:
        return views.view(self._snapshots.latest, language, named=named)

    def ask_to_join(self, address: str, language: str) -> str:
        with self._refusing(language):
            return self._inbox.call(partial(self._table.doorbell.ask, address, self._table.devices.clock()))

    def ask_outcome(self, ticket: str, language: str) -> AskOutcome:
        with self._refusing(language):
            return self._inbox.call(partial(self._table.doorbell.outcome, ticket))

    def do(self, command: Command, language: str) -> None:
        with self._refusing(language):
            if isinstance(command, Buzz):
                self._inbox.call(partial(self._commands.buzz, command.seat, self._table.devices.clock()))
            else:
                self._inbox.call(partial(self._commands.carry_out, command))
        if isinstance(command, DeleteMatch | DeletePlayer):
            self._table.store_writer.await_backup()

    def languages(self) -> Mapping[str, str]:
        return language_names()

    def sentences(self, language: str) -> Mapping[str, Sequence[str]]:
        return templates(Words(language).language, "page")

    def keys(self) -> Keys:
        return self._snapshots.latest.keys

    def health(self) -> Health:
        devices, state = self._table.devices, self._table.store_writer.state
        store = Status(f"store-{state}")
        ok = not self._loop.stuck and state in ("ok", "nearly-full")
        return Health(
            ok, _reported(devices.camera.status), _reported(devices.buzzers.status), _reported(store)
        )

    def games(self, language: str) -> Sequence[GameInfo]:
        return self._menu.games(language)

    def rulebook(
        self, game: str, players: int | None, options: Mapping[str, Value], language: str, first_seat: int = 1
    ) -> Sequence[Chapter]:
        with self._refusing(language):
            return rule_views.chapters(self._menu.set_up(game, players, options, first_seat), Words(language))

    def players(self) -> Sequence[Player]:
        with self._refusing(self._table.settings.language):
            return [Player(**msgspec.structs.asdict(player)) for player in self._table.store.players.all()]

    def face_svg(self, owner: str, face: str) -> str | None:
        with self._refusing(self._table.settings.language):
            if owner in GAME_IDS:
                return face_picture(self._menu.shown_setup(owner), face)
            header = self._archive.header(owner)
            return face_picture(header.setup, face) if header else None

    def forms(self, instead_of: int | None, language: str) -> Sequence[Form]:
        def ask() -> Sequence[Form]:
            if self._table.current is None:
                raise Stale
            with self._table.current.by_hand() as match:
                return views.forms(match.forms(instead_of), self._words(language))

        with self._refusing(language):
            return self._inbox.call(ask)

    def history(self, offset: int, limit: int, language: str) -> Sequence[Summary]:
        with self._refusing(language):
            return self._archive.history(offset, limit, language)

    def records(self, language: str) -> Sequence[Record]:
        with self._refusing(language):
            return self._archive.records(language)

    def match_log(self, match: str, language: str) -> MatchLog:
        with self._refusing(language):
            return self._archive.match_log(match, language)

    def hint_form(self, match: str, seat: int, language: str) -> Form:
        with self._refusing(language):
            return self._coaching.hint_form(match, seat, language)

    def hint(self, match: str, seat: int, cards: Sequence[str], language: str) -> Hint:
        with self._refusing(language):
            return self._coaching.hint(match, seat, cards, language)

    def review(self, match: str, language: str) -> Sequence[Review]:
        with self._refusing(language):
            return self._coaching.review(match, language)

    def board_after(self, match: str, seq: int, language: str) -> Board:
        with self._refusing(language):
            return self._archive.board_after(match, seq, language)

    def boom_picture(self, match: str, picture: int) -> bytes | None:
        return self._table.store.picture(match, picture)

    def clip(self, match: str, seq: int) -> Clip | None:
        current = self._table.current
        clip = current.clips.by_entry.get(seq) if current and current.header.id == match else None
        return clip_view(clip) if clip else None

    def download(self, match: str | None, kind: Literal["json", "csv"], language: str) -> Download:
        with self._refusing(language):
            return self._archive.download(match, kind, language)

    def import_file(self, file: IO[bytes], language: str) -> Imported:
        try:
            with self._refusing(language):
                result = self._archive.importer.run(file)
        finally:
            self._inbox.post(self._table.store_writer.back_up_soon)
            self._inbox.post(self._table.note_stored)
        added, updated = result.matches["added"], result.matches["updated"]
        summary = tuple(map(Words(language), result.sentences()))
        return Imported(added, updated, result.matches.total() - added - updated, summary)

    def import_status(self, language: str) -> ImportStatus:
        return self._archive.importer.status(Words(language))

    def kit(self, order: KitOrder, language: str) -> File:
        with self._refusing(language):
            setup = self._menu.set_up(order.game, order.players, order.options)
            return print_order(following(order, self.seen_kit(setup.game, language)), setup, language)

    def kit_effort(self, order: KitOrder, language: str) -> KitEffort:
        with self._refusing(language):
            setup = self._menu.set_up(order.game, order.players, order.options)
            return effort_of_order(order, setup, language)

    def seen_kit(self, game: str, language: str) -> SeenKit:
        with self._refusing(language):
            return self._table.camera_monitor.seen_kits[find_game(game).id]

    def starter_kits(self) -> Sequence[StarterKit]:
        return starter_kits()

    def pieces(self, game: str, language: str) -> Sequence[Shown]:
        with self._refusing(language):
            return views.shown(self._menu.pieces(game), Words(language))

    def aim(
        self,
        language: str,
        game: str | None = None,
        players: int | None = None,
        options: Options | None = None,
    ) -> Aim:
        table = self._table
        with self._refusing(language):
            table.require_open_hands()
            table.require_camera()
            setup = self._setup_in_play() or (
                self._menu.set_up(game, players, options or {}) if game else None
            )
            self.camera.aiming_for(setup)
            sighting = table.camera_monitor.latest
            picture = table.devices.camera.picture(sighting.at_ns, AIM_WIDTH_PX) if sighting else None
            # A match may have begun while the picture was fetched.
            table.require_open_hands()
        if sighting is None or picture is None:
            return Aim(b"")
        return aim_of(picture.jpeg, sighting.reading, setup, self._words(language))

    def doctor(self, language: str) -> Sequence[Check]:
        table, words = self._table, Words(language)
        devices, sighting = table.devices, table.camera_monitor.latest
        checks = examine(
            camera=devices.camera.status,
            buzzers=devices.buzzers.status,
            speaker=devices.speaker.status,
            reading=sighting.reading if sighting and devices.camera.status.ok else None,
            fps=0 if table.camera_rests else devices.camera.fps,
            data_dir=table.store.folder,
            host=table.settings.server.host,
            setup=self._setup_in_play(),
        )
        return [
            Check(words(check.title), _CHECK_STATES[check.level], words(check.text), check.id)
            for check in checks
        ]

    def recording(self, language: str) -> File:
        with self._refusing(language):
            self._table.require_open_hands()
            name = self._table.recorder.name
            data = self._table.store.recordings.read(name) if name else None
            if data is None:
                raise CompanionError(say("service.no-recording"))
        return File("table-companion-report.zip", "application/zip", data)

    def _setup_in_play(self) -> Setup | None:
        match = self._snapshots.latest.match
        return match.header.setup if match and not match.winners else None

    def _words(self, language: str) -> Words:
        match = self._snapshots.latest.match
        return views.words_for(match.header if match else None, language)

    @contextmanager
    def _refusing(self, language: str) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            reason = _REASONS.get(error.phrase.key, "invalid")
            if isinstance(error, Unavailable | StoreFault):
                reason = "unavailable"
            words = self._words(language)
            text = words(error.phrase)
            if isinstance(error, LaterMovesMisfit):
                misfits = {entry.seq: words(entry.text) for entry in error.misfits if entry.text}
                raise Misfits(text, misfits, all_may_stand=error.may_stand) from error
            raise Refused(text, reason, may_stand=isinstance(error, IllegalMove)) from error


def _reported(status: Status) -> dict[str, object]:
    return {"ok": status.ok, "code": status.code, "values": status.values}
