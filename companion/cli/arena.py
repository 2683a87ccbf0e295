"""`companion arena`: computer players against each other."""

import json
from pathlib import Path

import click

from companion.cli.options import deck_option, game_argument, json_option, set_option
from companion.computer.arena import play_game
from companion.computer.player import STRENGTHS, Computer, Strength
from companion.games.shelf import set_up


def _seats(_context: click.Context, _parameter: click.Parameter, text: str) -> list[Strength]:
    known = dict[str, Strength](zip(STRENGTHS, STRENGTHS, strict=True))
    names = [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in names if name not in known]:
        raise click.BadParameter(f'"{unknown[0]}" is no player. Choose from {", ".join(STRENGTHS)}.')
    return [known[name] for name in names]


@click.command("arena")
@game_argument
@click.option(
    "--seats",
    required=True,
    callback=_seats,
    metavar="A,B[,...]",
    help=f"One for each player: {', '.join(STRENGTHS)}.",
)
@click.option("--games", type=click.IntRange(1, 100_000), default=10, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True, help="Of the first game.")
@set_option
@deck_option
@json_option
def command(
    game: str,
    seats: list[Strength],
    games: int,
    seed: int,
    options: dict[str, str],
    deck_file: Path | None,
    as_json: bool,
) -> None:
    """Let computer players play each other, with no camera. They move on one seat after each game."""
    computer = Computer[object, object](set_up(game, len(seats), options, deck_file=deck_file))
    results = []
    for number in range(games):
        results.append(play_game(computer, seats, seed + number))
        if not as_json:
            click.echo(f"Game {number + 1}: {' : '.join(map(str, results[-1].scores))}")
    players, decided = range(len(seats)), [result for result in results if result.decided]
    wins = [sum(result.won[index] for result in decided) for index in players]
    means = [round(sum(result.scores[index] for result in results) / games, 2) for index in players]
    ties = games - len(decided)
    if as_json:
        click.echo(
            json.dumps({"seats": seats, "games": games, "wins": wins, "ties": ties, "mean_scores": means})
        )
        return
    click.echo(f"{'':<8}{'wins':>7}{'mean score':>13}")
    for strength, won, mean in zip(seats, wins, means, strict=True):
        click.echo(f"{strength:<8}{won:>7}{mean:>13.1f}")
    click.echo(f"{'ties':<8}{ties:>7}")
