"""Carries out phones' commands, on the match thread. A refusal is a CompanionError and changes nothing."""

import secrets
from functools import singledispatchmethod

from msgspec.structs import asdict, replace

from companion.errors import CompanionError
from companion.errors.devices import explained
from companion.log.entries import Header, Player
from companion.referee.referee import Press
from companion.service.devices.deck_check import DeckCheck
from companion.service.play.current_match import CurrentMatch, Stale, wall_clock
from companion.service.play.game_menu import GameMenu
from companion.service.play.inbox import Unavailable
from companion.service.play.players import told_apart, with_changes
from companion.service.play.seating import seat_everybody
from companion.service.play.table_state import SPOKEN_LANGUAGE, VOLUME, TableState
from companion.store.rows import without_player
from companion.wording import LANGUAGES, Words, say
from web import commands


class CommandHandler:
    def __init__(self, table: TableState, menu: GameMenu) -> None:
        self._table = table
        self._menu = menu

    def buzz(self, seat: int, at_ns: int) -> None:
        self._table.press(Press(seat, at_ns, self._table.settings.buzzers.loose_tie_ns, exact=False))

    @singledispatchmethod
    def carry_out(self, command: object) -> None:
        raise NotImplementedError(type(command).__name__)

    @carry_out.register
    def _start(self, command: commands.Start) -> None:
        current = self._table.current
        if command.replaces != (current.header.id if current else None):
            raise Stale
        setup = self._menu.set_up(command.game, len(command.players), command.options, command.first_seat)
        setup, players = seat_everybody(setup, command.players, self._table.store)
        self._table.put_on_table(Header(secrets.token_hex(6), setup, players, wall_clock()))
        if command.guided:
            self._table.guide_match(guided=True)

    @carry_out.register
    def _skip_lesson(self, command: commands.SkipLesson) -> None:
        guide = self._on_table(command.match).guide
        if command.number is None:
            self._table.guide_match(guided=False)
        elif guide is not None:
            guide.skip(command.number)

    @carry_out.register
    def _recall_lesson(self, command: commands.RecallLesson) -> None:
        if guide := self._on_table(command.match).guide:
            guide.go_back(command.number, self._table.devices.clock())

    @carry_out.register
    def _hint(self, command: commands.Hint) -> None:
        with self._on_table(command.match).by_hand() as match:
            match.ask_for_hint(command.seat)

    @carry_out.register
    def _put_away(self, command: commands.PutAway) -> None:
        self._on_table(command.match)
        self._table.clear_table()

    @carry_out.register
    def _resume(self, command: commands.Resume) -> None:
        table = self._table
        if table.current is not None and table.current.header.id == command.match:
            table.current.resumed = False
        else:
            table.put_on_table(*table.store_writer.load(command.match))
            self._refresh_players()

    @carry_out.register
    def _answer(self, command: commands.Answer) -> None:
        if self._table.current is None:
            raise Stale
        self._table.current.answer(command.prompt, command.action, command.picks)

    @carry_out.register
    def _enter(self, command: commands.Enter) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.enter(
                command.form,
                command.picks,
                instead_of=command.instead_of,
                let_stand=command.let_stand,
                later=command.later,
            )

    @carry_out.register
    def _strike_out(self, command: commands.StrikeOut) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.strike_out(command.seq, command.later)

    @carry_out.register
    def _undo(self, command: commands.Undo) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.undo()

    @carry_out.register
    def _end_early(self, command: commands.EndEarly) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.end_early()

    @carry_out.register
    def _adjust(self, command: commands.Adjust) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            if command.points:
                match.adjust(command.seat, command.points)

    @carry_out.register
    def _save_player(self, command: commands.SavePlayer) -> None:
        name = " ".join(command.name.replace("\0", " ").split())
        if not name:
            raise CompanionError(say("service.name-empty"))
        player = Player(name, command.animal, command.colour, command.head_start_ms, command.id)
        saved = self._table.store.players.all()
        if command.was is not None:
            player = with_changes(player, asdict(command.was), saved)
        self._table.store.players.save(told_apart(player, saved))
        self._refresh_players()
        self._table.note_stored()
        self._table.store_writer.back_up_soon()

    def _refresh_players(self) -> None:
        """An unfinished match is played with the names and head starts as they are saved now."""
        table, current = self._table, self._table.current
        if current is None or current.finished:
            return
        saved = {player.id: player for player in table.store.players.all()}
        players = tuple(saved.get(player.id, player) for player in current.header.players)
        if players != current.header.players:
            current.header = replace(current.header, players=players)
            current.match.change_header(current.header)
            table.store_writer.keep(current.header, current.entries)

    @carry_out.register
    def _delete_player(self, command: commands.DeletePlayer) -> None:
        table = self._table
        table.store_writer.delete_player(command.id)
        table.note_stored()
        if table.current is not None:
            table.current.header = without_player(table.current.header, command.id)
        table.store_writer.erase_deleted()

    @carry_out.register
    def _delete_match(self, command: commands.DeleteMatch) -> None:
        table = self._table
        table.store.delete_match(command.match)
        table.note_stored()
        if table.current is not None and table.current.header.id == command.match:
            table.clear_table()
        table.waiting_presses.forget(command.match)
        table.store_writer.forget(command.match)
        table.recorder.forget(command.match)
        table.store_writer.erase_deleted()

    @carry_out.register
    def _pair(self, command: commands.Pair) -> None:
        if command.seats > self._table.buzzer_count:
            raise Unavailable(say("service.too-few-buzzers", count=self._table.buzzer_count))
        self._table.buzzer_seats.begin_pairing(command.seats, self._table.devices.clock())

    @carry_out.register
    def _check_deck(self, command: commands.CheckDeck) -> None:
        check = None
        if command.game is not None:
            setup = self._menu.set_up(command.game, None, command.options)
            self._table.require_camera()
            self._table.require_open_hands()
            check = DeckCheck(
                setup.with_stickers() if command.stickers else setup, self._table.devices.clock()
            )
        self._table.camera_monitor.deck_check = check

    @carry_out.register
    def _set_sound(self, command: commands.SetSound) -> None:
        if command.language not in LANGUAGES:
            raise CompanionError(say("service.unknown-language", name=command.language, known=LANGUAGES))
        table, speaker = self._table, self._table.devices.speaker
        speaker.volume, table.announcer.language = command.volume, command.language
        table.store_writer.remember(VOLUME, command.volume)
        table.store_writer.remember(SPOKEN_LANGUAGE, command.language)
        if command.volume and not table.playing:
            speaker.cancel()
            speaker.say(Words(command.language)(say("service.sound-check")), command.language)

    @carry_out.register
    def _start_recording(self, _command: commands.StartRecording) -> None:
        self._table.require_camera()
        self._table.recorder.start(self._table.current)

    @carry_out.register
    def _renew_code(self, _command: commands.RenewCode) -> None:
        self._table.keys = self._table.key_file.renew()
        self._table.doorbell.shut_out()

    @carry_out.register
    def _shut_down(self, command: commands.ShutDown) -> None:
        power_off = self._table.devices.power_off
        if power_off is None:
            raise Unavailable(say("device.power-not-appliance"))
        if not self._table.store_writer.saved and not command.anyway:
            raise Unavailable(say("service.off-unsaved"))
        with explained():
            power_off()

    def _on_table(self, match_id: str, head: int | None = None) -> CurrentMatch:
        current = self._table.current
        if current is None or current.header.id != match_id or head not in (None, current.head):
            raise Stale
        return current
