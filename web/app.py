"""The Flask application: the guard in front of every route, and refusals in plain words."""

import logging
from collections.abc import Callable, Iterable

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from web import camera_routes, joined_routes, open_routes
from web.access import OwnNames
from web.exchange import Denied, Site, address, cookie, is_joined, json, language, site, skip_body
from web.service import Misfits, Refused, Service
from web.streams import Streams

log = logging.getLogger(__name__)

STATUS = {"invalid": 422, "stale": 409, "missing": 404, "unavailable": 503}

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(
    service: Service, *, address: Callable[[], str] | None = None, host_names: Iterable[str] = ()
) -> Flask:
    """`address` gives the table's address for the join QR. `host_names` are allowed besides its own."""
    app = Flask(__name__, static_folder=None)
    app.extensions["site"] = Site(service, Streams(service), OwnNames(host_names), address)
    app.before_request(_guard)
    app.after_request(_with_headers)
    app.register_blueprint(open_routes.routes)
    app.register_blueprint(joined_routes.routes)
    app.register_blueprint(camera_routes.routes)
    app.register_error_handler(Exception, _explain)
    return app


def _guard() -> None:
    host = request.headers.get("Host", "localhost")
    if host not in site().names:
        raise Denied(403, "foreign-host")
    if _from_another_site(host):
        raise Denied(403, "other-site")
    joined = is_joined()
    if not site().requests.take(cookie() if joined else address()):
        raise Denied(429, "too-fast")
    # Closed unless it is listed as open, so that a new route cannot be forgotten.
    if not joined and request.endpoint is not None and request.blueprint != open_routes.routes.name:
        raise Denied(403, "not-joined")


def _from_another_site(host: str) -> bool:
    """A link from elsewhere may open the page. Over plain http, browsers send no Sec-Fetch headers."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower().partition("://")[2] != host.lower():
        return True
    fetched_from = request.headers.get("Sec-Fetch-Site")
    return request.path.startswith("/api/") and fetched_from in ("cross-site", "same-site")


def _with_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _explain(error: Exception) -> Response:
    skip_body()
    if isinstance(error, Refused) and not is_joined():
        # The reason may name the owner's files, or the players.
        error = Denied(STATUS[error.reason], "broken")
    if isinstance(error, Refused):
        refusal: dict[str, object] = {"code": error.reason, "error": error.text, "may_stand": error.may_stand}
        if isinstance(error, Misfits):
            refusal["misfits"] = [{"seq": seq, "text": text} for seq, text in error.moves.items()]
            refusal["misfits_may_stand"] = error.all_may_stand
        return json(refusal, STATUS[error.reason])
    denied = error if isinstance(error, Denied) else _as_denied(error)
    template = site().service.sentences(language())[f"error.{denied.code}"][0]
    response = json({"code": denied.code, "error": template.format_map(denied.values)}, denied.status)
    if denied.status == 429:
        response.headers["Retry-After"] = "60" if denied.code == "too-many-tries" else "1"
    return response


def _as_denied(error: Exception) -> Denied:
    if not isinstance(error, HTTPException):
        log.error("%s %s failed", request.method, request.url_rule, exc_info=error)
        return Denied(500, "broken")
    if error.code == 404:
        return Denied(404, "missing")
    return Denied(error.code or 400, "malformed", reason=f"HTTP {error.code}")
