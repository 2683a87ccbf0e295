"""Puts phrases into one language. Babel is imported on first use, as `--help` needs none of it."""

import gettext
import io
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

from companion.wording.installed import GAME_PACKAGES
from companion.wording.phrase import Phrase, say

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

_DEFAULT = "en"
_FOLDERS = sorted(path.name for path in files("companion.wording").iterdir() if (path / "page.po").is_file())
LANGUAGES = (_DEFAULT, *(name for name in _FOLDERS if name != _DEFAULT))
"""A language is a folder of .po files. What it lacks is said in the first one."""
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def domains() -> frozenset[str]:
    folder = files("companion.wording") / LANGUAGES[0]
    own = (path.name.removesuffix(".po") for path in folder.iterdir() if path.name.endswith(".po"))
    return frozenset((*own, *GAME_PACKAGES))


def po_file(language: str, domain: str) -> Traversable:
    """A game's sentences lie in its package, and all others in this one."""
    if domain in GAME_PACKAGES:
        return files(GAME_PACKAGES[domain]) / f"{language}.po"
    return files("companion.wording") / language / f"{domain}.po"


@cache
def _translations(language: str, domain: str) -> gettext.NullTranslations:
    """Compiled on first use, so that the .po files need no build step."""
    from babel.messages.mofile import write_mo

    catalogue = _catalogue(language, domain)
    catalogue.fuzzy = False
    compiled = io.BytesIO()
    write_mo(compiled, catalogue)
    compiled.seek(0)
    translations = gettext.GNUTranslations(compiled)
    if language != _DEFAULT:
        translations.add_fallback(_translations(_DEFAULT, domain))
    return translations


def _catalogue(language: str, domain: str) -> "Catalog":
    from babel.messages.catalog import Catalog
    from babel.messages.pofile import read_po

    if not po_file(language, domain).is_file():
        return Catalog(language)
    with po_file(language, domain).open("rb") as source:
        return read_po(source, locale=language)


@cache
def templates(language: str, domain: str) -> dict[str, tuple[str, ...]]:
    """Each sentence's plural forms, by its key without the domain, for the pages to fill in."""
    found = {} if language == _DEFAULT else dict(templates(_DEFAULT, domain))
    for message in _catalogue(language, domain):
        key = message.id if isinstance(message.id, str) else message.id[0]
        forms = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
        if key and forms and all(forms):
            found[key.removeprefix(f"{domain}.")] = forms
    return found


@cache
def language_names() -> dict[str, str]:
    """The name of each language, in that language."""
    from babel import Locale

    return {code: Locale.parse(code).get_display_name() or code for code in LANGUAGES}


@lru_cache(maxsize=4096)
def _template(language: str, key: str, count: int | None) -> tuple[str, tuple[tuple[str, str], ...]]:
    """A sentence's beginning, and then each placeholder with the text that follows it."""
    domain, text = key.partition(".")[0], key
    if domain in domains():
        translations = _translations(language, domain)
        text = key if count is None else translations.ngettext(key, key, count)
        text = translations.gettext(key) if text == key else text
    parts = PLACEHOLDER.split(text)
    return parts[0], tuple(zip(parts[1::2], parts[2::2], strict=True))


@lru_cache(maxsize=64)
def _list_pattern(language: str, length: int) -> str:
    from babel.lists import format_list

    return format_list(["{}"] * length, locale=language)


class Words:
    """One language and the players' names. Call it with a phrase to get the sentence.

    The result is plain text: whoever shows it escapes it.
    """

    def __init__(self, language: str = LANGUAGES[0], names: Sequence[str] = ()) -> None:
        self.language = language if language in LANGUAGES else LANGUAGES[0]
        self._names = names

    def __call__(self, phrase: Phrase) -> str:
        count = phrase.values.get("count")
        text, places = _template(self.language, phrase.key, abs(count) if isinstance(count, int) else None)
        for name, after in places:
            text += self._value(name, phrase.values[name]) if name in phrase.values else f"{{{name}}}"
            text += after
        return text

    def player(self, seat: int) -> str:
        name = self._names[seat - 1] if 1 <= seat <= len(self._names) else ""
        return name or self(say("common.seat", number=seat))

    def _value(self, name: str, value: int | str | Phrase | list[int | str | Phrase]) -> str:
        if isinstance(value, list):
            return _list_pattern(self.language, len(value)).format(
                *(self._value(name, part) for part in value)
            )
        if isinstance(value, Phrase):
            return self(value)
        if isinstance(value, int) and (name in ("seat", "seats") or name.endswith("_seat")):
            return self.player(value)
        return str(value)
