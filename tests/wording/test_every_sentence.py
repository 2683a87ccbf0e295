"""No sentence is missing in either language, and none is asked for that does not exist."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from companion.games.shelf import GAME_IDS, find_game
from companion.wording import LANGUAGES
from companion.wording.words import PLACEHOLDER, domains, po_file
from web.views import ANIMALS, COLOURS

ROOT = Path(__file__).parents[2]
DOMAINS = sorted(domains())
SCRIPTS = sorted((ROOT / "web" / "pages").rglob("*.js"))
# Names and labels may be the same in both languages; from this many words on it is a forgotten translation.
SENTENCE_WORDS = 4


@cache
def sentences(language, domain=None):
    """Each key's forms: one, or the singular and the plural."""
    if domain is None:
        return {key: forms for each in DOMAINS for key, forms in sentences(language, each).items()}
    with po_file(language, domain).open("rb") as file:
        messages = [message for message in read_po(file, locale=language) if message.id]
    assert not [message.id for message in messages if message.fuzzy]
    return {
        message.id[0] if message.pluralizable else message.id: (
            tuple(message.string) if message.pluralizable else (message.string,)
        )
        for message in messages
    }


def placeholders(form):
    return set(PLACEHOLDER.findall(form))


def differences(english, german):
    found = [f"{key}: in one language only" for key in english.keys() ^ german.keys()]
    for key in english.keys() & german.keys():
        ours, theirs = english[key], german[key]
        if not all(form.strip() for form in ours + theirs):
            found.append(f"{key}: empty")
        elif len(ours) != len(theirs):
            found.append(f"{key}: plural forms differ")
        # A singular may spell its count out.
        elif placeholders(ours[-1]) != placeholders(theirs[-1]) or (
            placeholders(ours[0]) ^ placeholders(theirs[0])
        ) - {"count"}:
            found.append(f"{key}: placeholders differ")
        elif (
            ours == theirs and len(re.findall(r"[^\W\d]{2,}", PLACEHOLDER.sub("", ours[0]))) >= SENTENCE_WORDS
        ):
            found.append(f"{key}: not translated")
    return sorted(found)


@pytest.mark.parametrize("domain", DOMAINS)
def test_english_and_german_say_the_same_things(domain):
    assert differences(sentences("en", domain), sentences("de", domain)) == []
    assert [key for key in sentences("en", domain) if not key.startswith(f"{domain}.")] == []


@pytest.mark.parametrize(
    ("german", "complaint"),
    [
        ({}, "in one language only"),
        ({"a.b": ("",)}, "empty"),
        ({"a.b": ("{seat} ist dran", "{seat} sind dran")}, "plural forms differ"),
        ({"a.b": ("{platz} ist dran",)}, "placeholders differ"),
        ({"a.b": ("It is the turn of {seat}",)}, "not translated"),
    ],
)
def test_each_kind_of_gap_is_noticed(german, complaint):
    assert differences({"a.b": ("It is the turn of {seat}",)}, german) == [f"a.b: {complaint}"]


def calls(package, function):
    for path in sorted((ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == function and node.args:
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def unmet(key, call):
    """What is wrong with asking for this key with this call's values."""
    if key not in sentences("en"):
        return "no such sentence"
    given = {keyword.arg for keyword in call.keywords}
    forms = sentences("en")[key]
    needed = set().union(*map(placeholders, forms)) | ({"count"} if len(forms) > 1 else set())
    return f"lacks {sorted(needed - given)}" if None not in given and needed - given else None


def test_python_asks_only_for_sentences_that_exist_and_gives_their_values():
    asked = [
        (place, key, call) for place, call in calls("companion", "say") for key in literals(call.args[0])
    ]
    asked += [
        (place, f"page.error.{code}", call)
        for place, call in calls("web", "Denied")
        for code in literals(call.args[1])
    ]
    assert len(asked) > 100
    assert [f"{place} {key}: {unmet(key, call)}" for place, key, call in asked if unmet(key, call)] == []


def page_keys():
    """The keys that the pages name in full, and the beginnings of those that they put together."""
    source = "\n".join(path.read_text(encoding="utf-8") for path in SCRIPTS)
    whole = {f"page.{key}" for key in re.findall(r'\bt\(\s*"([^"]+)"', source)}
    return whole, tuple(f"page.{start}" for start in re.findall(r"\bt\(\s*`([^$`]+)\$", source))


def test_the_pages_ask_only_for_sentences_that_exist():
    whole, _ = page_keys()
    assert len(whole) > 100
    whole |= {f"page.animal.{animal}" for animal in ANIMALS} | {f"page.colour.{colour}" for colour in COLOURS}
    assert sorted(whole - sentences("en").keys()) == []


def test_the_pages_use_every_sentence_of_theirs():
    whole, beginnings = page_keys()
    assert [
        key for key in sentences("en", "page") if key not in whole and not key.startswith(beginnings)
    ] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_every_game_option_and_step_has_its_words(game_id, language):
    game = find_game(game_id)
    keys = ["title", "blurb", "score", *(f"step.{number + 1}" for number in range(len(game.steps_up)))]
    for option in game.options:
        keys += [f"option.{option.name}", f"option.{option.name}.help"]
        keys += [f"option.{option.name}.{value}" for value in option.values if not isinstance(value, bool)]
    assert [key for key in keys if f"{game_id}.{key}" not in sentences(language)] == []
