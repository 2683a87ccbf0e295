"""Puts the errors of parsers and of the system into our own words, since theirs are only English."""

import errno
import re
import sqlite3

from companion.errors import CompanionError
from companion.wording import Phrase, say

_SYSTEM_ERRORS = {
    errno.EACCES: "forbidden",
    errno.EPERM: "forbidden",
    errno.ENOENT: "not-found",
    errno.ENOTDIR: "not-a-folder",
    errno.EEXIST: "not-a-folder",
    errno.EISDIR: "is-a-folder",
    errno.EROFS: "read-only",
    errno.ENOSPC: "no-space",
    errno.EDQUOT: "no-space",
    errno.EFBIG: "no-space",
    errno.EIO: "input-output",
    errno.ENAMETOOLONG: "long-name",
}
_DATABASE_ERRORS = {
    sqlite3.SQLITE_BUSY: "in-use",
    sqlite3.SQLITE_READONLY: "read-only",
    sqlite3.SQLITE_IOERR: "input-output",
    sqlite3.SQLITE_CANTOPEN: "cannot-open",
}
# The first that matches msgspec's or tomllib's message gives the sentence and its values.
_PARSER_ERRORS = (
    ("truncated", r"was truncated|at end of document"),
    ("doubled", r"Cannot (?:overwrite|declare).*at line (?P<line>\d+)"),
    ("syntax", r"at line (?P<line>\d+), column (?P<column>\d+)"),
    ("missing-field", r"missing required field `(?P<name>[^`]{0,60})"),
    ("unknown-field", r"unknown field `(?P<name>[^`]{0,60})"),
    ("bad-value", r"Invalid (?:enum )?value (?P<value>.{0,60}?)(?: - at|$)"),
    ("length", r"of length (?P<limit>(?:[<>]= )?\d+)"),
    ("range", r"Expected `[^`]+` (?P<limit>[<>]=? \S+)"),
    ("needs-whole-number", r"Expected `int"),
    ("needs-number", r"Expected `float"),
    ("needs-switch", r"Expected `bool"),
    ("needs-text", r"Expected `str[^`]*`, got"),
    ("needs-list", r"Expected `array"),
    ("needs-table", r"Expected `object"),
    ("wrong-form", r"Expected `"),
)


class BadValue(CompanionError, ValueError):
    """A wrong value in a file. It is a ValueError, so that msgspec adds the entry's place to it."""


def reason_for(error: BaseException) -> Phrase:
    """Part of a sentence, with no capital letter and no full stop."""
    for own in (error, error.__cause__):
        if isinstance(own, CompanionError):
            return own.phrase
    if isinstance(error, OSError | sqlite3.Error):
        return _system_reason(error)
    for name, pattern in _PARSER_ERRORS:
        if found := re.search(pattern, str(error)):
            return say(f"common.reason.{name}", **found.groupdict())
    return say("common.reason.garbled")


def place_of(error: BaseException) -> Phrase | str:
    """Where msgspec found a wrong value, such as `beans no. 2.pays`; empty at the top."""
    return _counted_from_1(str(error).partition(" - at `$")[2].strip(".`"))


def _counted_from_1(place: str) -> Phrase | str:
    if item := re.fullmatch(r"(.*?)\[(\d+)\](.*)", place):
        return say(
            "common.reason.item", entry=item[1], number=int(item[2]) + 1, rest=_counted_from_1(item[3])
        )
    return place


def _system_reason(error: OSError | sqlite3.Error) -> Phrase:
    if isinstance(error, OSError):
        name, code = _SYSTEM_ERRORS.get(error.errno or 0), errno.errorcode.get(error.errno or 0)
    else:
        name = _DATABASE_ERRORS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        code = getattr(error, "sqlite_errorname", None)
    return say(f"common.reason.{name}") if name else say("common.reason.code", code=code or "?")
