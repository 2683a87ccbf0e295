"""Scores the referees on simulated games.

python -m benchmarks.games bubble-bomb --players 2,3,4 --games 1000
python -m benchmarks.games bohnanza --set level=2 --games 10 --pixels
"""

import argparse
import time
from dataclasses import asdict

import cv2

from companion.games.shelf import find_game, set_up
from companion.simulation.series import DEFAULT_FPS, trial
from companion.simulation.trial import Tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--players", help="counts to take in turn, such as 2,4; by default all")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--fps", type=float, default=DEFAULT_FPS)
    parser.add_argument("--habit", default="", help="one of the bots' HABITS")
    parser.add_argument("--pixels", action="store_true", help="film the games, and read the frames")
    parser.add_argument("--verbose", action="store_true", help="name each game that went wrong")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    counts = (
        [int(count) for count in args.players.split(",")] if args.players else find_game(args.game).players
    )
    options = dict(pair.split("=", 1) for pair in args.set)
    total, started = Tally(), time.process_time()
    for seed in range(args.seed, args.seed + args.games):
        setup = set_up(args.game, counts[seed % len(counts)], options)
        tally = trial(setup, seed, pixels=args.pixels, fps=args.fps, habit=args.habit)
        missed = tally.fouls_staged - tally.fouls_caught
        if args.verbose and (not tally.exact_scores or tally.false_fouls or tally.wrong_verdicts or missed):
            print(f"seed {seed}, {setup.players} players: {asdict(tally)}", flush=True)
        total += tally
    print(asdict(total))
    print(f"exact scores    {100 * total.exact_scores / total.games:.1f}%")
    print(f"false fouls     {1000 * total.false_fouls / max(total.moves, 1):.2f} in 1,000 moves")
    print(f"fouls caught    {100 * total.fouls_caught / max(total.fouls_staged, 1):.1f}%")
    print(f"questions       {total.questions / total.games:.3f} a game")
    if total.presses:
        print(f"wrong verdicts  {1000 * total.wrong_verdicts / total.presses:.2f} in 1,000 presses")
    print(f"CPU time        {(time.process_time() - started) / total.games:.2f} s a game")


if __name__ == "__main__":
    main()
