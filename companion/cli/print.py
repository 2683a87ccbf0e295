"""`companion print`: a game's kit as a PDF."""

import json
from pathlib import Path

import click

from companion.cli.options import deck_option, edition_option, game_argument, set_option
from companion.cli.output import write_files
from companion.errors import CompanionError
from companion.games.game import STARTER, Setup
from companion.games.shelf import GAME_IDS, set_up
from companion.kit.catalogue import ANSWERS, CAMERA_TEST
from companion.kit.images import piece_images
from companion.kit.printing import Kit, answer_cards, camera_test, make_kit, phone_stand, reprint
from companion.kit.sheets import PAPERS
from companion.wording import LANGUAGES, Words, say

_FILE = click.Path(dir_okay=False, path_type=Path)
_STAND = "stand"
# Naming one of these asks for that deck alone.
_DECK_OPTIONS = {"level", "deck"}


@click.command("print", epilog=f"The games: {', '.join(GAME_IDS)}.")
@game_argument
@click.option("--out", type=_FILE, help="The PDF to write.")
@click.option("--manifest", type=_FILE, help="Also write where every piece is in the PDF, as JSON.")
@click.option(
    "--images",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each piece into this folder as a PNG with bleed, for a print service.",
)
@click.option(
    "--starter", is_flag=True, help="A short game on a few sheets of plain paper, for two or three."
)
@click.option("--stickers", is_flag=True, help="Labels for the boxed game's pieces, and mats for their size.")
@click.option(
    "--round", "round_labels", is_flag=True, help="Chips and tiles on round labels, not as squares."
)
@click.option("--low-ink", is_flag=True, help="Leave out the coloured grounds.")
@edition_option
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@click.option(
    "--players", type=int, help="Print mats for this many. The default is the most, or two with --starter."
)
@set_option
@deck_option
@click.option(
    "--language", type=click.Choice(LANGUAGES, case_sensitive=False), default="en", show_default=True
)
@click.option("--only", multiple=True, metavar="ID,ID", help="Reprint only these pieces or mats.")
def command(
    game: str,
    out: Path | None,
    manifest: Path | None,
    paper: str,
    players: int | None,
    options: dict[str, str],
    deck_file: Path | None,
    language: str,
    only: tuple[str, ...],
    edition: int | None = None,
    images: Path | None = None,
    starter: bool = False,
    stickers: bool = False,
    round_labels: bool = False,
    low_ink: bool = False,
) -> None:
    """Make a game's kit to print.

    GAME is one of those below, answer-cards for the Yes, No, Undo and Help cards, camera-test for a sheet
    to try the camera with, or stand for a phone stand.
    """
    words = Words(language)
    if starter:
        options = {**options, STARTER.name: "true"}
    files = [path.resolve() for path in (out, manifest, images, deck_file) if path]
    if len(set(files)) < len(files):
        raise CompanionError(say("kit.same-file"))
    if out is None and (manifest or not images):
        raise CompanionError(say("kit.no-output"))
    extras = images, only, options, deck_file, players, stickers, round_labels, low_ink
    if game == ANSWERS:
        if any(extras):
            raise CompanionError(say("kit.answer.no-options"))
        _write(None, answer_cards(paper, language), paper, words, out=out, manifest=manifest, images=None)
        return
    if game in (CAMERA_TEST, _STAND):
        if out is None or manifest or any(extras):
            raise CompanionError(say("kit.test.no-options"))
        _save(
            {
                out: phone_stand(paper, language)
                if game == _STAND
                else camera_test(paper, language, edition=edition)
            }
        )
        click.echo(words(say("kit.saved", path=click.format_filename(out), count=1)))
        return
    setup = set_up(game, players, options, deck_file=deck_file)
    if setup.is_starter and (deck_file or images):
        raise CompanionError(say("kit.starter.as-it-is"))
    if stickers:
        setup = setup.with_stickers()
    if stickers and images:
        raise CompanionError(say("kit.stickers.no-images"))
    whole = _DECK_OPTIONS.isdisjoint(name.strip().lower() for name in options)
    finish = {"round_labels": round_labels, "low_ink": low_ink}
    if only:
        ids = [name for names in only for name in names.replace(",", " ").split()]
        kit = reprint(setup, ids, paper, language, edition=edition, whole=whole, **finish)
    else:
        kit = make_kit(setup, paper, language, whole=whole, edition=edition, **finish)
    _write(setup, kit, paper, words, out=out, manifest=manifest, images=images)


def _write(
    setup: Setup | None,
    kit: Kit,
    paper: str,
    words: Words,
    *,
    out: Path | None,
    manifest: Path | None,
    images: Path | None,
) -> None:
    contents, said = {}, []
    if out:
        contents[out] = kit.pdf
        said += [
            say("kit.saved", path=click.format_filename(out), count=kit.pages),
            kit.effort.phrase(paper),
            *kit.contents,
        ]
    if manifest:
        contents[manifest] = json.dumps(kit.manifest).encode() + b"\n"
    if images and setup:
        pictures = {images / name: png for name, png in piece_images(setup, kit, words)}
        contents |= pictures
        said.append(say("kit.saved-images", path=click.format_filename(images), count=len(pictures)))
    _save(contents, images)
    for phrase in said:
        click.echo(words(phrase))


def _save(contents: dict[Path, bytes], new_folder: Path | None = None) -> None:
    for path in contents:
        folder = path.parent.parent if path.parent == new_folder else path.parent
        if not folder.is_dir():
            raise CompanionError(say("kit.no-folder", path=str(path), folder=str(folder)))
    write_files(contents, make_folders=True)
