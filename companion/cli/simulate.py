"""`companion simulate`: whole simulated games, scored against what the bots really did."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import click

from companion.cli.options import (
    NumberRange,
    deck_option,
    edition_option,
    game_argument,
    json_option,
    set_option,
)
from companion.games.shelf import set_up
from companion.simulation.bots import PEOPLE, write_script
from companion.simulation.scoring.explaining import first_mistake
from companion.simulation.script import ROOMS, VIEWS
from companion.simulation.series import DEFAULT_FPS, SeenGame
from companion.simulation.trial import Tally
from companion.table.side_plan import HEIGHT_MM

people_option = click.option(
    "--people",
    type=click.Choice(PEOPLE, case_sensitive=False),
    default=PEOPLE[0],
    show_default=True,
    help="Tidy bots play as the manual shows; each family has habits of its own.",
)
view_option = click.option(
    "--view",
    type=click.Choice(VIEWS, case_sensitive=False),
    default=VIEWS[0],
    show_default=True,
    help="The camera hangs over the table, or stands on a box at its end.",
)
room_option = click.option(
    "--room",
    type=click.Choice(ROOMS, case_sensitive=False),
    default=ROOMS[0],
    show_default=True,
    help="A real room has deep shadows, a camera that reacts, and people who jostle and pause.",
)
height_option = click.option(
    "--height",
    "height_cm",
    type=NumberRange(25, 80),
    default=HEIGHT_MM / 10,
    show_default=True,
    metavar="CM",
    help="Of a camera at the side, above the table.",
)
WIDTHS_PX = range(640, 4097)


def _size(_context: click.Context, _parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if given := re.fullmatch(r"([0-9]{3,4})(?:x([0-9]{3,4}))?", text.lower()):
        width = int(given[1])
        height = int(given[2]) if given[2] else width * 9 // 32 * 2
        if width in WIDTHS_PX and width / 2 <= height <= width and not (width % 2 or height % 2):
            return width, height
    raise click.BadParameter(
        f'"{text}" is no picture size. Write it as 1920 or 1920x1080: even numbers, {WIDTHS_PX[0]} to '
        f"{WIDTHS_PX[-1]} wide, and from half as high to as high as that."
    )


size_option = click.option(
    "--size", callback=_size, metavar="WxH", help="Of the camera's picture, in pixels."
)


@click.command("simulate")
@game_argument
@click.option("--players", type=int, help="By default the most.")
@click.option("--games", type=click.IntRange(1, 100_000), default=1, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True, help="Of the first game.")
@click.option("--fps", type=NumberRange(1, 120), default=DEFAULT_FPS, show_default=True)
@click.option(
    "--sightings", is_flag=True, help="Work out what is seen by geometry; far quicker than filming."
)
@people_option
@view_option
@room_option
@height_option
@size_option
@click.option(
    "--film",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write the first game as an MP4 video, with its presses beside it.",
)
@click.option("--explain", is_flag=True, help="For each wrong game, name its first wrong move and why.")
@click.option("--stickers", is_flag=True, help="Play with the boxed game's pieces, with labels on them.")
@edition_option
@set_option
@deck_option
@json_option
def command(
    game: str,
    players: int | None,
    games: int,
    seed: int,
    fps: float,
    sightings: bool,
    people: str,
    view: str,
    room: str,
    height_cm: float,
    size: tuple[int, int] | None,
    film: Path | None,
    explain: bool,
    stickers: bool,
    edition: int | None,
    options: dict[str, str],
    deck_file: Path | None,
    as_json: bool,
) -> None:
    """Let bots play whole games in front of a simulated camera, and score the referee."""
    setup = set_up(game, players, options, deck_file=deck_file)
    if stickers:
        setup = setup.with_stickers()
    if film and not film.parent.is_dir():
        raise click.BadParameter(f'There is no folder "{film.parent}".', param_hint="--film")
    total, mistakes = Tally(), []
    for number in range(games):
        script = write_script(setup, seed + number, people=people, edition=edition, view=view, room=room)
        seen = SeenGame(script, seed + number, not sightings, fps, size, 10 * height_cm)
        if film and not number:
            from companion.simulation.video import write_video  # Brings in the whole PDF stack.

            click.echo(f"Wrote {film}, and its presses to {write_video(film, seen)}.", err=True)
        tally, match, _ = seen.referee()
        total += tally
        if not as_json:
            click.echo(
                f"Game {number + 1}: {tally.moves} moves, {'exact' if tally.exact_scores else 'WRONG'} scores"
            )
        if explain and (mistake := first_mistake(script, seen.events, match)):
            mistakes.append({"seed": seen.seed, **mistake._asdict()})
            if not as_json:
                click.echo(f"  Seed {seen.seed}, first wrong {mistake}")
    counts = asdict(total)
    table = "\n".join(f"{name.replace('_', ' '):<24}{count:>7}" for name, count in counts.items())
    click.echo(json.dumps(counts | ({"explained": mistakes} if explain else {})) if as_json else table)
