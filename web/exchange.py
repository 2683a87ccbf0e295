"""What every route needs of the request, and the forms that answers take."""

import gzip
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import BoundedSemaphore, Lock
from typing import IO, Any

import msgspec
from flask import Response, current_app, request, send_file
from werkzeug.datastructures import LanguageAccept
from werkzeug.utils import secure_filename

from web.access import Access, OwnNames, access_by_pass, new_pass
from web.limits import (
    ASKS,
    CAMERA_CHOICES,
    COMMAND_BYTES,
    COMMANDS,
    EXPORTS_AT_ONCE,
    FRAMES,
    FRAMES_IN_FLIGHT,
    REFUSED_BODY_BYTES,
    REQUESTS,
    WRONG_CODES,
    Allowance,
)
from web.records import File
from web.service import Service
from web.streams import Streams
from web.transfers import Download

# Browsers keep a cookie for 400 days at most.
_COOKIE_S = 400 * 24 * 3600
_WORTH_PACKING_BYTES = 600
_PIECE_BYTES = 512 * 1024


@dataclass
class Site:
    """All that one running application holds."""

    service: Service
    streams: Streams
    names: OwnNames
    address: Callable[[], str] | None
    requests: Allowance = field(default_factory=lambda: Allowance(REQUESTS))
    commands: Allowance = field(default_factory=lambda: Allowance(COMMANDS))
    wrong_codes: Allowance = field(default_factory=lambda: Allowance(WRONG_CODES))
    asks: Allowance = field(default_factory=lambda: Allowance(ASKS))
    heavy_work: Lock = field(default_factory=Lock)
    exports: BoundedSemaphore = field(default_factory=lambda: BoundedSemaphore(EXPORTS_AT_ONCE))
    frames: Allowance = field(default_factory=lambda: Allowance(FRAMES))
    frames_in_flight: BoundedSemaphore = field(default_factory=lambda: BoundedSemaphore(FRAMES_IN_FLIGHT))
    camera_choices: Allowance = field(default_factory=lambda: Allowance(CAMERA_CHOICES))
    open_tls: Callable[[], int] | None = None
    """Starts the camera page's https server if need be, and gives its port."""


class Denied(Exception):
    """The web's own refusal. Its sentence is `page.error.CODE`."""

    def __init__(self, status: int, code: str, **values: object) -> None:
        super().__init__(code)
        self.status = status
        self.code = code
        self.values = values


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def language() -> str:
    known, asked = list(site().service.languages()), request.args.get("lang", "")
    if asked in known:
        return asked
    # Without regions, or `en` as a second choice would beat `de-AT` as the first.
    accepted = LanguageAccept([(tag.partition("-")[0], quality) for tag, quality in request.accept_languages])
    return accepted.best_match(known, known[0])


def address() -> str:
    return request.remote_addr or ""


def cookie() -> str:
    return request.cookies.get(_cookie_name(), "")


def access() -> Access:
    return access_by_pass(site().service.keys(), cookie())


def is_joined() -> bool:
    return access() == "joined"


def with_pass(response: Response, granted: Access = "joined") -> Response:
    """A joined phone that opens the link for watching stays joined."""
    value = new_pass(site().service.keys(), "joined" if is_joined() else granted)
    response.set_cookie(_cookie_name(), value, max_age=_COOKIE_S, httponly=True, samesite="Strict")
    return response


def _cookie_name() -> str:
    """Cookies ignore ports, and the demo may run beside the real table."""
    return f"table{request.environ.get('SERVER_PORT', '')}"


def body(limit_bytes: int, media_type: str = "application/json") -> bytes:
    return b"".join(_body_pieces(limit_bytes, media_type))


@contextmanager
def body_file(limit_bytes: int) -> Iterator[IO[bytes]]:
    """A large body, which waits in the system's temporary folder."""
    room_bytes = shutil.disk_usage(tempfile.gettempdir()).free
    with tempfile.SpooledTemporaryFile(_PIECE_BYTES) as file:
        for piece in _body_pieces(min(limit_bytes, max(room_bytes, _PIECE_BYTES)), "application/json"):
            file.write(piece)
        file.seek(0)
        yield file


def skip_body() -> None:
    if (request.content_length or 0) <= REFUSED_BODY_BYTES:
        for _ in range(REFUSED_BODY_BYTES // _PIECE_BYTES):
            if not request.input_stream.read(_PIECE_BYTES):
                return


def _body_pieces(limit_bytes: int, media_type: str) -> Iterator[bytes]:
    # A form on another site can send any other type without the browser asking us first.
    if request.mimetype != media_type:
        raise Denied(415, "not-jpeg" if media_type == "image/jpeg" else "not-json")
    stated, arrived = request.content_length or 0, 0
    # A chunked body states no length.
    while max(stated, arrived) <= limit_bytes:
        piece = request.input_stream.read(_PIECE_BYTES)
        if not piece and arrived < stated:
            raise Denied(400, "malformed", reason="Content-Length")
        if not piece:
            return
        arrived += len(piece)
        yield piece
    raise Denied(413, "too-large", limit_kb=limit_bytes // 1024)


def parsed(shape: Any, text: bytes | str | None = None) -> Any:
    """The request's body, or the given JSON, as that shape."""
    try:
        return msgspec.json.decode(body(COMMAND_BYTES) if text is None else text, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        # The parser's words are English, so only the place or name that it points to is passed on.
        names = re.findall(r"(?:field |value |at )[`']([^`']{1,80})", str(error))
        raise Denied(400, "malformed", reason=" ".join(names) or "JSON") from error


def number(name: str) -> int | None:
    """A whole number from the query, if it is there."""
    text = request.args.get(name)
    if text is None:
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= 9):
        raise Denied(400, "malformed", reason=name)
    return int(text)


def packed(data: bytes, media_type: str, status: int = 200) -> Response:
    response = Response(data, status, mimetype=media_type)
    response.vary.add("Accept-Encoding")
    if len(data) >= _WORTH_PACKING_BYTES and request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(data, compresslevel=5, mtime=0))
        response.content_encoding = "gzip"
    return response


def json(value: object, status: int = 200) -> Response:
    return packed(msgspec.json.encode(value), "application/json", status)


def download(file: File) -> Response:
    name = "".join(letter for letter in file.name if letter.isprintable())
    return send_file(io.BytesIO(file.data), file.media_type, as_attachment=True, download_name=name)


def streamed(file: Download) -> Response:
    response = Response(file.chunks, mimetype=file.media_type)
    response.headers.set("Content-Disposition", "attachment", filename=secure_filename(file.name))
    return response
