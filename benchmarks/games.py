"""Scores the referees on simulated games.

python -m benchmarks.games bubble-bomb --people family --games 300
python -m benchmarks.games quanto --people family --habit captures=face-down --by all --cache /tmp/games
python -m benchmarks.games bohnanza --set level=2 --games 10 --pixels 2304x1296
"""

import argparse
import gzip
import hashlib
import json
import pickle
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, fields
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import cv2

import companion
from benchmarks.signs import sample_of, suspicions
from companion.errors import CompanionError
from companion.games.shelf import find_game, set_up
from companion.referee.turns.referee import CardReferee
from companion.simulation.bots import PEOPLE, write_script
from companion.simulation.script import ROOMS, VIEWS
from companion.simulation.series import DEFAULT_FPS, SeenGame
from companion.simulation.trial import Tally
from companion.table.layout import EDITIONS
from companion.table.side_plan import HEIGHT_MM

# What a cached game depends on, and those of these files that only come in when it is refereed.
SOURCES = (
    "companion/simulation/**/*.py",
    "companion/builtin/*/bots/*.py",
    "companion/builtin/*/kit/*.py",
    "companion/table/side_plan.py",
    "vision/motion.py",
)
FILMED_SOURCES = ("vision/*.py", "companion/kit/*.py")
REFEREEING = ("answers.py", "answered.py", "judging.py", "demo.py", "demo_camera.py")


def frame_size(text):
    width, height = map(int, text.lower().split("x"))
    return width, height


def arguments(description=__doc__):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("game")
    add("--players", help="counts to take in turn, such as 2,4; by default all")
    add("--set", action="append", default=[], metavar="NAME=VALUE")
    add("--games", type=int, default=1000)
    add("--seed", type=int, default=0, help="of the first game")
    add("--fps", type=float, default=DEFAULT_FPS)
    add("--people", choices=PEOPLE, default=PEOPLE[0])
    add("--edition", type=int, choices=EDITIONS, help="by default the game's main one")
    add("--stickers", action="store_true", help="play with the boxed game's pieces")
    add("--view", choices=VIEWS, default=VIEWS[0])
    add("--room", choices=ROOMS, default=ROOMS[0])
    add("--height", type=float, default=HEIGHT_MM / 10, metavar="CM", help="of a camera at the side")
    add(
        "--habit",
        action="append",
        default=[],
        help="NAME=VALUE for a family, or one of the tidy bots' HABITS",
    )
    add("--by", action="append", default=[], metavar="HABIT", help="figures for each of its values; or all")
    add("--pixels", nargs="?", const=(), type=frame_size, metavar="WxH", help="film, and read the frames")
    add(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keep what was seen here, as pickles, and only referee it again",
    )
    add("--jobs", type=int, default=1, help="processes")
    add("--unanswered", action="store_true", help="skip the second time, in which people answer")
    add("--signs", type=Path, metavar="FILE", help="add what the referee went by, for benchmarks.fit")
    add("--verbose", action="store_true", help="name each game that went wrong, with its habits")
    return parser


@cache
def sources_digest(*, filmed):
    root = Path(companion.__file__).parents[1]
    patterns = SOURCES + FILMED_SOURCES * filmed
    paths = sorted(path for pattern in patterns for path in root.glob(pattern) if path.name not in REFEREEING)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def seen_game(setup, seed, args):
    habits = dict(habit.split("=", 1) for habit in args.habit if "=" in habit)
    habit = next((habit for habit in args.habit if "=" not in habit), "")
    key = repr(
        (
            setup,
            args.people,
            find_game(setup.game).layout_for(setup, args.edition).edition,
            (args.view, args.room, args.height),
            habit,
            sorted(habits.items()),
            args.fps,
            args.pixels,
            sources_digest(filmed=args.pixels is not None),
        )
    )
    name = f"{setup.game}-{seed}-{hashlib.sha256(key.encode()).hexdigest()[:12]}.pickle.gz"
    if args.cache and (args.cache / name).exists():
        return pickle.loads(gzip.decompress((args.cache / name).read_bytes()))
    script = write_script(
        setup,
        seed,
        habit=habit,
        people=args.people,
        habits=habits,
        edition=args.edition,
        view=args.view,
        room=args.room,
    )
    game = SeenGame(script, seed, args.pixels is not None, args.fps, args.pixels or None, 10 * args.height)
    if args.cache:
        args.cache.mkdir(parents=True, exist_ok=True)
        draft = args.cache / f"{name}.part"
        draft.write_bytes(gzip.compress(pickle.dumps(game), 1))
        draft.replace(args.cache / name)
    return game


def setups(args):
    """For each count of players that the options allow."""
    options, allowed, refusal = dict(pair.split("=", 1) for pair in args.set), [], None
    for count in map(int, args.players.split(",")) if args.players else find_game(args.game).players:
        try:
            allowed.append(set_up(args.game, count, options))
        except CompanionError as error:
            refusal = error
    if refusal and (args.players or not allowed):
        raise refusal
    return [setup.with_stickers() for setup in allowed] if args.stickers else allowed


def groups(habits, names):
    """A habit with few values is split by them, and one with a range into its halves."""
    for habit in fields(habits) if habits else ():
        if habit.name in (*names, *habits.REPORTED_BY) or "all" in names:
            value, values = getattr(habits, habit.name), habit.metadata["values"]
            middle = round(sum(values) / 2, 2) if len(values) == 2 and habit.type is float else None
            yield habit.name + (
                f"={value}" if middle is None else f"{'<' if value < middle else '>'}{middle}"
            )


def report(total, *, answered):
    def row(title, count, of=total.games):
        if answered or "questions answered" not in title:
            print(f"{title:<34}{100 * count / max(of, 1):6.1f}%   {count} of {of}")

    row("games with a false accusation", total.falsely_accused)
    row("exact scores, questions answered", total.exact_answered)
    row("exact scores, nobody answering", total.exact_scores)
    row("silently wrong", total.silently_wrong)
    row("no question, and sure", total.sure)
    row("wrong although sure", total.wrong_though_sure)
    row("wrong winners, questions answered", total.wrong_winners_answered)
    row("wrong winners, nobody answering", total.wrong_winners)
    row("end of the game not seen", total.unfinished)
    row("visible fouls caught", total.visible_caught, total.fouls_visible)
    row("all fouls caught", total.fouls_caught, total.fouls_staged)
    if total.presses:
        row("wrong verdicts on presses", total.wrong_verdicts, total.presses)
    for title, count in (
        ("questions, answered", total.questions_answered),
        ("questions, nobody answering", total.questions),
        ("notices at a legal table", total.notices),
        ("seconds of wrong score", total.wrong_score_seconds),
    ):
        print(f"{title:<34}{count / total.games:6.2f} a game")


def report_groups(by_group):
    print(f"\n{'':<24}games  accused  answered  unanswered  silent  questions  caught")
    for name, total in sorted(by_group.items()):
        counts = (total.falsely_accused, total.exact_answered, total.exact_scores, total.silently_wrong)
        shares = "".join(
            f"{count / total.games:>{width}.1%}" for count, width in zip(counts, (9, 10, 12, 8), strict=True)
        )
        caught = total.visible_caught / max(total.fouls_visible, 1)
        print(
            f"{name:<24}{total.games:>5}{shares}{total.questions_answered / total.games:>11.2f}{caught:>8.0%}"
        )


def refereed(args, seed):
    """The game's tally, its habits, and the CPU time for seeing and for refereeing it."""
    cv2.setNumThreads(1)
    in_turn, started = setups(args), time.process_time()
    setup = in_turn[seed % len(in_turn)]
    game, seen = seen_game(setup, seed, args), time.process_time()
    with suspicions() as weighed:
        tally, match, _ = game.referee(answering=not args.unanswered)
    if args.signs and isinstance(match.referee, CardReferee):
        with args.signs.open("a") as signs:
            signs.write(json.dumps(sample_of(game.script, match, weighed)) + "\n")
    wrong = not (tally.exact_scores and tally.exact_answered) or tally.falsely_accused or tally.wrong_verdicts
    if args.verbose and (wrong or tally.visible_caught < tally.fouls_visible):
        counts = " ".join(
            f"{name}={count}" for name, count in asdict(tally).items() if count or "exact" in name
        )
        print(f"seed {seed}, {setup.players} players: {counts}\n    {game.script.habits or ''}", flush=True)
    return tally, game.script.habits, seen - started, time.process_time() - seen


def run(args):
    setups(args)  # A refusal comes before any process is started.
    with ProcessPoolExecutor(args.jobs) as pool:
        games = list(pool.map(partial(refereed, args), range(args.seed, args.seed + args.games)))
    tallies, _, seeing_s, refereeing_s = zip(*games, strict=True)
    report(sum(tallies, Tally()), answered=not args.unanswered)
    print(f"CPU a game: {fmean(seeing_s):.2f} s seeing, {fmean(refereeing_s):.2f} s refereeing")
    by_group = defaultdict(Tally)
    for tally, habits, *_ in games:
        for group in groups(habits, args.by):
            by_group[group] += tally
    if by_group:
        report_groups(by_group)


def main():
    parser = arguments()
    try:
        run(parser.parse_args())
    except CompanionError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
