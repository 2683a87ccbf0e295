"""Puts phrases into one language."""

import gettext
import io
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from companion.wording.phrase import Phrase, say

LANGUAGES = ("en", "de")
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def domains() -> frozenset[str]:
    folder = files("companion.wording") / LANGUAGES[0]
    return frozenset(path.name.removesuffix(".po") for path in folder.iterdir() if path.name.endswith(".po"))


@cache
def _translations(language: str, domain: str) -> gettext.NullTranslations:
    """Compiled on first use, so that the .po files need no build step."""
    with (files("companion.wording") / language / f"{domain}.po").open("rb") as source:
        catalogue = read_po(source, locale=language)
    catalogue.fuzzy = False
    compiled = io.BytesIO()
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


class Words:
    """Call it with a phrase. The result is plain text: whoever shows it escapes it."""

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
            return format_list([self._value(name, part) for part in value], locale=self.language)
        if isinstance(value, Phrase):
            return self(value)
        if isinstance(value, int) and (name in ("seat", "seats") or name.endswith("_seat")):
            return self.player(value)
        return str(value)
