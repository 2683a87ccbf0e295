"""A sentence before it has a language: a stable key and its values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import msgspec


class Phrase(msgspec.Struct, frozen=True, omit_defaults=True):
    """A sentence in no language yet: a key, and the values to fill in.

    `key` is a msgid, whose part before the first dot names its .po file. Logs store keys: keep them.
    """

    key: str
    values: dict[str, int | str | Phrase | list[int | str | Phrase]] = {}


_SINGLE = (int, str, Phrase)


def say(key: str, /, **values: int | str | Phrase | Sequence[int | str | Phrase]) -> Phrase:
    """Make a phrase.

    `count` picks the plural form. A value called `seat`, `seats` or `..._seat` is worded as the player's
    name. A sequence is worded as a list: "3, 5 and 7".
    """
    stored: dict[str, Any] = values
    for name, value in values.items():
        if not isinstance(value, _SINGLE):
            stored[name] = list(value)
    return Phrase(key, stored)
