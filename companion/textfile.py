"""Reads the small text files that people write, however their editor saved them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.wording import say

T = TypeVar("T")

# Settings and decks are a few KB, and a whole evening's presses under 100.
LIMIT_KB = 1024


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(LIMIT_KB * 1024 + 1)
    except OSError as error:
        reason = error.strerror or str(error)
        raise CompanionError(say("common.file-unreadable", path=str(path), reason=reason)) from error
    if len(raw) > LIMIT_KB * 1024:
        raise CompanionError(say("common.file-too-large", path=str(path), limit_kb=LIMIT_KB))
    return decode_text(raw, str(path))


def decode_text(raw: bytes, source: str) -> str:
    """UTF-8, UTF-16 with its mark, or Windows' Western code page; every line then ends in a line feed."""
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise CompanionError(say("common.file-not-text", path=source))


def parse_toml(text: str, shape: type[T], source: str) -> T:
    """Check TOML against a Struct with `rename="kebab"`. Keys may be in any case, with `_` for `-`."""
    try:
        document = _plain_keys(tomllib.loads(text), source)
    except (ValueError, RecursionError) as error:
        raise CompanionError(say("common.file-bad-toml", path=source, reason=str(error))) from error
    return checked(document, shape, source)


def checked(document: object, shape: type[T], source: str) -> T:
    """Convert plain values to `shape`; an error names the entry, counting list items from 1."""
    try:
        return msgspec.convert(document, shape, strict=False)
    except msgspec.ValidationError as error:
        reason, _, place = str(error).partition(" - at `$")
        entry = re.sub(r"\[(\d+)\]", lambda index: f" no. {int(index[1]) + 1}", place.strip(".`"))
        raise CompanionError(
            say("common.file-bad-entry", path=source, entry=entry or "(top)", reason=reason.rstrip("."))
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
