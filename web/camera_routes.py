"""Choosing the camera, and a joined phone's frames."""

import io
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
import segno
from flask import Blueprint, Response, request
from PIL import JpegImagePlugin

from web.cameras import FrameKind
from web.commands import Id
from web.exchange import Denied, body, cookie, json, language, parsed, site
from web.limits import FRAME_BYTES, FRAME_PIXELS, FRAME_SIDE_PX

routes = Blueprint("camera", __name__, url_prefix="/api/camera")

_H264 = "video/h264"


class _Choice(msgspec.Struct, forbid_unknown_fields=True):
    id: Id
    sender: Id = ""


class _Stamp(msgspec.Struct):
    sender: Annotated[str, msgspec.Meta(min_length=1, max_length=120)]
    number: Annotated[int, msgspec.Meta(ge=1, le=10**12)]
    at_ms: Annotated[float, msgspec.Meta(ge=-(10**13), le=10**13)]
    key: bool = False


@routes.get("/choices")
def choices() -> Response:
    return json(site().service.camera.cameras(language()))


@routes.post("/choice")
def choose() -> Response:
    choice = parsed(_Choice)
    if not site().camera_choices.take(cookie()):
        raise Denied(429, "too-fast")
    site().service.camera.choose(choice.id, choice.sender, language())
    return choices()


@routes.post("/focus")
def focus() -> Response:
    parsed(dict)
    site().service.camera.focus(language())
    return json({"done": True})


@routes.post("/link")
def link() -> Response:
    """Starts the https server. `url` is for this phone, and `qr` for another."""
    parsed(dict)
    open_tls = site().open_tls
    if open_tls is None:
        raise Denied(404, "missing")
    try:
        port = open_tls()
    except OSError as error:
        raise Denied(503, "no-tls", reason=error.strerror or str(error)) from error

    def at(address: str) -> str:
        host = urlsplit(address).hostname or ""
        page = f"/pages/camera.html?lang={language()}#{site().service.keys().code}"
        return f"https://{f'[{host}]' if ':' in host else host}:{port}{page}"

    own_address = site().address
    qr = segno.make(at(own_address() if own_address else request.host_url), error="m", micro=False)
    return json({"url": at(request.host_url), "qr": qr.svg_data_uri(border=4, light="#fff", omitsize=True)})


@routes.get("/aim")
def aim() -> Response:
    return json(site().service.camera.aim(language()))


@routes.get("/clock")
def clock() -> Response:
    return json({"ms": site().service.camera.clock_ms()})


@routes.post("/frames")
def frame() -> Response:
    if not site().frames.take(cookie()):
        raise Denied(429, "too-fast")
    try:
        stamp = msgspec.convert(request.args.to_dict(), _Stamp, strict=False)
    except msgspec.ValidationError as error:
        raise Denied(400, "malformed", reason="sender, number, at_ms") from error
    kind: FrameKind
    if request.mimetype == _H264:
        # Its size shows only as it is decoded, and is checked then.
        picture, kind = body(FRAME_BYTES, _H264), "key" if stamp.key else "delta"
    else:
        picture, kind = _checked(body(FRAME_BYTES, "image/jpeg")), "jpeg"
    # Each frame holds a server thread until it is read.
    if not site().frames_in_flight.acquire(blocking=False):
        raise Denied(429, "too-fast")
    try:
        return json(
            site().service.camera.take_frame(
                stamp.sender, stamp.number, stamp.at_ms, picture, kind, language()
            )
        )
    finally:
        site().frames_in_flight.release()


def _checked(jpeg: bytes) -> bytes:
    """By its header alone, so that a small file cannot unpack to a huge picture."""
    try:
        width, height = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg)).size
    except (SyntaxError, OSError, ValueError) as error:
        raise Denied(400, "not-jpeg") from error
    if width * height > FRAME_PIXELS or not all(side in FRAME_SIDE_PX for side in (width, height)):
        raise Denied(413, "frame-size", least=FRAME_SIDE_PX[0], megapixels=FRAME_PIXELS // 10**6)
    return jpeg
