import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.vision.scenes import chips, read
from vision.photo import PhotoError, load_photo


def sixteen_bits(grey, most):
    return Image.fromarray((grey * (most / 255)).astype(np.uint16))


def ink_on_nothing(grey):
    return Image.fromarray(np.dstack([np.zeros_like(grey)] * 3 + [255 - grey]))


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        *(
            (kind, lambda grey: Image.fromarray(grey).convert("RGB"))
            for kind in ("JPEG", "PNG", "WEBP", "BMP", "PPM", "AVIF")
        ),
        ("JPEG", Image.fromarray),
        ("JPEG", lambda grey: Image.fromarray(grey).convert("CMYK")),
        ("GIF", lambda grey: Image.fromarray(grey).convert("P")),
        ("PNG", lambda grey: Image.fromarray(grey > 128)),
        ("PNG", lambda grey: sixteen_bits(grey, 65535)),
        ("TIFF", lambda grey: sixteen_bits(grey, 1023)),
        ("TIFF", lambda grey: Image.fromarray(grey.astype(np.float32) / 255)),
        ("PNG", ink_on_nothing),
        ("PNG", lambda grey: ink_on_nothing(grey).convert("LA")),
        ("WEBP", ink_on_nothing),
    ],
)
def test_every_kind_of_file_reads_alike_whatever_its_name(tmp_path, kind, make):
    face, path = chips()[0], tmp_path / "-Spiel 🎲 100%.txt"
    make(face.image).save(path, kind)
    assert [tag.text for tag in read(load_photo(path)).tags] == [face.text]


@pytest.mark.parametrize(
    ("orientation", "stored"), [(3, lambda a: np.rot90(a, 2)), (6, np.rot90), (2, np.fliplr)]
)
def test_exif_says_which_way_is_up(tmp_path, orientation, stored):
    upright, exif = chips()[0].image, Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(stored(upright)).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert np.abs(load_photo(tmp_path / "a.jpg") - upright.astype(int)).mean() < 2


def png_header(width, height):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT")
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize(
    ("content", "code", "named"),
    [
        (b"", "empty", None),
        (b"seconds,seat\n", "no-image", None),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "no-image", None),
        (b"\0\0\0\x1cftypavif\0\0\0\0avifmif1", "no-image", None),
        (b"%PDF-1.4\n", "no-image", None),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n%%EndComments\n", "other-format", "EPS"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "damaged", None),
        # These hold no pixels, so only a refusal before decoding can call them too large.
        (png_header(100, 100), "damaged", None),
        (png_header(10_000, 8_001), "too-large", None),
        (png_header(100_000, 100_000), "too-large", None),
        (png_header(40_000, 2), "too-large", None),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, code, named):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(PhotoError) as refused:
        load_photo(tmp_path / "a.jpg")
    assert (refused.value.code, refused.value.values.get("format")) == (code, named)


def test_half_a_photo_is_not_passed_off_as_whole(tmp_path):
    path = tmp_path / "a.jpg"
    Image.fromarray(chips()[0].image).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(PhotoError, match="damaged"):
        load_photo(path)


READER_FIXTURES = Path(__file__).parents[2] / "fixtures" / "reader"


@pytest.mark.parametrize("name", ["tiled-turned.heic", "tiled-mirrored.heic", "cropped-turned.heic"])
def test_a_phones_heic_is_put_together_upright(name):
    """Each is this ramp, which libheif has stored turned or mirrored, with a date."""
    ramp = np.add.outer(np.arange(101) * 1.5, np.arange(151) * 0.6)
    assert np.abs(load_photo(READER_FIXTURES / name) - ramp).max() < 8
    with Image.open(READER_FIXTURES / name) as image:
        assert image.getexif().get_ifd(0x8769)[0x9003] == "2026:01:02 10:11:12"


def test_no_damage_to_a_heic_raises_anything_but_a_photo_error(tmp_path):
    whole, refused = (READER_FIXTURES / "tiled-turned.heic").read_bytes(), 0
    right = load_photo(READER_FIXTURES / "tiled-turned.heic")
    for at in range(0, len(whole), 13):
        (tmp_path / "cut").write_bytes(whole[:at])
        with suppress(PhotoError):  # A cut may take no more than the thumbnail.
            assert np.array_equal(load_photo(tmp_path / "cut"), right)
        (tmp_path / "flipped").write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            load_photo(tmp_path / "flipped")
        except PhotoError:
            refused += 1
    assert refused > 10
