"""Times the turn referee's search, in CPU time, over simulated games.

python -m benchmarks.turn_search bohnanza --set level=2 --games 10
"""

import argparse
import time
from unittest import mock

import numpy as np

from companion.games.shelf import find_game, set_up
from companion.referee.turns.search import Search
from companion.simulation.series import trial


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--people", choices=("tidy", "family"), default="family")
    args = parser.parse_args()
    counts, options = find_game(args.game).players, dict(pair.split("=", 1) for pair in args.set)
    times_ms, run = [], Search.catch_up

    def timed(search):
        started = time.thread_time()
        if searched := run(search):
            times_ms.append((time.thread_time() - started) * 1000)
        return searched

    with mock.patch.object(Search, "catch_up", timed):
        for seed in range(args.games):
            trial(
                set_up(args.game, counts[seed % len(counts)], options),
                seed,
                pixels=False,
                people=args.people,
                edition=1,
            )
    median, p99, most = np.percentile(times_ms, (50, 99, 100))
    print(
        f"{len(times_ms)} searches: median {median:.2f} ms, 99th percentile {p99:.1f} ms, most {most:.1f} ms"
    )


if __name__ == "__main__":
    main()
