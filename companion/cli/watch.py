"""`companion watch`: referee a recording."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import click
import cv2
from click.core import ParameterSource

from companion.capture import open_recording
from companion.cli.options import NumberRange, deck_option, game_argument, json_option, set_option
from companion.errors import CompanionError
from companion.errors.devices import explain
from companion.games.game import Setup
from companion.games.shelf import find_game, set_up
from companion.log.entries import Header, Player
from companion.match.doubts import Seen, doubts_about
from companion.match.match import Match
from companion.match.presses import read_presses
from companion.match.replay import referee_recording, summary
from companion.store.report import is_report, open_report
from companion.table.evidence import SECOND
from companion.wording import Phrase, Words, say
from hardware.cameras import Frame
from hardware.status import Status

NOT_SURE = 3
"""The exit status when a score may be wrong."""
NEAR_A_PRESS_NS = SECOND // 2
"""Here every frame is read, since one may decide a race."""
AHEAD_BYTES, MOST_AHEAD = 50_000_000, 16


@click.command("watch")
@game_argument
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--players", type=int, help="How many play. A recording saved from a phone knows.")
@click.option(
    "--fps", type=NumberRange(0.001, 1000), help="Frames a second, in place of the recording's own times."
)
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
        _refuse_other_setup(report.header.setup, players, first_seat, options, deck_file)
        match = Match(report.header, report.entries)
    elif players is None:
        raise click.UsageError("Say how many play, with --players N.")
    else:
        match = _new_match(set_up(game, players, options, first_seat=first_seat, deck_file=deck_file))
    if report and fps is not None:
        raise CompanionError(say("common.report-knows", flag="--fps"))
    presses = report.presses if report else ()
    if presses_file is not None:
        presses = tuple(read_presses(presses_file, match.header.setup.players))
        if presses and not match.outlook().takes_presses:
            raise CompanionError(say("common.presses-unused", game=match.game.title, path=str(presses_file)))
    first_seq = len(match.ledger.entries) + 1
    of_source: list[Status] = []

    def no_press_near(at_ns: int) -> bool:
        return all(abs(press.at_ns - at_ns) > NEAR_A_PRESS_NS for press in presses)

    frames = report.frames() if report else open_recording(source, fps, of_source.append, no_press_near)
    cv2.setNumThreads(1)  # Decoding makes better use of the other cores.
    seen = referee_recording(match, _decoded_ahead(frames), presses)
    words = Words(names=[player.name for player in match.header.players])
    doubts = _doubts_about_source(of_source, seen)
    if presses_file is not None and seen.late_presses:
        late_s, end_s = (
            f"{at_ns / SECOND:g}" for at_ns in (seen.late_presses[0].at_ns, round(seen.last_ns, -8))
        )
        raise CompanionError(
            say(
                "common.presses-late",
                path=str(presses_file),
                seconds=late_s,
                end=end_s,
                why=doubts[0] if doubts else say("common.presses-late-hint"),
            )
        )
    doubts += doubts_about(match, seen, str(source), first_seq)
    warnings = [{"code": doubt.key.rpartition(".")[2], "text": words(doubt)} for doubt in doubts]
    result = summary(match, words) | {"sure": not warnings, "warnings": warnings}
    click.echo(json.dumps(result) if as_json else _as_text(result, words))
    for warning in warnings:
        click.echo(warning["text"], err=True)
    if warnings:
        click.get_current_context().exit(NOT_SURE)


def _decoded_ahead(frames: Iterable[Frame]) -> Iterator[Frame]:
    """By another thread, while the referee thinks."""
    coming = partial(next, iter(frames), None)
    if (frame := coming()) is None:
        return
    with ThreadPoolExecutor(1) as decoder:
        due = deque(decoder.submit(coming) for _ in range(min(AHEAD_BYTES // frame.grey.nbytes, MOST_AHEAD)))
        while frame is not None:
            due.append(decoder.submit(coming))
            yield frame
            frame = due.popleft().result()


def _refuse_other_setup(
    setup: Setup, players: int | None, first_seat: int, options: dict[str, str], deck_file: Path | None
) -> None:
    """A recording from a phone holds its match's set-up, which a flag may repeat but not change."""
    asked = set_up(setup.game, setup.players, setup.options | options, deck_file=deck_file)
    seat_given = click.get_current_context().get_parameter_source("first_seat") != ParameterSource.DEFAULT
    for flag, differs in {
        "--players": players not in (None, setup.players),
        "--first-seat": seat_given and first_seat != setup.first_seat,
        "--set": any(asked.options[name] != value for name, value in setup.options.items()),
        "--deck": deck_file is not None and asked.data != setup.data,
    }.items():
        if differs:
            raise CompanionError(say("common.report-knows", flag=flag))


def _doubts_about_source(statuses: list[Status], seen: Seen) -> list[Phrase]:
    """A folder with no times is usually a film's frames: that is told only if it does not play like one."""
    undated = any(status.code == "recording-undated" for status in statuses)
    too_fast = seen.is_too_fast(rate_is_guessed=undated)
    doubts = [explain(status) for status in statuses if too_fast or status.code != "recording-undated"]
    if seen.frames < 2:
        return [*doubts, say("common.doubt.one-picture")]
    return [*doubts, say("common.doubt.too-fast")] if too_fast and not undated else doubts


def _new_match(setup: Setup) -> Match:
    return Match(Header("recording", setup, tuple(Player() for _ in setup.seats)))


def _as_text(result: dict[str, Any], words: Words) -> str:
    labels = {"moves": "", "fouls": "Foul: ", "questions": "Question: ", "notices": "Notice: "}
    events = [(row["seconds"], label + row["text"]) for kind, label in labels.items() for row in result[kind]]
    lines = [f"{seconds:8.1f} s  {text}" for seconds, text in sorted(events, key=lambda event: event[0])]
    scores = ", ".join(f"{words.player(seat)}: {score}" for seat, score in enumerate(result["scores"], 1))
    if result["sure"]:
        title = "Final score" if result["finished"] else "Not finished. Score"
    else:
        title = f"{'Finished' if result['finished'] else 'Not finished'}, and not sure. Best guess"
    return "\n".join([*lines, f"{title}: {scores}"])
