"""The service as the pages see it: `web.service.Service`. It runs on the web server's threads."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib.resources import files
from typing import Literal

import msgspec
from babel.messages.pofile import read_po

from companion.doctor import examine
from companion.errors import CompanionError
from companion.games.game import IllegalMove
from companion.games.shelf import GAME_IDS
from companion.service import views
from companion.service.aiming import aim_of
from companion.service.archive import Archive
from companion.service.host import Host
from companion.service.inbox import Inbox, Unavailable
from companion.service.loop import Loop
from companion.service.offers import Offers, face_picture
from companion.service.orders import Orders
from companion.service.printing import print_order
from companion.service.sitting import Stale
from companion.service.snapshot import Bulletin
from companion.store.database import StoreFault
from companion.wording import Words, say
from hardware.status import Status
from web.commands import Buzz, Command
from web.records import Aim, Check, File, GameInfo, Health, Keys, KitOrder, Record, Story, Summary
from web.service import Reason, Refused
from web.views import Board, Form, Player, Shown, View

AIM_WIDTH_PX = 800
# A phone that aims asks twice a second.
AIMING_LINGERS_S = 3.0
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


class Front:
    def __init__(self, host: Host, inbox: Inbox, bulletin: Bulletin, loop: Loop) -> None:
        self._host = host
        self._inbox = inbox
        self._bulletin = bulletin
        self._loop = loop
        self._offers = Offers(host.store.folder)
        self._orders = Orders(host, self._offers)
        self._archive = Archive(host.store, bulletin)

    def wait(self, revision: int, timeout_s: float) -> int:
        return self._bulletin.wait(revision, timeout_s)

    def view(self, language: str) -> View:
        return views.view(self._bulletin.latest, language)

    def do(self, command: Command, language: str) -> None:
        with self._refusing(language):
            if isinstance(command, Buzz):
                self._inbox.call(partial(self._orders.buzz, command.seat, self._host.devices.clock()))
            else:
                self._inbox.call(partial(self._orders.carry_out, command))

    def sentences(self, language: str) -> Mapping[str, Sequence[str]]:
        return _page_sentences(Words(language).language)

    def keys(self) -> Keys:
        return self._bulletin.latest.keys

    def health(self) -> Health:
        devices, state = self._host.devices, self._host.keeper.state
        store = Status(f"store-{state}")
        ok = not self._loop.stuck and state in ("ok", "nearly-full")
        return Health(
            ok, _reported(devices.camera.status), _reported(devices.buzzers.status), _reported(store)
        )

    def games(self, language: str) -> Sequence[GameInfo]:
        return self._offers.games(language)

    def players(self) -> Sequence[Player]:
        with self._refusing(self._host.settings.language):
            return [Player(**msgspec.structs.asdict(player)) for player in self._host.store.players.all()]

    def face_svg(self, owner: str, face: str) -> str | None:
        with self._refusing(self._host.settings.language):
            if owner in GAME_IDS:
                return face_picture(self._offers.shown_setup(owner), face)
            header = self._archive.header(owner)
            return face_picture(header.setup, face) if header else None

    def forms(self, instead_of: int | None, language: str) -> Sequence[Form]:
        def ask() -> Sequence[Form]:
            if self._host.sitting is None:
                raise Stale
            with self._host.sitting.by_hand() as match:
                return views.forms(match.forms(instead_of), self._words(language))

        with self._refusing(language):
            return self._inbox.call(ask)

    def history(self, offset: int, limit: int, language: str) -> Sequence[Summary]:
        with self._refusing(language):
            return self._archive.history(offset, limit, language)

    def records(self, language: str) -> Sequence[Record]:
        with self._refusing(language):
            return self._archive.records(language)

    def story(self, match: str, language: str) -> Story:
        with self._refusing(language):
            return self._archive.story(match, language)

    def board_after(self, match: str, seq: int, language: str) -> Board:
        with self._refusing(language):
            return self._archive.board_after(match, seq, language)

    def boom_picture(self, match: str, picture: int) -> bytes | None:
        return self._host.store.picture(match, picture)

    def export(self, match: str | None, kind: Literal["json", "csv"], language: str) -> File:
        with self._refusing(language):
            return self._archive.export(match, kind, language)

    def import_matches(self, data: bytes, language: str) -> int:
        with self._refusing(language):
            new = self._archive.take_in(data)
        self._inbox.post(self._host.keeper.back_up_soon)
        return new

    def kit(self, order: KitOrder, language: str) -> File:
        with self._refusing(language):
            return print_order(order, self._offers.set_up(order.game, order.players, order.options), language)

    def pieces(self, game: str, language: str) -> Sequence[Shown]:
        with self._refusing(language):
            return views.shown(self._offers.pieces(game), Words(language))

    def aim(self, language: str) -> Aim:
        host = self._host
        with self._refusing(language):
            host.require_open_hands()
            host.require_camera()
            host.aiming_until_s = time.monotonic() + AIMING_LINGERS_S
            sighting = host.lookout.latest
            picture = host.devices.camera.picture(sighting.at_ns, AIM_WIDTH_PX) if sighting else None
            # A match may have begun while the picture was fetched.
            host.require_open_hands()
        if sighting is None or picture is None:
            return Aim(b"")
        match = self._bulletin.latest.match
        setup = match.header.setup if match and not match.winners else None
        return aim_of(picture.jpeg, sighting.reading, setup, self._words(language))

    def doctor(self, language: str) -> Sequence[Check]:
        host, words = self._host, Words(language)
        devices, sighting = host.devices, host.lookout.latest
        checks = examine(
            camera=devices.camera.status,
            buzzers=devices.buzzers.status,
            speaker=devices.speaker.status,
            reading=sighting.reading if sighting and devices.camera.status.ok else None,
            fps=0 if host.camera_rests else devices.camera.fps,
            data_dir=host.store.folder,
        )
        return [
            Check(words(check.title), _CHECK_STATES[check.level], words(check.text), check.id)
            for check in checks
        ]

    def recording(self, language: str) -> File:
        with self._refusing(language):
            self._host.require_open_hands()
            name = self._host.recorder.name
            data = self._host.store.recordings.read(name) if name else None
            if data is None:
                raise CompanionError(say("service.no-recording"))
        return File("table-companion-report.zip", "application/zip", data)

    def _words(self, language: str) -> Words:
        match = self._bulletin.latest.match
        return views.words_for(match.header if match else None, language)

    @contextmanager
    def _refusing(self, language: str) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            reason = _REASONS.get(error.phrase.key, "invalid")
            if isinstance(error, Unavailable | StoreFault):
                reason = "unavailable"
            text = self._words(language)(error.phrase)
            raise Refused(text, reason, may_stand=isinstance(error, IllegalMove)) from error


def _reported(status: Status) -> dict[str, object]:
    return {"ok": status.ok, "code": status.code, "values": status.values}


@cache
def _page_sentences(language: str) -> dict[str, tuple[str, ...]]:
    with (files("companion.wording") / language / "page.po").open("rb") as source:
        messages = [message for message in read_po(source, locale=language) if message.id]
    sentences = {}
    for message in messages:
        key = message.id if isinstance(message.id, str) else message.id[0]
        texts = message.string or ()
        sentences[key.removeprefix("page.")] = (texts,) if isinstance(texts, str) else tuple(texts)
    return sentences
