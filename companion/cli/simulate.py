"""`companion simulate`: whole simulated games, scored against what the bots really did."""

import json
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
from companion.simulation.bots import PEOPLE
from companion.simulation.series import DEFAULT_FPS, trial
from companion.simulation.trial import Tally

people_option = click.option(
    "--people",
    type=click.Choice(PEOPLE, case_sensitive=False),
    default=PEOPLE[0],
    show_default=True,
    help="Tidy bots play as the manual shows; each family has habits of its own.",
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
    edition: int | None,
    options: dict[str, str],
    deck_file: Path | None,
    as_json: bool,
) -> None:
    """Let bots play whole games in front of a simulated camera, and score the referee."""
    setup = set_up(game, players, options, deck_file=deck_file)
    total = Tally()
    for number in range(games):
        tally = trial(setup, seed + number, pixels=not sightings, fps=fps, people=people, edition=edition)
        total += tally
        if not as_json:
            click.echo(
                f"Game {number + 1}: {tally.moves} moves, {'exact' if tally.exact_scores else 'WRONG'} scores"
            )
    counts = asdict(total)
    table = "\n".join(f"{name.replace('_', ' '):<24}{count:>7}" for name, count in counts.items())
    click.echo(json.dumps(counts) if as_json else table)
