"""`companion watch`: referee a recording."""

import json
from pathlib import Path
from typing import Any

import click

from companion.capture import open_recording
from companion.cli.options import NumberRange, deck_option, game_argument, json_option, set_option
from companion.games.game import Setup
from companion.games.shelf import find_game, set_up
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.match.presses import read_presses
from companion.match.replay import referee_recording, summary
from companion.store.report import is_report, open_report
from companion.wording import Words, say


@click.command("watch")
@game_argument
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--players", type=int, help="How many play. A recording saved from a phone knows.")
@click.option("--fps", type=NumberRange(0.001, 1000), help="Frames a second; a folder's default is 10.")
@click.option("--presses", "presses_file", type=click.Path(path_type=Path), help="A CSV file: seconds,seat.")
@click.option("--first-seat", type=int, default=1, help="Who starts, if not seat 1.")
@set_option
@deck_option
@json_option
def command(
    game: str,
    source: Path,
    players: int | None,
    fps: float | None,
    presses_file: Path | None,
    first_seat: int,
    options: dict[str, str],
    deck_file: Path | None,
    as_json: bool,
) -> None:
    """Referee a video, a folder of images, or a recording saved from a phone."""
    game = find_game(game).id
    report = open_report(source) if is_report(source) else None
    if report and report.header and report.header.setup.game == game:
        match = Match(report.header, report.entries)
    elif players is None:
        raise click.UsageError("Say how many play, with --players N.")
    else:
        match = _new_match(set_up(game, players, options, first_seat=first_seat, deck_file=deck_file))
    presses = report.presses if report else ()
    if presses_file is not None:
        presses = tuple(read_presses(presses_file, match.header.setup.players))
    referee_recording(match, report.frames() if report else open_recording(source, fps), presses)
    words = Words(names=[player.name for player in match.header.players])
    if not any(zone.located for zone in match.evidence.zones.values()):
        click.echo(words(say("common.no-mats", game=match.game.title, path=str(source))), err=True)
    result = summary(match, words)
    click.echo(json.dumps(result) if as_json else _as_text(result, words))


def _new_match(setup: Setup) -> Match:
    return Match(Header("recording", setup, tuple(Player() for _ in setup.seats)))


def _as_text(result: dict[str, Any], words: Words) -> str:
    labels = {"moves": "", "fouls": "Foul: ", "questions": "Question: ", "notices": "Notice: "}
    events = [(row["seconds"], label + row["text"]) for kind, label in labels.items() for row in result[kind]]
    lines = [f"{seconds:8.1f} s  {text}" for seconds, text in sorted(events, key=lambda event: event[0])]
    scores = ", ".join(f"{words.player(seat)}: {score}" for seat, score in enumerate(result["scores"], 1))
    return "\n".join([*lines, f"{'Final score' if result['finished'] else 'Not finished. Score'}: {scores}"])
