"""Finds the owner's own deck lists in the data folder, under the names that such files end up with."""

import re
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS, find_game
from companion.user_files.textfile import parse_toml, read_text
from companion.wording import LANGUAGES, Phrase, Words, say

FOLDER = "decks"


def deck_file(data_folder: Path, game_id: str) -> Path | None:
    """Raises CompanionError where several files could be meant, and none has the exact name."""
    exact = data_folder / FOLDER / f"{game_id}.toml"
    if exact.exists():
        return exact
    found = [path for path in _candidates(data_folder) if _game_of(path) == game_id]
    if len(found) > 1:
        names = [str(path.relative_to(data_folder)) for path in found]
        raise CompanionError(say("common.decks-several", names=names, name=exact.name))
    return found[0] if found else None


def unused_deck_files(data_folder: Path) -> list[Phrase]:
    """A sentence for each file that somebody may take for their deck list, and that no game reads."""
    used = []
    for game_id in GAME_IDS:
        with suppress(CompanionError):
            used.append(deck_file(data_folder, game_id))
    names = [f"{game_id}.toml" for game_id in GAME_IDS]
    return [
        say("common.deck-unused", path=str(path), names=names)
        for path in _candidates(data_folder)
        # Windows and macOS find the exact name in any letter case.
        if not any(other and other.exists() and path.samefile(other) for other in used)
    ]


def _candidates(data_folder: Path) -> list[Path]:
    """All in `decks`, however that is spelt, and in its folders; and beside it, what has a game's name."""
    found = [path for path in data_folder.glob("*") if _named_game(path.name)]
    for folder in data_folder.glob("*"):
        if folder.name.lower() in (FOLDER, "deck"):
            found += [*folder.glob("*"), *folder.glob("*/*.toml")]
    return sorted(
        path
        for path in found
        if path.is_file() and not path.name.startswith(".") and path.name != "desktop.ini"
    )


def _game_of(path: Path) -> str | None:
    if _plain(path.name) != "data":
        return _named_game(path.name)
    # It has kept the name that it was copied under, so its folder or its keys must tell.
    fitting = [game_id for game_id in GAME_IDS if _fits(path, game_id)]
    return _named_game(path.parent.name) or (fitting[0] if len(fitting) == 1 else None)


def _named_game(name: str) -> str | None:
    for game_id in GAME_IDS:
        titles = (Words(language)(find_game(game_id).title) for language in LANGUAGES)
        if _plain(name) in map(_plain, (game_id, *titles)):
            return game_id
    return None


def _plain(name: str) -> str:
    """Notepad adds `.txt`, and a file manager that hides endings invites a second `.toml`."""
    return re.sub(r"(\.toml|\.txt)+$|[-_ ]", "", name.casefold())


def _fits(path: Path, game_id: str) -> bool:
    try:
        parse_toml(read_text(path), find_game(game_id).data_shape, str(path))
    except CompanionError:
        return False
    return True
