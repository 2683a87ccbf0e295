"""Walks through a JSON file that may be far larger than memory, one value at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO

from companion.errors.reasons import BadValue
from companion.user_files.textfile import decode_text
from companion.wording import say

_CHUNK_CHARS = 256 * 1024
# An error this near the end of what has been read may only mean that more is needed.
_LONGEST_TOKEN = 16
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
# It only has to find where a value ends, so it keeps no object.
_SCANNER = json.JSONDecoder(object_pairs_hook=len)


class ValueTooLarge(Exception):
    pass


class JsonStream:
    """Reads a large JSON file a value at a time. Raises BadValue for what is not JSON."""

    def __init__(self, file: IO[bytes], largest_value_chars: int) -> None:
        file.seek(0)
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        self._source = codecs.getreader(encoding)(
            file, "surrogateescape" if encoding.startswith("utf-8") else "replace"
        )
        self._largest = largest_value_chars
        self._text, self._at = "", 0
        self._read_more()
        self.beginning = self._text

    def keys(self) -> Iterator[str]:
        """The keys of the object that comes next. After each, take its `value` or its `items`."""
        for _ in self._members("{", "}"):
            key = json.loads(self.value())
            self._take(":")
            yield key

    def items(self) -> Iterator[str]:
        """The values of the array that comes next."""
        return (self.value() for _ in self._members("[", "]"))

    def value(self) -> str:
        """The next value's text."""
        self._peek()
        while True:
            try:
                end = _SCANNER.raw_decode(self._text, self._at)[1]
            except json.JSONDecodeError as error:
                if len(self._text) - error.pos > _LONGEST_TOKEN and not error.msg.startswith("Unterminated"):
                    raise BadValue(say("common.reason.garbled")) from error
                if not self._read_more():
                    raise BadValue(say("common.reason.truncated")) from error
            else:
                if end < len(self._text) or not self._read_more():
                    text, self._at = self._text[self._at : end], end
                    return text if text.isascii() else decode_text(text.encode(errors="surrogateescape"), "")

    def end(self) -> None:
        if self._peek():
            raise BadValue(say("common.reason.garbled"))

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self._peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _take(self, expected: str) -> str:
        found = self._peek()
        if not found or found not in expected:
            raise BadValue(say("common.reason.garbled" if found else "common.reason.truncated"))
        self._at += 1
        return found

    def _peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            found = _NOT_SPACE.search(self._text, self._at)
            self._at = found.start() if found else len(self._text)
            if found or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        waiting = len(self._text) - self._at
        if waiting > self._largest:
            raise ValueTooLarge
        more = self._source.read(max(_CHUNK_CHARS, min(waiting, self._largest - waiting)))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
