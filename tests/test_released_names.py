"""A program that was written against a released version keeps working."""

import inspect
import json
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from companion._moved import MOVED, RENAMED_ATTRIBUTES

RELEASED = json.loads((Path(__file__).parents[1] / "fixtures" / "released" / "names-1.json").read_text())


def has_member(owner, name):
    """Fields that are only set on instances are looked for in the source of the class and its bases."""
    sources = (inspect.getsource(base) for base in owner.__mro__ if base.__module__.count("."))
    return hasattr(owner, name) or any(f"self.{name}" in text or f"    {name}:" in text for text in sources)


def breaks(thing, arguments):
    """How a call with these arguments, by position or by name, would now fail."""
    now = inspect.signature(thing).parameters
    if list(now)[: len(arguments)] != arguments and not set(arguments) <= keywords_kept(now, arguments):
        return [f"takes {list(now)}, not {arguments}"]
    added = (now[name] for name in now if name not in arguments)
    return [f"needs {new.name}" for new in added if new.default is new.empty and "VAR" not in new.kind.name]


def keywords_kept(now, arguments):
    in_place = {name for name, old in zip(now, arguments, strict=False) if name == old}
    return in_place | {name for name in now if now[name].kind is inspect.Parameter.KEYWORD_ONLY}


def test_every_released_name_keeps_its_path_arguments_and_members():
    broken = []
    for path, released in RELEASED.items():
        thing = resolve_name(path)
        if "arguments" in released:
            broken += [f"{path} {why}" for why in breaks(thing, released["arguments"])]
        for name, arguments in released.get("members", {}).items():
            if not has_member(thing, name):
                broken.append(f"{path} has lost {name}")
            elif arguments is not None:
                broken += [f"{path}.{name} {why}" for why in breaks(getattr(thing, name), arguments)]
    assert broken == []


@pytest.mark.parametrize(
    ("now", "complaint"),
    [(lambda b, a: 0, "takes"), (lambda a: 0, "takes"), (lambda a, b, c: 0, "needs c")],
)
def test_a_changed_signature_is_noticed(now, complaint):
    assert complaint in breaks(now, ["a", "b"])[0]


def test_an_old_path_gives_the_very_thing_that_moved():
    assert [old for old, new in MOVED.items() if resolve_name(old) is not resolve_name(new)] == []


@pytest.mark.parametrize(("old", "new"), RENAMED_ATTRIBUTES.items())
def test_a_renamed_attribute_is_read_and_set_under_its_old_name(old, new):
    owner, _, name = old.rpartition(".")
    thing = object.__new__(resolve_name(owner))
    setattr(thing, name, 1)
    assert (vars(thing), getattr(thing, name)) == ({new: 1}, 1)
    assert f"self.{new}" in inspect.getsource(type(thing))


def test_the_other_packages_keep_their_names_without_the_application():
    paths = [path for path in RELEASED if not path.startswith("companion")]
    program = (
        f"import sys, pkgutil; [*map(pkgutil.resolve_name, {paths})]; sys.exit('companion' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1]).returncode == 0
