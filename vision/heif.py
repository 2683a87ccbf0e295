"""Gives Pillow the HEIC photos of phones.

PyAV decodes the picture, which a phone stores as some fifty tiles. It does not tell how they lie or which way
is up, so that is read from the file's `meta` box (ISO/IEC 23008-12).
"""

import re
import struct
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile

FORMAT = "HEIF"
_BRANDS = (b"hei", b"hev", b"mif", b"msf")
# A TIFF header after its label, as a JPEG has it too.
_EXIF = re.compile(rb"Exif\0\0(?:MM\0\*|II\*\0).{0,65535}", re.DOTALL)
_MOST_BYTES = 100 * 1024 * 1024


class _Box(NamedTuple):
    kind: bytes
    content: bytes


class _Picture(NamedTuple):
    tiles: list[int]
    """Their items' numbers, row by row."""
    properties: list[_Box]

    def stored_size(self) -> tuple[int, int]:
        return struct.unpack(">4xII", dict(self.properties)[b"ispe"])

    def as_shown(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """Cropped, turned and mirrored, in the order that the file gives."""
        for kind, content in self.properties:
            if kind == b"clap":
                fractions = struct.iter_unpack(">iI", content)
                width, height, right, down = (above / max(below, 1) for above, below in fractions)
                top, left = (
                    round((len(pixels) - height) / 2 + down),
                    round((pixels.shape[1] - width) / 2 + right),
                )
                pixels = pixels[top : top + round(height), left : left + round(width)]
            elif kind == b"irot":
                pixels = np.rot90(pixels, content[0] & 3)
            elif kind == b"imir":
                pixels = np.flip(pixels, content[0] & 1)
        return pixels


class _File(ImageFile.ImageFile):
    format = FORMAT

    def _open(self) -> None:
        data = cast(IO[bytes], self.fp).read(_MOST_BYTES)
        picture = _main_picture(data)
        outline = picture.as_shown(np.broadcast_to(False, picture.stored_size()[::-1]))
        self._mode, self._size = "RGB", (outline.shape[1], outline.shape[0])
        self.tile = [ImageFile._Tile(FORMAT, (0, 0, *self.size), 0, (picture,))]
        if exif := _EXIF.search(data):
            self.info["exif"] = exif[0]
            # It only repeats what `as_shown` does.
            self.getexif().pop(ExifTags.Base.Orientation, None)


class _Decoder(ImageFile.PyDecoder):
    _pulls_fd = True

    def decode(self, _buffer: object) -> tuple[int, int]:
        import av  # Beside OpenCV on macOS, importing it prints a warning.

        picture: _Picture = self.args[0]
        width, height = picture.stored_size()
        tiles = {}
        try:
            with av.open(self.fd, "r", "mov") as container:
                for stream in container.streams.video:
                    stream.thread_count = 1  # Or each tile's decoder would start threads of its own.
                for packet in container.demux(*(s for s in container.streams.video if s.id in picture.tiles)):
                    if packet.is_corrupt:
                        raise OSError("a tile is cut short")
                    for frame in cast(av.VideoStream, packet.stream).decode(packet):
                        tiles[packet.stream.id] = Image.fromarray(frame.to_ndarray(format="rgb24"))
        except av.FFmpegError as error:
            raise OSError("a tile is damaged") from error
        if len(tiles) < len(set(picture.tiles)):
            raise OSError("a tile is missing")
        whole, left, top = Image.new("RGB", (width, height)), 0, 0
        for tile in (tiles[number] for number in picture.tiles):
            whole.paste(tile, (left, top))
            left, top = (left + tile.width, top) if left + tile.width < width else (0, top + tile.height)
        self.set_as_raw(picture.as_shown(np.asarray(whole)).tobytes())
        return -1, 0


def _main_picture(data: bytes) -> _Picture:
    """For a box that is missing or short, Pillow takes the KeyError or IndexError as another format."""
    meta = dict(_boxes(dict(_boxes(data))[b"meta"][4:]))
    main = int.from_bytes(meta[b"pitm"][4:])
    references = meta.get(b"iref", bytes(4))
    number = "I" if references[0] else "H"
    tiles = [main]
    for kind, content in _boxes(references[4:]):
        item, count = struct.unpack_from(f">{number}H", content)
        if (kind, item) == (b"dimg", main):
            tiles = list(struct.unpack_from(f">{number}H{count}{number}", content)[2:])
    properties = dict(_boxes(meta[b"iprp"]))
    listed = list(_boxes(properties[b"ipco"]))
    return _Picture(tiles, [listed[index - 1] for index in _associations(properties[b"ipma"])[main] if index])


def _associations(box: bytes) -> dict[int, list[int]]:
    """Each item's properties, by their places in the list from 1. A place's highest bit is a flag."""
    item = struct.Struct(">IB" if box[0] else ">HB")
    place, mask = ("H", 0x7FFF) if box[3] & 1 else ("B", 0x7F)
    found, at = {}, 8
    while at < len(box):
        number, count = item.unpack_from(box, at)
        places = struct.Struct(f">{count}{place}")
        found[number] = [index & mask for index in places.unpack_from(box, at + item.size)]
        at += item.size + places.size
    return found


def _boxes(data: bytes) -> Iterator[_Box]:
    at = 0
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if length == 1:
            length = int.from_bytes(data[at + 8 : at + 16])
        end = at + length if length >= 8 else len(data)
        yield _Box(kind, data[at + 8 : end])
        at = end


def register() -> None:
    Image.register_open(FORMAT, _File, lambda head: head[4:8] == b"ftyp" and head[8:11] in _BRANDS)
    Image.register_decoder(FORMAT, _Decoder)
