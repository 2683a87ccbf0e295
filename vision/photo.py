"""Opens photos as people have them. The content decides the format, never the file's name."""

import warnings
from contextlib import suppress
from os import SEEK_END, PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision import heif
from vision.geometry import Grey
from vision.reader import LONGEST_SIDE_PX

__all__ = ["PhotoError", "load_colour_photo", "load_photo"]

MOST_MEGAPIXELS = 80
"""More than any phone saves by default, and what a Pi with 2 GB can still open."""
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", heif.FORMAT)
"""Pillow knows more, among them some that it opens by running another program."""

heif.register()


class PhotoError(Exception):
    """`code` is `unreadable`, `empty`, `other-format`, `no-image`, `too-large` or `damaged`."""

    def __init__(self, code: str, **values: int | str) -> None:
        super().__init__(code)
        self.code, self.values = code, values

    def __str__(self) -> str:
        return " ".join([self.code, *(f"({value})" for value in self.values.values())])


def load_photo(path: str | PathLike[str]) -> Grey:
    """Upright as its EXIF says, in 8-bit grey, and on white where it is transparent."""
    return np.asarray(_open(Path(path), "L"))


def load_colour_photo(path: str | PathLike[str]) -> Image.Image:
    return _open(Path(path), "RGB")


def _open(path: Path, mode: str) -> Image.Image:
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's remarks on odd metadata and on size
            return _decode(file, mode)
    except OSError as error:
        raise PhotoError("unreadable", reason=error.strerror or str(error)) from error


def _decode(file: BinaryIO, mode: str) -> Image.Image:
    too_large = PhotoError("too-large", megapixels=MOST_MEGAPIXELS, side=LONGEST_SIDE_PX)
    try:
        image: Image.Image = Image.open(file, formats=FORMATS)
        if image.width * image.height > MOST_MEGAPIXELS * 1_000_000 or max(image.size) > LONGEST_SIDE_PX:
            raise too_large
        image.draft(mode, None)
        image.load()
        return _plain(_upright(image), mode)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise _what_else(file) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, OverflowError, RuntimeError) as error:
        raise PhotoError("damaged") from error


def _what_else(file: BinaryIO) -> PhotoError:
    if file.seek(0, SEEK_END) == 0:
        return PhotoError("empty")
    # Opening reads only a header, and runs no other program. A damaged one fails in many ways.
    with suppress(Exception):
        return PhotoError("other-format", format=Image.open(file).format or "")
    return PhotoError("no-image")


def _upright(image: Image.Image) -> Image.Image:
    with suppress(Exception):  # Broken metadata fails in many ways, and the pixels are still good.
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _plain(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Sensors put 10 or 12 bits into 16, so the range is the picture's own.
        deep = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        deep = deep * (255 / max(float(deep.max()), 1e-6))
        image = Image.fromarray(deep.clip(0, 255).astype(np.uint8))
    elif image.mode == "LAB":
        image = image.getchannel("L")
    elif image.mode in ("RGBA", "LA", "PA") or "transparency" in image.info:
        layer = image.convert("RGBA")
        image = Image.new(mode, image.size, "white")
        image.paste(layer.convert(mode), mask=layer.getchannel("A"))
    return image if image.mode == mode else image.convert(mode)
