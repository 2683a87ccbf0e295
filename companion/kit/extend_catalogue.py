"""`python -m companion.kit.extend_catalogue [GAME]` tags every face and mat tag that has no text yet."""

from pathlib import Path
from zlib import crc32

import click

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS, find_game
from companion.kit.catalogue import (
    ANSWERS,
    CAMERA_TEST,
    FORMAT_LINE,
    SECOND_TAG,
    Entry,
    entries,
    file_of,
    parse,
    section,
)
from companion.kit.editions import check_tags
from companion.table.answer_cards import ANSWER_CARDS
from companion.table.layout import EDITIONS
from companion.table.pieces import BACK_FACE
from vision.tag import distant_texts


def names_to_tag(game_id: str, edition: int = 1) -> list[str]:
    if game_id == CAMERA_TEST:
        return [f"test{number}" for number in range(1, 6)]
    if game_id == ANSWERS:
        return list(ANSWER_CARDS) if edition == 1 else []
    check_tags(game_id)
    game = find_game(game_id)
    layouts = [layout for layout in game.layouts if layout.edition == edition]
    if not layouts:
        return []
    faces = [BACK_FACE] if layouts[0].back else []
    faces += [face for piece in game.every_piece for face in piece.faces]
    return [
        *dict.fromkeys(tag.id for layout in layouts for mat in layout.mats for tag in mat.tags),
        *(
            face.id + ending
            for face in faces
            for ending in (("", SECOND_TAG) if layouts[0].shape_of(face).two_tags else ("",))
        ),
    ]


def extend(path: Path, game_id: str = CAMERA_TEST) -> list[Entry]:
    """Append to the catalogue in `path`, and return what is new.

    It is the one that holds that game's tags: by default the Companion's own.
    """
    games = [game for game in (*GAME_IDS, CAMERA_TEST, ANSWERS) if file_of(game) == file_of(game_id)]
    old = parse(path.read_text(encoding="ascii")) if path.exists() else ()
    tagged = {(entry.game, entry.name) for entry in old}
    missing = [
        (section(game, edition), name)
        for edition in EDITIONS
        for game in games
        for name in names_to_tag(game, edition)
        if (section(game, edition), name) not in tagged
    ]
    others = [entry for entry in entries() if entry.game.partition("/")[0] not in games]
    # Two authors who do not know of each other must not draw the same texts.
    seed = 0 if CAMERA_TEST in games else crc32(game_id.encode())
    texts = distant_texts(len(missing), [entry.tag for entry in (*others, *old)], seed)
    new = [Entry(text, game, name) for text, (game, name) in zip(texts, missing, strict=True)]
    heading = [] if path.exists() else [FORMAT_LINE]
    with path.open("a", encoding="ascii") as file:
        file.writelines(line + "\n" for line in (*heading, *map(" ".join, new)))
    return new


@click.command()
@click.argument("game", type=click.Choice(GAME_IDS), required=False)
def _command(game: str | None) -> None:
    """Tag what has no tag yet: in the Companion's own games, or in GAME from another distribution."""
    path = Path(str(file_of(game or CAMERA_TEST)))
    try:
        click.echo(f"Added {len(extend(path, game or CAMERA_TEST))} tags to {path}.")
    except CompanionError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    _command()
