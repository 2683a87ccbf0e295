"""`companion print`: a game's kit as a PDF."""

import json
from pathlib import Path

import click

from companion.cli.options import deck_option, game_argument, set_option
from companion.errors import CompanionError
from companion.games.shelf import set_up
from companion.kit.catalogue import CAMERA_TEST
from companion.kit.printing import camera_test, make_kit, reprint
from companion.kit.sheets import PAPERS
from companion.wording import LANGUAGES, Words, say

_FILE = click.Path(dir_okay=False, path_type=Path)
# Naming one of these asks for that deck alone.
_DECK_OPTIONS = {"level", "deck"}


@click.command("print")
@game_argument
@click.option("--out", type=_FILE, required=True, help="The PDF to write.")
@click.option("--manifest", type=_FILE, help="Also write where every piece is in the PDF, as JSON.")
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@click.option("--players", type=int, help="Print mats for this many. The default is the most.")
@set_option
@deck_option
@click.option(
    "--language", type=click.Choice(LANGUAGES, case_sensitive=False), default="en", show_default=True
)
@click.option("--only", multiple=True, metavar="ID,ID", help="Reprint only these pieces or mats.")
def command(
    game: str,
    out: Path,
    manifest: Path | None,
    paper: str,
    players: int | None,
    options: dict[str, str],
    deck_file: Path | None,
    language: str,
    only: tuple[str, ...],
) -> None:
    """Make a game's kit to print.

    GAME is bubble-bomb, bohnanza or quanto; camera-test gives one sheet to try the camera with.
    """
    words = Words(language)
    files = [path.resolve() for path in (out, manifest, deck_file) if path]
    if len(set(files)) < len(files):
        raise CompanionError(say("kit.same-file"))
    if game == CAMERA_TEST:
        if manifest or only or options or deck_file or players:
            raise CompanionError(say("kit.test.no-options"))
        _save({out: camera_test(paper, language)})
        click.echo(words(say("kit.saved", path=click.format_filename(out), count=1)))
        return
    setup = set_up(game, players, options, deck_file=deck_file)
    if only:
        kit = reprint(
            setup, [name for names in only for name in names.replace(",", " ").split()], paper, language
        )
    else:
        whole = _DECK_OPTIONS.isdisjoint(name.strip().lower() for name in options)
        kit = make_kit(setup, paper, language, whole=whole)
    _save({out: kit.pdf, **({manifest: json.dumps(kit.manifest).encode() + b"\n"} if manifest else {})})
    for phrase in (say("kit.saved", path=click.format_filename(out), count=kit.pages), *kit.contents):
        click.echo(words(phrase))


def _save(contents: dict[Path, bytes]) -> None:
    for path in contents:
        if not path.parent.is_dir():
            raise CompanionError(say("kit.no-folder", path=str(path), folder=str(path.parent)))
    for path, content in contents.items():
        try:
            path.write_bytes(content)
        except OSError as error:
            raise CompanionError(
                say("kit.unwritable", path=str(path), reason=error.strerror or "")
            ) from error
