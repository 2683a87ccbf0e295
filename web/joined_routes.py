"""What only a joined phone may do."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import segno
from flask import Blueprint, Response, request

from web.access import join_url, watch_code, watch_url
from web.commands import Command, Options, RenewCode
from web.exchange import (
    Denied,
    body_file,
    cookie,
    download,
    json,
    language,
    number,
    parsed,
    site,
    streamed,
    with_pass,
)
from web.limits import HISTORY_PAGE, IMPORT_BYTES
from web.records import KitOrder, ShownCards

routes = Blueprint("joined", __name__)
_CUTTING = threading.Lock()


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """For work that takes a Pi seconds, while it may have a game to referee."""
    if not site().heavy_work.acquire(blocking=False):
        raise Denied(503, "busy")
    try:
        yield
    finally:
        site().heavy_work.release()


@routes.post("/api/commands")
def command() -> Response:
    if not site().commands.take(cookie()):
        raise Denied(429, "too-fast")
    order = parsed(Command)
    site().service.do(order, language())
    response = json({"done": True})
    return with_pass(response) if isinstance(order, RenewCode) else response


@routes.get("/api/invitation")
def invitation() -> Response:
    own_address = site().address
    table = own_address() if own_address else request.host_url.rstrip("/")
    keys = site().service.keys()
    watch = _link(watch_code(keys), watch_url(table, keys))
    return json({"address": table, **_link(keys.code, join_url(table, keys.code)), "watch": watch})


def _link(code: str, url: str) -> dict[str, str]:
    qr = segno.make(url, error="m", micro=False).svg_data_uri(border=4, light="#fff", omitsize=True)
    return {"code": code, "url": url, "qr": qr}


@routes.get("/api/games/<game>/pieces")
def pieces(game: str) -> Response:
    return json(list(site().service.pieces(game, language())))


@routes.post("/api/kit")
def kit() -> Response:
    order = parsed(KitOrder)
    with _one_at_a_time():
        return download(site().service.kit(order, language()))


@routes.post("/api/kit/effort")
def kit_effort() -> Response:
    return json(site().service.kit_effort(parsed(KitOrder), language()))


@routes.get("/api/games/<game>/seen-kit")
def seen_kit(game: str) -> Response:
    return json(site().service.seen_kit(game, language()))


@routes.get("/api/starter-kits")
def starter_kits() -> Response:
    return json(list(site().service.starter_kits()))


@routes.get("/api/players")
def players() -> Response:
    return json(list(site().service.players()))


@routes.get("/api/forms")
def forms() -> Response:
    return json(list(site().service.forms(number("instead_of"), language())))


@routes.get("/api/matches")
def history() -> Response:
    found = list(site().service.history(number("offset") or 0, HISTORY_PAGE + 1, language()))
    return json({"matches": found[:HISTORY_PAGE], "more": len(found) > HISTORY_PAGE})


@routes.get("/api/records")
def records() -> Response:
    return json(list(site().service.records(language())))


@routes.get("/api/matches/<match>")
def match_log(match: str) -> Response:
    return json(site().service.match_log(match, language()))


@routes.get("/api/matches/<match>/hint")
def hint_form(match: str) -> Response:
    return json(site().service.hint_form(match, number("seat") or 0, language()))


@routes.post("/api/matches/<match>/hint")
def hint(match: str) -> Response:
    cards = parsed(ShownCards).cards
    with _one_at_a_time():
        return json(site().service.hint(match, number("seat") or 0, cards, language()))


@routes.get("/api/matches/<match>/review")
def review(match: str) -> Response:
    return json(list(site().service.review(match, language())))


@routes.get("/api/matches/<match>/board")
def board(match: str) -> Response:
    return json(site().service.board_after(match, number("after") or 0, language()))


@routes.get("/api/matches/<match>/pictures/<int(max=999999999999):picture>.jpg")
def boom_picture(match: str, picture: int) -> Response:
    jpeg = site().service.boom_picture(match, picture)
    if jpeg is None:
        raise Denied(404, "missing")
    return Response(jpeg, mimetype="image/jpeg")


@routes.get("/api/matches/<match>/clips/<int(max=999999999999):seq>")
def clip(match: str, seq: int) -> Response:
    # Several phones ask at once after a Boom, so they take turns and none is refused.
    with _CUTTING:
        found = site().service.clip(match, seq)
    if found is None:
        raise Denied(404, "missing")
    return json(found)


@routes.get("/api/export.<any(json, csv):kind>")
def export(kind: Literal["json", "csv"]) -> Response:
    response, slots = (
        streamed(site().service.download(request.args.get("match"), kind, language())),
        site().exports,
    )
    if not slots.acquire(blocking=False):
        raise Denied(503, "busy")
    response.call_on_close(slots.release)
    return response


@routes.post("/api/import")
def import_matches() -> Response:
    with body_file(IMPORT_BYTES) as file, _one_at_a_time():
        return json(site().service.import_file(file, language()))


@routes.get("/api/import")
def import_status() -> Response:
    return json(site().service.import_status(language()))


@routes.get("/api/aim")
def aim() -> Response:
    """The picture comes in the same answer as its outlines, in base64, so that they always fit."""
    options = parsed(Options, request.args.get("options", "{}"))
    return json(site().service.aim(language(), request.args.get("game"), number("players"), options))


@routes.get("/api/doctor")
def doctor() -> Response:
    with _one_at_a_time():
        return json(list(site().service.doctor(language())))


@routes.get("/api/recording")
def recording() -> Response:
    return download(site().service.recording(language()))
