"""`python -m companion.kit.extend_catalogue` gives a tag to every face and mat tag that has none yet."""

from pathlib import Path

import click

from companion.games.shelf import GAME_IDS, find_game
from companion.kit.catalogue import CAMERA_TEST, CATALOGUE_FILE, Entry, parse
from companion.table.pieces import BACK
from vision.tag import distant_texts


def names_to_tag(game_id: str) -> list[str]:
    if game_id == CAMERA_TEST:
        return [f"test{number}" for number in range(1, 6)]
    game = find_game(game_id)
    return [
        *(tag.id for mat in game.layout.mats for tag in mat.tags),
        *([BACK] if game.layout.back else []),
        *(face.id for piece in game.every_piece for face in piece.faces),
    ]


def extend(path: Path) -> list[Entry]:
    """Append to the catalogue in `path`, and return what is new."""
    old = parse(path.read_text(encoding="ascii"))
    tagged = {(entry.game, entry.name) for entry in old}
    missing = [
        (game, name)
        for game in (*GAME_IDS, CAMERA_TEST)
        for name in names_to_tag(game)
        if (game, name) not in tagged
    ]
    texts = distant_texts(len(missing), [entry.tag for entry in old])
    new = [Entry(text, game, name) for text, (game, name) in zip(texts, missing, strict=True)]
    with path.open("a", encoding="ascii") as file:
        file.writelines(" ".join(entry) + "\n" for entry in new)
    return new


if __name__ == "__main__":
    click.echo(f"Added {len(extend(Path(str(CATALOGUE_FILE))))} tags to {CATALOGUE_FILE}.")
