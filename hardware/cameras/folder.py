"""A folder of pictures as a recording: which files are pictures, in what order, and how far apart."""

import mimetypes
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from PIL import Image

from hardware.cameras.camera import SECOND_NS, Grey
from hardware.cameras.shots import FOLDER_FPS, OnDoubt, Shot
from hardware.status import DeviceError, Status

IMAGE_SUFFIXES = frozenset(
    {
        ".jpg",
        ".jpeg",
        ".png",
        ".webp",
        ".bmp",
        ".tif",
        ".tiff",
        ".pgm",
        ".ppm",
        ".gif",
        ".heic",
        ".heif",
        ".avif",
    }
)
"""A file with such a name is taken for a picture even if it looks like none, so that the loader names it."""

_RAW_SUFFIXES = (".dng", ".cr2", ".nef", ".arw")
# Pillow knows more, among them some that it decodes by running another program.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", "HEIF")
_EXIF_IFD, _TAKEN, _TAKEN_FRACTION, _TAKEN_ZONE = 0x8769, 0x9003, 0x9291, 0x9011
# Pictures this far apart were taken one by one, and are no film.
_PHOTO_GAP_S = 1.0


class _Picture(NamedTuple):
    path: Path
    taken_s: float | None


def is_picture(path: Path) -> bool:
    return _format_of(path) in _FORMATS


def folder_shots(
    folder: Path, load_image: Callable[[Path], Grey], fps: float | None, on_doubt: OnDoubt
) -> Iterator[Shot]:
    """In natural name order at `fps`. Without it, the times at which the pictures were taken count."""
    pictures = [_Picture(path, _taken_s(path)) for path in _pictures_in(folder, on_doubt)]
    dated = [picture.taken_s for picture in pictures if picture.taken_s is not None]
    gap_s = median(later - earlier for earlier, later in pairwise(sorted(dated))) if len(dated) > 1 else 0
    times_s = [index / (fps or FOLDER_FPS) for index in range(len(pictures))]
    if fps is not None:
        if dated != sorted(dated):
            on_doubt(Status("recording-names-disagree"))
        if gap_s >= _PHOTO_GAP_S and fps > 1 / _PHOTO_GAP_S:
            on_doubt(Status("recording-photos-as-film", {"seconds": round(gap_s), "fps": f"{fps:g}"}))
    elif len(dated) == len(pictures) and len(set(dated)) > 1:
        if dated != sorted(dated):
            on_doubt(Status("recording-reordered"))
        pictures.sort(key=lambda picture: picture.taken_s or 0)
        times_s = _spread(sorted(dated))
    elif gap_s >= _PHOTO_GAP_S:
        undated = next(picture.path for picture in pictures if picture.taken_s is None)
        on_doubt(Status("recording-partly-dated", {"name": undated.name}))
        times_s = [index * gap_s for index in range(len(pictures))]
    elif len(pictures) > 1:
        on_doubt(Status("recording-undated", {"fps": round(FOLDER_FPS)}))
    times_ns = [round(seconds * SECOND_NS) for seconds in times_s]
    return (
        Shot(at_ns, until_ns, partial(load_image, picture.path))
        for picture, at_ns, until_ns in zip(pictures, times_ns, [*times_ns[1:], None], strict=True)
    )


def _pictures_in(folder: Path, on_doubt: OnDoubt) -> list[Path]:
    """Hidden files are left out: macOS puts a "._" twin beside each image on a stick."""
    visible = sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=_natural_order)
    pictures = [
        path
        for path in visible
        if path.is_file()
        and (
            path.suffix.lower() in IMAGE_SUFFIXES
            or (path.suffix.lower() not in _RAW_SUFFIXES and is_picture(path))
        )
    ]
    if not pictures:
        raise DeviceError("recording-empty", path=str(folder))
    # A phone saves a short video or a RAW file beside a photo, under the same name.
    stems = {path.stem for path in pictures}
    left_out = [
        path
        for path in visible
        if path.stem not in stems and (_is_footage(path) if path.is_file() else _holds_pictures(path))
    ]
    if left_out:
        on_doubt(Status("recording-left-out", {"count": len(left_out), "name": left_out[0].name}))
    return pictures


def _is_footage(path: Path) -> bool:
    from hardware.cameras.video import holds_video  # Most folders have no other file, and need no FFmpeg.

    # A video whose end is missing has only its name to show for it.
    named = (mimetypes.guess_type(path.name)[0] or "").startswith(("video/", "image/"))
    return named or _format_of(path) is not None or holds_video(path)


def _holds_pictures(folder: Path) -> bool:
    return any(path.suffix.lower() in IMAGE_SUFFIXES for path in folder.glob("*"))


def _format_of(path: Path) -> str | None:
    # Opening reads only a header, and a damaged one fails in many ways.
    with path.open("rb") as file, suppress(Exception), warnings.catch_warnings(action="ignore"):
        return Image.open(file).format
    return None


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _taken_s(path: Path) -> float | None:
    """When the camera took it. A file's own date says only when it was copied."""
    # Broken metadata fails in many ways, and the loader judges the pixels.
    with suppress(Exception), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with Image.open(path) as image:
            # Asking a PNG for metadata that it does not begin with would decode all of it.
            if image.format == "PNG" and "exif" not in image.info:
                return None
            exif = image.getexif().get_ifd(_EXIF_IFD)
        when, fraction, zone = (
            str(exif.get(tag, "")).strip("\0 ") for tag in (_TAKEN, _TAKEN_FRACTION, _TAKEN_ZONE)
        )
        taken = datetime.fromisoformat(when.replace(":", "-", 2) + (zone if zone[1:3].isdecimal() else ""))
        return taken.timestamp() + (float(f"0.{fraction}") if fraction.isdecimal() else 0)
    return None


def _spread(taken_s: Sequence[float]) -> list[float]:
    """From 0. Most cameras count whole seconds, so pictures with one time share the second after it."""
    sharing = Counter(taken_s)
    following = dict(pairwise(sharing))
    return [
        at_s - taken_s[0] + min(1, following.get(at_s, at_s + 1) - at_s) * index / count
        for at_s, count in sharing.items()
        for index in range(count)
    ]
