"""Keeps a camera's password out of errors, wherever its address was typed by mistake."""

import re

from companion.wording.phrase import Phrase

_HIDDEN = "***"
_SECRET = re.compile(
    r"""
    (?<=\w):(?![\\/]) [^@]{0,1000} @   # name:password@, but not a drive's colon
    | \w\w:/+ [^/:]* : (?!\d{1,5}(/|$))  # scheme://name:password with the @ mistyped, but not a port
    | \w\w:/+ [^/@]{0,1000} @ | @ (\d+(\.\d+){3} | [\w.-]{1,253}:\d)  # with the colon mistyped
    | [?&]\w+= | (password|passwd|pwd)=
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_secrets(phrase: Phrase) -> Phrase:
    def shown(value: int | str | Phrase) -> int | str | Phrase:
        if isinstance(value, Phrase):
            return without_secrets(value)
        return masked(value) if isinstance(value, str) else value

    values = {
        name: [shown(item) for item in value] if isinstance(value, list) else shown(value)
        for name, value in phrase.values.items()
    }
    return Phrase(phrase.key, values)


def masked(text: str) -> str:
    """Hidden whole if it may hold a password, which can have any letter in it."""
    return _HIDDEN if holds_secret(text) else text


def holds_secret(text: str) -> bool:
    return bool(_SECRET.search(text))
