"""Keeps released import paths working, from the table in `moved.toml`."""

import sys
import tomllib
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.resources import files
from pkgutil import resolve_name
from types import ModuleType

_TABLE: dict[str, str] = tomllib.loads((files(__package__) / "moved.toml").read_text(encoding="utf-8"))
RENAMED_ATTRIBUTES = {old: new for old, new in _TABLE.items() if "." in old.partition(":")[2]}
MOVED = {old: new for old, new in _TABLE.items() if old not in RENAMED_ATTRIBUTES}


def _lend_moved_names(module: ModuleType, old_path: str) -> None:
    """Give the module the names that once stood at `old_path`. They are looked up when first used."""
    otherwise = vars(module).get("__getattr__")

    def moved_name(name: str) -> object:
        if (new := MOVED.get(f"{old_path}:{name}")) is not None:
            return resolve_name(new)
        if (submodule := f"{old_path}.{name}") in MOVED:
            return import_module(submodule)
        if otherwise is not None:
            return otherwise(name)
        raise AttributeError(f"module {old_path!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = moved_name


def _lend_renamed_attributes(module: ModuleType) -> None:
    for old, new in RENAMED_ATTRIBUTES.items():
        path, _, attribute = old.partition(":")
        if path == module.__name__:
            class_name, name = attribute.split(".")
            setattr(getattr(module, class_name), name, _forwarding_to(new))


def _forwarding_to(name: str) -> property:
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


class _Alias(Loader):
    """Loads a module that has moved: the old path and the new one are the same module."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
        _lend_moved_names(sys.modules[module.__name__], module.__name__)


class _Lender(SourceFileLoader):
    """Loads a module that has stayed, though some of its names have moved."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _lend_renamed_attributes(module)
        _lend_moved_names(module, module.__name__)


class Finder(MetaPathFinder):
    _LENDERS = frozenset(old.partition(":")[0] for old in _TABLE if ":" in old)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname in MOVED:
            return ModuleSpec(fullname, _Alias())
        spec = PathFinder.find_spec(fullname, path) if fullname in self._LENDERS else None
        if spec is not None and spec.origin is not None:
            spec.loader = _Lender(fullname, spec.origin)
        return spec
