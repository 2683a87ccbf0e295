"""Reads the small text files that people write, however their editor saved them."""

import codecs
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.errors.reasons import place_of, reason_for
from companion.wording import say

T = TypeVar("T")

# Settings and decks are under 2 KB, and tomllib's memory grows with the square of a dotted key's length.
LIMIT_KB = 16


def read_text(path: Path, limit_kb: int = LIMIT_KB) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(limit_kb * 1024 + 1)
    except OSError as error:
        reason = reason_for(error)
        raise CompanionError(say("common.file-unreadable", path=str(path), reason=reason)) from error
    if len(raw) > limit_kb * 1024:
        raise CompanionError(say("common.file-too-large", path=str(path), limit_kb=limit_kb))
    return decode_text(raw, str(path))


def decode_text(raw: bytes, source: str) -> str:
    """UTF-8, UTF-16 with its mark, or Windows' Western code page; every line then ends in a line feed."""
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", "replace")
    if "\0" in text:
        raise CompanionError(say("common.file-not-text", path=source))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, shape: type[T], source: str) -> T:
    """Check TOML against a Struct with `rename="kebab"`. Keys may be in any case, with `_` for `-`."""
    try:
        document = _plain_keys(tomllib.loads(text), source)
    except (ValueError, RecursionError) as error:
        raise CompanionError(say("common.file-bad-toml", path=source, reason=reason_for(error))) from error
    return checked(document, shape, source)


def checked(document: object, shape: type[T], source: str) -> T:
    """Convert plain values to `shape`; an error names the entry."""
    try:
        return msgspec.convert(document, shape, strict=False)
    except msgspec.ValidationError as error:
        # The checks of the settings word their own errors, which only a terminal shows.
        own = error.__cause__ if type(error.__cause__) is ValueError else None
        reason = str(own).rstrip(".") if own else reason_for(error)
        raise CompanionError(
            say("common.file-bad-entry", path=source, entry=place_of(error) or "/", reason=reason)
        ) from error


def _plain_keys(value: Any, source: str) -> Any:
    if isinstance(value, list):
        return [_plain_keys(item, source) for item in value]
    if not isinstance(value, dict):
        return value
    plain = {}
    for key, item in value.items():
        name = key.lower().replace("_", "-")
        if name in plain:
            raise CompanionError(say("common.file-doubled-entry", path=source, entry=key))
        plain[name] = _plain_keys(item, source)
    return plain
