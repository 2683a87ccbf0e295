"""Gives the cause of an error: the system's in our own words, and a parser's in its own."""

import errno
import sqlite3

from companion.errors import CompanionError
from companion.errors.secrets import masked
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
# A parser may quote a whole value.
_LONGEST_MESSAGE = 200
_AT = " - at `$"


class BadValue(CompanionError, ValueError):
    """A wrong value in a file. It is a ValueError, so that msgspec adds the entry's place to it."""


def reason_for(error: BaseException) -> Phrase:
    """Part of a sentence, with no capital letter and no full stop."""
    for own in (error, error.__cause__):
        if isinstance(own, CompanionError):
            return own.phrase
    if isinstance(error, OSError | sqlite3.Error):
        return _system_reason(error)
    message = masked(str(error).partition(_AT)[0])
    return say("common.reason.parser", message=message[:_LONGEST_MESSAGE])


def place_of(error: BaseException) -> str:
    """Where msgspec found a wrong value, such as `single.mean.pays[0]`; empty at the top."""
    return str(error).partition(_AT)[2].strip(".`")


def _system_reason(error: OSError | sqlite3.Error) -> Phrase:
    if isinstance(error, OSError):
        name, code = _SYSTEM_ERRORS.get(error.errno or 0), errno.errorcode.get(error.errno or 0)
    else:
        name = _DATABASE_ERRORS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        code = getattr(error, "sqlite_errorname", None)
    return say(f"common.reason.{name}") if name else say("common.reason.code", code=code or "?")
