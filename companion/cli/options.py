"""Arguments that several subcommands share."""

import math
from pathlib import Path
from typing import Any

import click

from companion.table.layout import EDITIONS


def _pairs(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f'"{text}" has no value. Write it as {text}=VALUE.')
        pairs[name] = value
    return pairs


game_argument = click.argument("game")
set_option = click.option(
    "--set",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="Set an option of the game.",
)
deck_option = click.option(
    "--deck", "deck_file", type=click.Path(path_type=Path), help="A TOML file with your own deck list."
)
edition_option = click.option(
    "--edition",
    type=click.IntRange(EDITIONS[0], EDITIONS[-1]),
    help="Of the kit: 2 by default. 1 has larger tags, for a camera that cannot read the usual ones.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
settings_option = click.option(
    "--settings", "settings_file", type=click.Path(path_type=Path), help="A TOML file with your settings."
)


class NumberRange(click.FloatRange):
    """A range of numbers that, unlike Click's own, refuses "nan"."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number
