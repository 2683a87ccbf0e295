"""Scores Bohnanza's referee on games with no arms, in which pieces jump from one look to the next.

python -m benchmarks.bohnanza_looks --look turn --set level=2 --games 20
"""

import argparse

from companion.games.shelf import set_up
from tests.games.bohnanza.looks import Viewing
from tests.games.bohnanza.strangers import Strangers, Style


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--look", choices=("card", "step", "turn"), default="step")
    parser.add_argument("--talers", choices=("at once", "late", "never"), default="at once")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--games", type=int, default=20)
    args = parser.parse_args()
    chosen = dict(pair.split("=", 1) for pair in args.set)
    options = {name: value for name, value in set_up("bohnanza", 3, chosen).options.items() if name in chosen}
    exact = warned = fouls = questions = 0
    for seed in range(args.games):
        players = 3 + seed % 3
        game = Strangers(seed, players, options, Style(args.look, harvests_seen=False, talers=args.talers))
        viewing = Viewing(game.looks, players, options).rest(2.0)
        viewing.match.finish()
        wrong = {seat for seat in game.seats if viewing.scores[seat - 1] != game.scores[seat - 1]}
        unchecked = any(d.entry.unchecked and d.entry.seat in wrong for d in viewing.match.ledger.standing)
        exact += viewing.scores == game.scores
        warned += viewing.scores != game.scores and bool(unchecked or viewing.logged("question"))
        fouls += len(viewing.logged("foul"))
        questions += len(viewing.logged("question"))
    silent = args.games - exact - warned
    print(f"{exact} of {args.games} exact, {silent} silently wrong, {fouls} fouls, {questions} questions")


if __name__ == "__main__":
    main()
