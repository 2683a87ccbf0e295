"""`companion join`: the table's address and join QR."""

import io
from pathlib import Path
from urllib.parse import urlsplit

import click
import segno

from companion.cli.options import settings_option
from companion.cli.serving import data_dir_option, host_option, port_option, with_flags
from companion.errors import CompanionError
from companion.service.address import listening, table_address
from companion.service.keys import KeyFile
from companion.settings import load_settings
from companion.store.store import make_folder
from companion.wording import LANGUAGES, Words, say
from web.access import join_url


@click.command()
@click.option("--out", type=click.Path(path_type=Path), help="Save a card to print, as a PDF file.")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4")
@click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False))
@click.option("--new-code", is_flag=True, help="Make a new code, which signs every phone out.")
@host_option
@port_option
@data_dir_option
@settings_option
def command(
    out: Path | None,
    paper: str,
    language: str | None,
    new_code: bool,
    host: str | None,
    port: int | None,
    data_dir: Path | None,
    settings_file: Path | None,
) -> None:
    """Show the table's address and join QR, or save them as a card to print."""
    settings = with_flags(load_settings(settings_file), host, port, data_dir)
    words = Words(language or settings.language)
    make_folder(settings.data_folder)
    key_file = KeyFile(settings.data_folder)
    code = (key_file.renew() if new_code else key_file.read_or_make()).code
    where = listening(settings.data_folder) or settings.server
    address = table_address(host or where.host, port or where.port)
    url = join_url(address, code)
    if out is None:
        _show_qr(url)
    else:
        _save_card(out, address, url, paper, words.language)
        click.echo(words(say("service.card-saved", path=str(out))))
    click.echo(words(say("service.join-here", url=url)))
    click.echo(words(say("service.join-by-code", address=address, code=code)))
    if urlsplit(address).hostname in ("127.0.0.1", "::1", "localhost"):
        click.echo(words(say("service.only-here")), err=True)
    if new_code:
        click.echo(words(say("service.signed-out")))


def _show_qr(url: str) -> None:
    drawn = io.StringIO()
    segno.make(url, error="m", micro=False).terminal(drawn, border=2, compact=True)
    for line in drawn.getvalue().splitlines():
        # Its own colours, so that it scans from a light terminal too.
        click.echo(click.style(line, fg="bright_white", bg="black"))


def _save_card(out: Path, address: str, url: str, paper: str, language: str) -> None:
    from companion.kit.join_card import join_card

    try:
        out.write_bytes(join_card(address, url, paper, language))
    except OSError as error:
        raise CompanionError(
            say("service.cannot-write", path=str(out), reason=error.strerror or "")
        ) from error
