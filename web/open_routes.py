"""What anyone on the network may do: read the scoreboard, and try to join."""

import zlib
from functools import cache
from pathlib import Path

import msgspec
from flask import Blueprint, Response, request

from web.access import is_code, is_pass
from web.exchange import Denied, address, cookie, is_joined, json, language, packed, parsed, site, with_pass
from web.limits import IMPORT_BYTES
from web.state import state_json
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
    return packed(state_json(site().service.view(language()), joined=is_joined()), "application/json")


@routes.get("/api/events")
def events() -> Response:
    service, shown_pass, joined = site().service, cookie(), is_joined()
    gone = request.environ.get("asgi.scope", {}).get("state", {}).get("gone", lambda: False)

    def wanted() -> bool:
        return not gone() and is_pass(service.keys(), shown_pass) == joined

    stream = site().streams.events(address(), language(), joined=joined, wanted=wanted)
    return Response(stream, mimetype="text/event-stream")


@routes.get("/api/faces/<owner>/<face>.svg")
def face(owner: str, face: str) -> Response:
    svg = site().service.face_svg(owner, face)
    if svg is None:
        raise Denied(404, "missing")
    response = packed(svg.encode(), "image/svg+xml")
    response.cache_control.max_age = 24 * 3600
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


@routes.get("/join/<code>")
def join_by_qr(code: str) -> Response:
    try:
        _check(code)
    except Denied as denied:
        return Response(status=303, headers={"Location": f"/#/join/{denied.code}"})
    return with_pass(Response(status=303, headers={"Location": "/"}))


@routes.post("/api/join")
def join_by_code() -> Response:
    _check(parsed(_Code).code)
    return with_pass(json({"joined": True}))


@routes.post("/api/asks")
def ask() -> Response:
    parsed(dict)
    if not site().asks.take(address()):
        raise Denied(429, "too-many-tries")
    return json({"ticket": site().doorbell.ring(address(), site().service.view(language()).idle_presses)})


@routes.post("/api/asks/<ticket>")
def ask_again(ticket: str) -> Response:
    parsed(dict)
    outcome = site().doorbell.outcome(ticket, site().service.view(language()).idle_presses)
    response = json({"outcome": outcome})
    return with_pass(response) if outcome == "admitted" else response


def _check(code: str) -> None:
    # Past the limit even the right code is refused, or guessing could simply go on.
    if not site().wrong_codes.take(address()):
        raise Denied(429, "too-many-tries")
    if not is_code(site().service.keys(), code):
        raise Denied(403, "wrong-code")
    site().wrong_codes.give_back(address())
