"""The games that are installed. Each is one package, which also holds its words."""

from importlib import import_module
from importlib.metadata import entry_points
from importlib.resources import files


def _own_games() -> dict[str, str]:
    """Each folder in `companion/builtin` that has a `game.py`, in the order of the packages' `RANK`."""
    names = sorted(path.name for path in files("companion.builtin").iterdir() if (path / "game.py").is_file())
    packages = {name.replace("_", "-"): f"companion.builtin.{name}" for name in names}
    return dict(
        sorted(packages.items(), key=lambda game: getattr(import_module(game[1]), "RANK", len(names)))
    )


_OWN = _own_games()

GAME_PACKAGES = _OWN | {
    entry.name: entry.module for entry in entry_points(group="companion.games") if entry.name not in _OWN
}
"""Each game's package by the game's id. Another distribution adds one with an entry point."""
