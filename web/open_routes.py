"""What anyone on the network may do: read the scores and the rules, and try to join."""

import zlib
from functools import cache
from pathlib import Path

import msgspec
from flask import Blueprint, Response, request

from web.access import Access, access_by_code, access_by_pass
from web.commands import Options
from web.exchange import (
    Denied,
    access,
    address,
    cookie,
    is_joined,
    json,
    language,
    number,
    packed,
    parsed,
    site,
    with_pass,
)
from web.limits import IMPORT_BYTES
from web.service import Refused
from web.state import state_json, view_for
from web.views import ANIMALS, COLOURS

routes = Blueprint("open", __name__)

PAGES = Path(__file__).with_name("pages")
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Code(msgspec.Struct):
    code: str


@cache
def _pages() -> dict[str, tuple[bytes, str]]:
    return {
        path.relative_to(PAGES).as_posix(): (path.read_bytes(), MEDIA_TYPES[path.suffix])
        for path in PAGES.rglob("*")
        if path.suffix in MEDIA_TYPES
    }


@routes.get("/")
@routes.get("/pages/<path:name>")
def page(name: str = "index.html") -> Response:
    if name not in _pages():
        raise Denied(404, "missing")
    data, media_type = _pages()[name]
    response = packed(data, media_type)
    response.set_etag(f"{zlib.crc32(data):x}", weak=True)
    response.cache_control.no_cache = True
    response.make_conditional(request)
    return response


@routes.get("/healthz")
def health() -> Response:
    found = site().service.health()
    if not is_joined():
        # The values may name a file or a camera.
        parts = {name: getattr(found, name) | {"values": {}} for name in ("camera", "buzzers", "store")}
        found = msgspec.structs.replace(found, **parts)
    return json(found, 200 if found.ok else 503)


@routes.get("/api/page")
def page_data() -> Response:
    service = site().service
    return json(
        {
            "language": language(),
            "languages": dict(service.languages()),
            "sentences": {key: list(forms) for key, forms in service.sentences(language()).items()},
            "animals": ANIMALS,
            "colours": COLOURS,
            "import_bytes": IMPORT_BYTES,
        }
    )


@routes.get("/api/state")
def state() -> Response:
    granted = access()
    return packed(state_json(view_for(site().service, language(), granted), granted), "application/json")


@routes.get("/api/events")
def events() -> Response:
    service, shown_pass, granted = site().service, cookie(), access()
    gone = request.environ.get("asgi.scope", {}).get("state", {}).get("gone", lambda: False)

    def wanted() -> bool:
        return not gone() and access_by_pass(service.keys(), shown_pass) == granted

    stream = site().streams.events(address(), language(), access=granted, wanted=wanted)
    return Response(stream, mimetype="text/event-stream")


@routes.get("/api/games")
def games() -> Response:
    return json(list(site().service.games(language())))


@routes.get("/api/games/<game>/rules")
def rulebook(game: str) -> Response:
    options, first_seat = parsed(Options, request.args.get("options", "{}")), number("first_seat") or 1
    try:
        return json(list(site().service.rulebook(game, number("players"), options, language(), first_seat)))
    except Refused:
        if is_joined():
            raise
        raise Denied(400, "no-rules") from None


@routes.get("/api/faces/<owner>/<face>.svg")
def face(owner: str, face: str) -> Response:
    svg = site().service.face_svg(owner, face)
    if svg is None:
        raise Denied(404, "missing")
    response = packed(svg.encode(), "image/svg+xml")
    response.cache_control.max_age = 24 * 3600
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    )
    return response


@routes.get("/join/<code>")
@routes.get("/watch/<code>")
def join_by_qr(code: str) -> Response:
    try:
        granted = _check(code)
    except Denied as denied:
        return Response(status=303, headers={"Location": f"/#/join/{denied.code}"})
    return with_pass(Response(status=303, headers={"Location": "/"}), granted)


@routes.post("/api/join")
def join_by_code() -> Response:
    granted = _check(parsed(_Code).code)
    return with_pass(json({"joined": granted == "joined"}), granted)


@routes.post("/api/asks")
def ask() -> Response:
    parsed(dict)
    if not site().asks.take(address()):
        raise Denied(429, "too-many-tries")
    return json({"ticket": site().service.ask_to_join(address(), language())})


@routes.post("/api/asks/<ticket>")
def ask_again(ticket: str) -> Response:
    parsed(dict)
    outcome = site().service.ask_outcome(ticket, language())
    response = json({"outcome": outcome})
    return with_pass(response) if outcome == "admitted" else response


def _check(code: str) -> Access:
    # Past the limit even the right code is refused, or guessing could simply go on.
    if not site().wrong_codes.take(address()):
        raise Denied(429, "too-many-tries")
    granted = access_by_code(site().service.keys(), code)
    if granted == "stranger":
        raise Denied(403, "wrong-code")
    site().wrong_codes.give_back(address())
    return granted
