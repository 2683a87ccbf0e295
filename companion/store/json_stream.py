"""Takes the members of a JSON object from a file that may be far larger than memory."""

import codecs
import json
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import ijson
import msgspec

_PIECE_BYTES = 64 * 1024
# What one value may take of the file, and of the parser's events, each of which can cost 80 bytes of memory.
MOST_BYTES = 16 * 1024 * 1024
MOST_EVENTS = 2_500_000
_DEEPEST = 64
_DEPTHS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class ValueTooLarge(Exception):
    pass


class JsonStream:
    """Raises ijson.JSONError for what is not JSON."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._encoding = _encoding_of(file)
        self._value_start = 0
        file.seek(0)
        self.beginning = file.read(_PIECE_BYTES).decode(self._encoding, "replace")

    def members(self, long_list: str) -> Iterator[tuple[str | None, bytes]]:
        """Each key and its value's JSON. `long_list` comes empty, and its items follow with no key."""
        self._value_start = self._file.seek(0)
        texts = codecs.iterdecode(self._pieces(), self._encoding, "replace")
        # ijson's `items` has no limits, and its paths grow with the square of the depth.
        events = ijson.basic_parse(ijson.from_iter(map(str.encode, texts)), use_float=True)
        for kind, key in events:
            if kind == "map_key":
                first = next(events)
                if key == long_list and first[0] == "start_array":
                    yield key, b"[]"
                    for item in iter(events.__next__, ("end_array", None)):
                        yield None, self._value(item, events)
                else:
                    yield key, self._value(first, events)

    def _value(self, first: tuple[str, Any], events: Iterator[tuple[str, Any]]) -> bytes:
        builder, depth = ijson.ObjectBuilder(), 0
        for kind, value in islice(chain([first], events), MOST_EVENTS):
            builder.event(kind, value)
            if not 0 < (depth := depth + _DEPTHS.get(kind, 0)) < _DEEPEST:
                break
        if depth:
            raise ValueTooLarge
        self._value_start = self._file.tell()
        return msgspec.json.encode(builder.value)

    def _pieces(self) -> Iterator[bytes]:
        while piece := self._file.read(_PIECE_BYTES):
            if self._file.tell() - self._value_start > MOST_BYTES:
                raise ValueTooLarge
            yield piece


def _encoding_of(file: IO[bytes]) -> str:
    """An editor may have saved the file again, in UTF-16 or Windows' Western code page."""
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for piece in iter(partial(file.read, _PIECE_BYTES), b""):
            decoder.decode(piece)
    except UnicodeDecodeError:
        return "cp1252" if encoding == "utf-8" else encoding
    return encoding
