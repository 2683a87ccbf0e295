"""Every tag that exists, and what it stands for. People have printed these: the list only grows."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import NamedTuple

FORMAT_LINE = "format 1"
CATALOGUE_FILE = files("companion.kit") / "catalogue.txt"
CAMERA_TEST = "camera-test"
"""Stands in place of a game for the tags of the camera test, which are no pieces."""


class Entry(NamedTuple):
    tag: str
    game: str
    name: str
    """A face's id, BACK, or a mat tag's id."""


def parse(text: str) -> tuple[Entry, ...]:
    first, *lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    if first != FORMAT_LINE:
        raise ValueError(f"The catalogue begins with {first!r}, not {FORMAT_LINE!r}")
    return tuple(Entry(*line.split()) for line in lines)


@cache
def entries() -> tuple[Entry, ...]:
    return parse(CATALOGUE_FILE.read_text(encoding="ascii"))


@cache
def every_tag() -> Sequence[str]:
    return tuple(entry.tag for entry in entries())


@cache
def tag_names(game_id: str) -> Mapping[str, str]:
    """From a tag's text to the id of its face or mat tag, or BACK."""
    return MappingProxyType({entry.tag: entry.name for entry in entries() if entry.game == game_id})


@cache
def tags_by_name(game_id: str) -> Mapping[str, str]:
    return MappingProxyType({name: tag for tag, name in tag_names(game_id).items()})
