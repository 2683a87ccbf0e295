"""`companion join`: the table's address and join QR."""

from pathlib import Path
from urllib.parse import urlsplit

import click

from companion.cli.options import settings_option
from companion.cli.output import write_files
from companion.cli.serving import data_dir_option, host_option, port_option, show_qr, with_flags
from companion.service.joining.address import Hotspot, installed_hotspot, listening, table_address
from companion.service.joining.keys import KeyFile
from companion.store.store import make_folder
from companion.user_files.settings import load_settings
from companion.wording import LANGUAGES, Words, say
from hardware.network import is_loopback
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
    hotspot = installed_hotspot(settings.data_folder)
    away_url = join_url(table_address(hotspot.host, port or where.port), code) if hotspot else ""
    if out is not None:
        _save_card(out, address, url, paper, words.language, (hotspot, away_url) if hotspot else None)
        click.echo(words(say("service.card-saved", path=str(out))))
    elif hotspot:
        _show_hotspot(hotspot, away_url, words)
    if out is None and url != away_url:
        if hotspot:
            click.echo(words(say("device.hotspot-home")))
        show_qr(url)
    click.echo(words(say("service.join-here", url=url)))
    click.echo(words(say("service.join-by-code", address=address, code=code)))
    if is_loopback(urlsplit(address).hostname or ""):
        click.echo(words(say("service.only-here")), err=True)
    if new_code:
        click.echo(words(say("service.signed-out")))


def _show_hotspot(hotspot: Hotspot, url: str, words: Words) -> None:
    click.echo(words(say("device.hotspot-wifi", name=hotspot.name, password=hotspot.password)))
    show_qr(hotspot.qr_text)
    click.echo(words(say("device.hotspot-join", url=url)))
    show_qr(url)


def _save_card(
    out: Path, address: str, url: str, paper: str, language: str, away: tuple[Hotspot, str] | None
) -> None:
    from companion.kit.join_card import WifiCard, join_card

    wifi = WifiCard(away[0].name, away[0].password, away[0].qr_text, away[1]) if away else None
    write_files({out: join_card(address, url, paper, language, wifi)})
