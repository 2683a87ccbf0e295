"""Exports and imports, which may be too large for memory."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct


class Download(NamedTuple):
    name: str
    media_type: str
    chunks: Iterator[bytes]


class Imported(Struct, frozen=True):
    """What an import did with the file's matches."""

    imported: int
    """New here."""
    updated: int
    """They got the later moves that the file has."""
    passed_over: int
    summary: tuple[str, ...]
    """Sentences about the matches that were not new, the players, and a file that was changed."""


class ImportStatus(Struct, frozen=True):
    """How far the latest import has got, and how it ended."""

    number: int = 0
    """Rises with each import."""
    running: bool = False
    percent: int = 0
    imported: int = 0
    summary: tuple[str, ...] | None = None
    error: str | None = None
