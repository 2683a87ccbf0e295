"""`companion demo`: bots at a simulated table."""

import math
import os
import sys
import webbrowser
from pathlib import Path

import click

from companion.cli.options import NumberRange, edition_option, set_option
from companion.cli.serving import (
    data_dir_option,
    host_option,
    log_to_terminal,
    port_option,
    stop_signal,
    with_flags,
)
from companion.cli.simulate import height_option, people_option, room_option, size_option, view_option
from companion.games.shelf import GAME_IDS, find_game, has_part, set_up
from companion.simulation.bots import bots_of
from companion.simulation.demo import Programme, open_demo
from companion.simulation.demo_camera import Viewing
from companion.user_files.settings import Settings
from companion.wording import LANGUAGES, Words, say

# Every game can be played by three, and three fit on a phone's screen.
PLAYERS = 3
# A seed becomes part of a match's id, whose length is limited.
_SEEDS = 10**18


@click.command()
@click.option("--game", metavar="GAME", help=f"{', '.join(GAME_IDS)}. Without it, they take turns.")
@click.option(
    "--seed",
    type=int,
    metavar="S",
    help="Which game the bots play.",
)
@click.option("--players", type=int, metavar="N", help=f"How many bots play ({PLAYERS}).")
@set_option
@people_option
@view_option
@room_option
@height_option
@size_option
@edition_option
@click.option(
    "--speed", type=NumberRange(0.1, 100), default=1.0, help="2 is twice as fast, if the computer is."
)
@click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False), default=LANGUAGES[0])
@click.option(
    "--browser/--no-browser", default=None, help="Open the page. On a desktop, that is the default."
)
@host_option
@port_option
@data_dir_option
def command(
    game: str | None,
    seed: int | None,
    players: int | None,
    options: dict[str, str],
    people: str,
    view: str,
    room: str,
    height_cm: float,
    size: tuple[int, int] | None,
    edition: int | None,
    speed: float,
    language: str,
    browser: bool | None,
    host: str | None,
    port: int | None,
    data_dir: Path | None,
) -> None:
    """Watch bots play, filmed by a simulated camera, through the real reader, referee and pages."""
    if math.isnan(speed):
        raise click.BadParameter("nan is not a number.", param_hint="--speed")
    with_bots = [name for name in GAME_IDS if has_part(name, "bots")]
    games = [game] if game else with_bots[:1] if options or players is not None else with_bots
    setups = [set_up(name, _usual_players(name) if players is None else players, options) for name in games]
    bots_of(setups[0].game)  # Refuses a game without any before the table opens.
    own = Settings(language=language)
    own_folder = own.data_folder.with_name("table-companion-demo")
    settings = with_flags(own, host or "127.0.0.1", port, data_dir or own_folder)
    words, stop = Words(language), stop_signal()
    log_to_terminal()
    viewing = Viewing(view, room, size, 10 * height_cm)
    programme = Programme(
        setups, seed and seed % _SEEDS, speed, people=people, edition=edition, viewing=viewing
    )
    with open_demo(settings, programme) as demo:
        click.echo(words(say("service.demo-running", address=demo.table.watch_url())))
        click.echo(words(say("service.demo-join", url=demo.table.join_url())))
        if browser or (browser is None and _at_a_desktop()):
            webbrowser.open(demo.table.join_url())
        demo.run(stop)


def _usual_players(game_id: str) -> int:
    return min(find_game(game_id).players, key=lambda count: abs(count - PLAYERS))


def _at_a_desktop() -> bool:
    """Elsewhere Python would start a text browser, which takes over the terminal."""
    screen = sys.platform == "darwin" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    return screen and sys.stdout.isatty()
