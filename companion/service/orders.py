"""Carries out phones' commands, on the match thread. A refusal is a CompanionError and changes nothing."""

import secrets
from datetime import datetime
from functools import singledispatchmethod

from companion.device_words import explained
from companion.errors import CompanionError
from companion.log.entries import Header, Player
from companion.referee.referee import Press
from companion.service.host import SPOKEN_LANGUAGE, VOLUME, Host
from companion.service.inbox import Unavailable
from companion.service.lookout import DeckCheck
from companion.service.offers import Offers
from companion.service.sitting import Sitting, Stale
from companion.store.matches import without_player
from companion.wording import Words, say
from web import commands


class Orders:
    def __init__(self, host: Host, offers: Offers) -> None:
        self._host = host
        self._offers = offers

    def buzz(self, seat: int, at_ns: int) -> None:
        self._host.press(Press(seat, at_ns, self._host.settings.buzzers.loose_tie_ns, exact=False))

    @singledispatchmethod
    def carry_out(self, command: object) -> None:
        raise NotImplementedError(type(command).__name__)

    @carry_out.register
    def _start(self, command: commands.Start) -> None:
        sitting = self._host.sitting
        if command.replaces != (sitting.header.id if sitting else None):
            raise Stale
        setup = self._offers.set_up(command.game, len(command.players), command.options, command.first_seat)
        chosen = [player_id for player_id in command.players if player_id]
        saved = {player.id: player for player in self._host.store.players.all()} if chosen else {}
        if not saved.keys() >= set(chosen):
            raise CompanionError(say("service.no-such-player"))
        if len(set(chosen)) < len(chosen):
            raise CompanionError(say("service.player-twice"))
        players = tuple(saved.get(player_id, Player()) for player_id in command.players)
        self._host.put_on_table(Header(secrets.token_hex(6), setup, players, wall_clock()))

    @carry_out.register
    def _put_away(self, command: commands.PutAway) -> None:
        self._on_table(command.match)
        self._host.clear_table()

    @carry_out.register
    def _resume(self, command: commands.Resume) -> None:
        host = self._host
        if host.sitting is not None and host.sitting.header.id == command.match:
            host.sitting.resumed = False
        else:
            host.put_on_table(
                *(host.keeper.unstored(command.match) or host.store.matches.load(command.match))
            )

    @carry_out.register
    def _answer(self, command: commands.Answer) -> None:
        if self._host.sitting is None:
            raise Stale
        self._host.sitting.answer(command.prompt, command.action, command.picks)

    @carry_out.register
    def _enter(self, command: commands.Enter) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.enter(
                command.form, command.picks, instead_of=command.instead_of, let_stand=command.let_stand
            )

    @carry_out.register
    def _strike_out(self, command: commands.StrikeOut) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.strike_out(command.seq)

    @carry_out.register
    def _undo(self, command: commands.Undo) -> None:
        with self._on_table(command.match, command.head).by_hand() as match:
            match.undo()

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
        self._host.store.players.save(
            Player(name, command.animal, command.colour, command.head_start_ms, command.id)
        )
        self._host.keeper.back_up_soon()

    @carry_out.register
    def _delete_player(self, command: commands.DeletePlayer) -> None:
        host = self._host
        host.store.players.delete(command.id)
        if host.sitting is not None:
            host.sitting.header = without_player(host.sitting.header, command.id)
            host.keeper.keep(host.sitting.header, host.sitting.entries)
        host.keeper.back_up_within(0)

    @carry_out.register
    def _delete_match(self, command: commands.DeleteMatch) -> None:
        host = self._host
        host.store.delete_match(command.match)
        if host.sitting is not None and host.sitting.header.id == command.match:
            host.clear_table()
        host.keeper.forget(command.match)
        host.recorder.forget(command.match)
        # What was deleted must not live on in the backup.
        host.keeper.back_up_within(0)

    @carry_out.register
    def _pair(self, command: commands.Pair) -> None:
        if command.seats > self._host.buzzer_count:
            raise Unavailable(say("service.too-few-buzzers", count=self._host.buzzer_count))
        self._host.seating.begin_pairing(command.seats, self._host.devices.clock())

    @carry_out.register
    def _check_deck(self, command: commands.CheckDeck) -> None:
        check = None
        if command.game is not None:
            setup = self._offers.set_up(command.game, None, command.options)
            self._host.require_camera()
            self._host.require_open_hands()
            check = DeckCheck(setup, self._host.devices.clock())
        self._host.lookout.deck_check = check

    @carry_out.register
    def _set_sound(self, command: commands.SetSound) -> None:
        host, speaker = self._host, self._host.devices.speaker
        speaker.volume, host.announcer.language = command.volume, command.language
        host.keeper.remember(VOLUME, command.volume)
        host.keeper.remember(SPOKEN_LANGUAGE, command.language)
        if command.volume and not host.playing:
            speaker.cancel()
            speaker.say(Words(command.language)(say("service.sound-check")), command.language)

    @carry_out.register
    def _start_recording(self, _command: commands.StartRecording) -> None:
        self._host.require_camera()
        self._host.recorder.start(self._host.sitting)

    @carry_out.register
    def _renew_code(self, _command: commands.RenewCode) -> None:
        self._host.keys = self._host.key_file.renew()

    @carry_out.register
    def _shut_down(self, _command: commands.ShutDown) -> None:
        power_off = self._host.devices.power_off
        if power_off is None:
            raise Unavailable(say("device.power-not-appliance"))
        with explained():
            power_off()

    def _on_table(self, match_id: str, head: int | None = None) -> Sitting:
        sitting = self._host.sitting
        if sitting is None or sitting.header.id != match_id or head not in (None, sitting.head):
            raise Stale
        return sitting


def wall_clock() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
