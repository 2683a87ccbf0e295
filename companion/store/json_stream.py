"""Takes the members of a JSON object from a file that may be far larger than memory."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import msgspec

_PIECE_BYTES = 64 * 1024
# Several matches' worth, so that a value is seldom parsed in vain.
_PIECES_AHEAD = 3
# What one value may take of the file, and how many parts it may have, each of which can cost 80 bytes.
MOST_BYTES = 16 * 1024 * 1024
MOST_PARTS = 2_500_000
_DEEPEST = 63
# No word, number or escape that is cut off leaves more than this after the place of the error.
_CUT_OFF_CHARS = 6
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_AS_SQUARE = bytes.maketrans(b"{}", b"[]")
_ALL_BUT_BRACKETS_AND_QUOTES = bytes(set(range(256)) - set(b'[]{}"'))


class ValueTooLarge(Exception):
    pass


class NotJson(ValueError):
    def __init__(self, *, truncated: bool = False) -> None:
        self.truncated = truncated


def _refuse(_constant: str) -> None:
    raise NotJson


_DECODER = json.JSONDecoder(parse_constant=_refuse)


class JsonStream:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._encoding = _encoding_of(file)
        file.seek(0)
        self.beginning = file.read(_PIECE_BYTES).decode(self._encoding, "replace")

    def members(self, long_list: str) -> Iterator[tuple[str | None, bytes]]:
        """Each key and its value's JSON. `long_list` comes empty, and its items follow with no key.

        An item that is an object on a line of its own is passed on unparsed, and so may yet be malformed.
        """
        self._file.seek(0)
        text = _Text(codecs.iterdecode(_pieces(self._file), self._encoding, "replace"))
        for _ in text.items("{", "}"):
            key = text.value()
            text.take(":")
            if not isinstance(key, str):
                raise NotJson
            if key == long_list and text.peek() == "[":
                yield key, b"[]"
                for _ in text.items("[", "]"):
                    yield None, text.object_line() or _encoded(text.value())
            else:
                yield key, _encoded(text.value())
        if text.peek():
            raise NotJson


class _Text:
    """The part of the file that has been read and not yet parsed."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._ahead = pieces, ""

    def peek(self) -> str:
        """The next character that is not a space; none at the end."""
        while not (found := _NOT_SPACE.search(self._ahead)):
            self._ahead = ""
            if not self._read_up_to(1):
                return ""
        self._ahead = self._ahead[found.start() :]
        return found[0]

    def take(self, mark: str) -> None:
        if (found := self.peek()) != mark:
            raise NotJson(truncated=not found)
        self._ahead = self._ahead[1:]

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops at each item of a list or object, for the caller to take it."""
        self.take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self.take(",")
                yield
        self.take(closing)

    def object_line(self) -> bytes | None:
        """Takes the rest of the line if its brackets are those of one object, as in an export."""
        self.peek()
        self._read_up_to(_PIECES_AHEAD * _PIECE_BYTES)
        line = self._ahead[: self._ahead.find("\n") + 1].rstrip(",\r\n")
        if line[:1] + line[-1:] != "{}" or not _closes_within((text := line.encode())[1:-1], _DEEPEST - 1):
            return None
        self._ahead = self._ahead[len(line) :]
        return text

    def value(self) -> Any:
        self.peek()
        wanted = _PIECES_AHEAD * _PIECE_BYTES
        while True:
            has_more, ahead = self._read_up_to(wanted), self._ahead
            if len(ahead) > MOST_BYTES or (len(ahead) > MOST_PARTS and parts_in(ahead) > MOST_PARTS):
                raise ValueTooLarge
            try:
                value, end = _DECODER.raw_decode(ahead)
            except RecursionError:
                raise ValueTooLarge from None
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or error.pos >= len(ahead) - _CUT_OFF_CHARS
                if not (cut_off and has_more):
                    raise NotJson(truncated=cut_off) from error
            else:
                self._ahead = ahead[end:]
                return value
            wanted = len(ahead) * 9 // 8

    def _read_up_to(self, length: int) -> bool:
        """False if the file ends first."""
        while len(self._ahead) < length:
            if (piece := next(self._pieces, None)) is None:
                return False
            self._ahead += piece
        return True


def parts_in(text: str) -> int:
    """Keys and values, at most."""
    return sum(map(text.count, "[{:,"))


def _encoded(value: Any) -> bytes:
    try:
        text = msgspec.json.encode(value)
    except UnicodeError as error:
        raise NotJson from error
    except RecursionError:
        raise ValueTooLarge from None
    if not _closes_within(text, _DEEPEST):
        raise ValueTooLarge
    return text


def _closes_within(text: bytes, levels: int) -> bool:
    """Takes the innermost brackets away, level by level, which is far quicker than a walk in Python."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in text else text
    marks = unescaped.translate(_AS_SQUARE, _ALL_BUT_BRACKETS_AND_QUOTES)
    outside_texts = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    for _ in range(levels):
        outside_texts = outside_texts.replace(b"[]", b"")
    return not outside_texts


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _PIECE_BYTES), b"")


def _encoding_of(file: IO[bytes]) -> str:
    """An editor may have saved the file again, in UTF-16 or Windows' Western code page."""
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for piece in _pieces(file):
            decoder.decode(piece)
    except UnicodeDecodeError:
        return "cp1252" if encoding == "utf-8" else encoding
    return encoding
