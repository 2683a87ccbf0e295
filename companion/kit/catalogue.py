"""Every tag that exists, and what it stands for. People have printed these: the list only grows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from types import MappingProxyType
from typing import NamedTuple, NoReturn, TypeVar

from companion.errors import CompanionError
from companion.table.layout import EDITIONS
from companion.wording import say
from companion.wording.installed import GAME_PACKAGES

__all__ = ["Entry", "entries", "every_tag", "parse", "tag_names", "tag_texts", "tags_by_name"]

FORMAT_LINE = "format 1"
CATALOGUE_FILE = files("companion.kit") / "catalogue.txt"
CAMERA_TEST = "camera-test"
"""Stands in place of a game for the tags of the camera test, which are no pieces."""
ANSWERS = "answer-cards"
"""Does so for the Yes, No, Undo and Help cards, which belong to every game."""
SECOND_TAG = "/2"
"""Ends the name of a face's second tag."""

Texts = TypeVar("Texts")


class Entry(NamedTuple):
    tag: str
    game: str
    """The game's id; from the second edition on, a slash and the edition follow."""
    name: str
    """A face's id, BACK, or a mat tag's id."""


class _ByName(dict[str, Texts]):
    """Says what to do about a piece that its author has not given a tag yet."""

    def __missing__(self, name: str) -> NoReturn:
        raise CompanionError(say("kit.untagged", name=name))


def parse(text: str) -> tuple[Entry, ...]:
    first, *lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    if first != FORMAT_LINE:
        raise ValueError(f"The catalogue begins with {first!r}, not {FORMAT_LINE!r}")
    return tuple(Entry(*line.split()) for line in lines)


def file_of(game_id: str) -> Traversable:
    """A game from another distribution brings its tags along, in its package."""
    package = GAME_PACKAGES.get(game_id, "companion.")
    return CATALOGUE_FILE if package.startswith("companion.") else files(package) / CATALOGUE_FILE.name


@cache
def entries() -> tuple[Entry, ...]:
    found = parse(CATALOGUE_FILE.read_text(encoding="ascii"))
    for game_id in GAME_PACKAGES:
        if (file := file_of(game_id)) != CATALOGUE_FILE and file.is_file():
            try:
                brought = parse(file.read_text(encoding="ascii"))
            except (ValueError, TypeError) as error:
                raise CompanionError(say("kit.bad-catalogue", path=str(file))) from error
            if any(entry.game.partition("/")[0] != game_id for entry in brought):
                raise CompanionError(say("kit.bad-catalogue", path=str(file)))
            refuse_repeats(game_id, (entry.tag for entry in brought))
            refuse_repeats(game_id, (f"{entry.game} {entry.name}" for entry in brought))
            found += brought
    return found


def refuse_repeats(game_id: str, names: Iterable[str]) -> None:
    """The camera could not tell two things with one tag apart, and scores would be silently wrong."""
    for name, count in Counter(names).items():
        if count > 1:
            raise CompanionError(say("kit.tag-twice", game=game_id, name=name))


@cache
def every_tag() -> Sequence[str]:
    return tuple(dict.fromkeys(entry.tag for entry in entries()))


def section(game_id: str, edition: int) -> str:
    """What stands in an entry's `game` for an edition."""
    return game_id if edition == 1 else f"{game_id}/{edition}"


@cache
def tag_names(game_id: str, edition: int | None = None) -> Mapping[str, str]:
    """From a tag's text to the id of its face or mat tag, or BACK. Both tags of a card give the same id.

    With no edition, it has the tags of them all.
    """
    wanted = {section(game_id, each) for each in ([edition] if edition else EDITIONS)}
    return MappingProxyType(
        {entry.tag: entry.name.removesuffix(SECOND_TAG) for entry in entries() if entry.game in wanted}
    )


@cache
def tag_texts(game_id: str, edition: int | None = None) -> Mapping[str, tuple[str, ...]]:
    """From an id to the texts of its tags, in the order of `Shape.codes`; by default the newest edition's."""
    edition = edition or max((each for each in EDITIONS if tag_names(game_id, each)), default=1)
    texts: dict[str, tuple[str, ...]] = {}
    for text, name in tag_names(game_id, edition).items():
        texts[name] = (*texts.get(name, ()), text)
    return MappingProxyType(_ByName(texts))


@cache
def tags_by_name(game_id: str, edition: int | None = None) -> Mapping[str, str]:
    """From an id to the text of its first tag."""
    firsts = {name: texts[0] for name, texts in tag_texts(game_id, edition).items()}
    return MappingProxyType(_ByName(firsts))
