"""Scripts as files, so that a game which once went wrong stays the same when the bots change."""

import gzip
from dataclasses import fields
from pathlib import Path
from random import Random
from typing import get_type_hints

import msgspec

from companion.simulation.script import Script

# The bots' own tools. A stored script is finished, and needs neither.
_LEFT_OUT = ("random", "habits")


def store_script(path: Path, script: Script, seed: int) -> None:
    """As gzipped JSON. `seed` is that of the stage and the camera."""
    values = {field.name: getattr(script, field.name) for field in fields(Script)}
    # JSON has no infinity, which is these fields' default.
    kept = {name: value for name, value in values.items() if name not in _LEFT_OUT and value != float("inf")}
    path.write_bytes(gzip.compress(msgspec.json.encode({"seed": seed, "script": kept}), mtime=0))


def load_script(path: Path) -> tuple[Script, int]:
    stored, types = msgspec.json.decode(gzip.decompress(path.read_bytes())), get_type_hints(Script)
    values = {
        name: msgspec.convert(value, types[name], str_keys=True) for name, value in stored["script"].items()
    }
    values.setdefault("edition", 1)  # The oldest scripts name none.
    return Script(random=Random(stored["seed"]), **values), stored["seed"]
