"""Puts phrases into one language. Babel is imported on first use, as `--help` needs none of it."""

import gettext
import io
import re
from collections.abc import Sequence
from functools import cache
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


class Words:
    """One language and the players' names. Call it with a phrase to get the sentence.

    The result is plain text: whoever shows it escapes it.
    """

    def __init__(self, language: str = LANGUAGES[0], names: Sequence[str] = ()) -> None:
        self.language = language if language in LANGUAGES else LANGUAGES[0]
        self._names = names

    def __call__(self, phrase: Phrase) -> str:
        def fill(found: re.Match[str]) -> str:
            name = found[1]
            return self._value(name, phrase.values[name]) if name in phrase.values else found[0]

        return PLACEHOLDER.sub(fill, self._template(phrase))

    def player(self, seat: int) -> str:
        name = self._names[seat - 1] if 1 <= seat <= len(self._names) else ""
        return name or self(say("common.seat", number=seat))

    def _template(self, phrase: Phrase) -> str:
        domain = phrase.key.partition(".")[0]
        if domain not in domains():
            return phrase.key
        translations = _translations(self.language, domain)
        count = phrase.values.get("count")
        if isinstance(count, int):
            counted = translations.ngettext(phrase.key, phrase.key, abs(count))
            if counted != phrase.key:
                return counted
        return translations.gettext(phrase.key)

    def _value(self, name: str, value: int | str | Phrase | list[int | str | Phrase]) -> str:
        if isinstance(value, list):
            from babel.lists import format_list

            return format_list([self._value(name, part) for part in value], locale=self.language)
        if isinstance(value, Phrase):
            return self(value)
        if isinstance(value, int) and (name in ("seat", "seats") or name.endswith("_seat")):
            return self.player(value)
        return str(value)
