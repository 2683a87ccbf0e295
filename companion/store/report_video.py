"""A bug report's frames as H.264, which keeps a mostly still table in a fraction of the JPEGs' size."""

import io
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np
from PIL import Image

from companion.errors.reasons import BadValue
from companion.wording import say
from hardware.cameras.camera import Grey

# Only nominal: the report's index has each frame's time.
_FPS = 10
_MOST_PIXELS = 64_000_000
# The encoder keeps to its rate only roughly.
_AIM = 0.85


def encode(jpegs: Sequence[bytes], most_bytes: int) -> bytes:
    aim_bytes = _AIM * most_bytes
    while len(video := _encode(jpegs, round(8 * aim_bytes * _FPS / len(jpegs)))) > most_bytes:
        aim_bytes *= _AIM * most_bytes / len(video)
    return video


def _encode(jpegs: Sequence[bytes], bits_per_s: int) -> bytes:
    import av  # Beside OpenCV on macOS, importing it prints a warning.

    packed = io.BytesIO()
    with av.open(packed, "w", format="mp4") as container:
        stream = container.add_stream("libx264", _FPS, {"preset": "superfast", "threads": "1"})
        # A phone may change its size in mid-recording. H.264 has one size, with even sides.
        size = tuple(side // 2 * 2 for side in Image.open(io.BytesIO(jpegs[0])).size)
        stream.width, stream.height, stream.pix_fmt, stream.bit_rate = size[0], size[1], "yuv420p", bits_per_s
        for number, jpeg in enumerate(jpegs):
            image = Image.open(io.BytesIO(jpeg)).convert("L").resize((size[0], size[1]))
            frame = av.VideoFrame.from_ndarray(np.asarray(image), format="gray")
            frame.pts, frame.time_base = number, Fraction(1, _FPS)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return packed.getvalue()


def decode(video: bytes, count: int) -> Iterator[Grey]:
    """Raises BadValue unless it holds that many frames of a sensible size."""
    import av

    try:
        with av.open(io.BytesIO(video), "r", format="mp4") as container:
            stream = container.streams.video[0]
            stream.codec_context.options = {"max_pixels": str(_MOST_PIXELS)}
            for frame in islice(container.decode(stream), count):
                count -= 1
                yield np.array(frame.to_ndarray(format="gray"), np.uint8)
    except (av.FFmpegError, IndexError) as error:
        raise BadValue(say("common.reason.garbled")) from error
    if count:
        raise BadValue(say("common.reason.truncated"))
