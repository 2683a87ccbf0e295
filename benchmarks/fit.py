"""Fits the turn referee's probabilities and checks them on other games. Also counts its assumptions.

python -m benchmarks.games quanto --people family --games 100 --room real --signs fit.jsonl
python -m benchmarks.games quanto --people family --games 100 --seed 500 --signs others.jsonl
python -m benchmarks.fit fit.jsonl --write
python -m benchmarks.fit --check others.jsonl --plot docs/images/calibration.svg
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from companion.referee.turns import chances
from companion.referee.turns.chances import FITTED, chance
from companion.referee.turns.costs import PRICES, Cost

FILE = Path(chances.__file__).with_name("fitted.toml")
# Wrong scores and false fouls are rare, so each weight starts from an estimate that errs on the side of
# doubt, and is taken to lie within about SPREAD of it.
ESTIMATES = {
    "wrong_score": {
        "base": -7.0,
        "rival": 4.0,
        "guesses": 0.5,
        "unexplained": 2.5,
        "loose_ends": 2.0,
        "untold_fouls": 3.0,
        "unchecked_points": 0.5,
        "dear_points": 2.0,
        "points_may_hide": 2.0,
        "all_accounted_for": -0.5,
        "confirmed": -3.0,
    },
    "false_foul": {
        "base": -4.8,
        "innocent_story": 4.0,
        "after_a_guess": 2.0,
        "unusual": 2.0,
        "paused": 2.0,
        "out_of_order": 2.0,
        "second_culprit": 2.0,
        "stray_card": 2.0,
        "half_a_move": 2.0,
        "far_fetched": 0.8,
    },
}
SPREAD = 0.7
# A price is counted only for an assumption that was needed this often.
FEWEST_NEEDS = 20
BINS = (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1.01)
TITLES = {"wrong_score": "A seat's final score is wrong", "false_foul": "A suspected foul is a misreading"}


def read(paths):
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def prices(games):
    """-ln of how often an assumption was needed, among the moves of the kinds that needed it."""
    by_kind = defaultdict(Counter)
    for game in games:
        for kind, counts in game["assumed"].items():
            by_kind[kind].update(counts)
    counted = {}
    for cost in Cost:
        needs = [(c[cost.name], c["MOVE"]) for c in by_kind.values() if c[cost.name]]
        if (total := sum(count for count, _ in needs)) >= FEWEST_NEEDS:
            counted[cost] = sum(count * math.log(moves / count) for count, moves in needs) / total
    return counted


def weights(model, games):
    """The likeliest weights, by Newton's method. A sign never comes to speak for the other side."""
    names, samples = list(ESTIMATES[model]), [sample for game in games for sample in game[model]]
    x = np.array([[signs.get(name, name == "base") for name in names] for signs, _ in samples], float)
    y, start = np.array([happened for _, happened in samples], float), np.array([*ESTIMATES[model].values()])
    fitted, free = start.copy(), np.ones(len(names), bool)
    for _ in range(100):
        p = 1 / (1 + np.exp(-x @ fitted))
        slope = x.T @ (p - y) + (fitted - start) / SPREAD**2
        curve = (x.T * (p * (1 - p))) @ x + np.eye(len(names)) / SPREAD**2
        fitted[free] -= 0.5 * np.linalg.solve(curve[np.ix_(free, free)], slope[free])
        free &= fitted * start > 0
        fitted[~free] = 0
    return dict(zip(names, fitted, strict=True))


def calibration(model, fitted, games):
    """For each range of chances: how many cases fell in it, their mean chance, and how many came true."""
    cases = [(chance(fitted[model], signs), happened) for game in games for signs, happened in game[model]]
    for low, high in pairwise(BINS):
        if inside := [case for case in cases if low <= case[0] < high]:
            yield len(inside), sum(p for p, _ in inside) / len(inside), sum(true for _, true in inside)


def plot(rows_by_model):
    """Both axes go by the square root, so that small chances show."""
    parts, ticks = [], (0, 0.01, 0.1, 0.3, 1)
    for index, (model, rows) in enumerate(rows_by_model.items()):
        parts.append(f'<g transform="translate({70 + 320 * index} 270)">')
        parts.append(f'<text x="120" y="-252" font-weight="bold">{TITLES[model]}</text>')
        parts.append('<path d="M0 -240V0H240M0 0L240 -240" fill="none" stroke="#999"/>')
        parts.append('<text x="120" y="36">the referee\'s chance</text>')
        parts.append('<text transform="rotate(-90)" x="120" y="-46">how often it was so</text>')
        for tick in ticks:
            at = 240 * tick**0.5
            parts.append(f'<text x="{at:.0f}" y="18">{tick:.0%}</text>')
            parts.append(f'<text x="-22" y="{4 - at:.0f}">{tick:.0%}</text>')
        for count, mean, true in rows:
            x, y = 240 * mean**0.5, -240 * (true / count) ** 0.5
            parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="#1d6fb8"/>')
            parts.append(f'<text x="{x:.0f}" y="{y - 8:.0f}" font-size="9">{true}/{count}</text>')
        parts.append("</g>")
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 320" font-family="sans-serif" '
        'font-size="12" text-anchor="middle">\n<rect width="660" height="320" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def as_toml(fitted):
    tables = (
        f"[{table}]\n" + "".join(f"{name} = {value:.1f}\n" for name, value in values.items())
        for table, values in fitted.items()
    )
    return "\n".join(("# Written by `python -m benchmarks.fit`; see docs/turn-referee.md.\n", *tables))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("signs", nargs="*", type=Path, help="to fit on; without any, today's weights stay")
    parser.add_argument("--write", action="store_true", help=f"replace {FILE.name}")
    parser.add_argument("--check", nargs="+", type=Path, default=[], help="signs that were not fitted on")
    parser.add_argument("--plot", type=Path, metavar="SVG", help="draw that check")
    args = parser.parse_args()
    fitted = FITTED
    if games := read(args.signs):
        fitted = {model: weights(model, games) for model in ESTIMATES}
        print(f"From {len(games)} games:\n{as_toml(fitted)}")
        for cost, price in prices(games).items():
            print(f"{cost.name} costs {PRICES[cost]}, and by its count {price:.1f}")
    if args.write:
        FILE.write_text(as_toml(fitted))
    others = read(args.check)
    rows_by_model = {model: list(calibration(model, fitted, others)) for model in ESTIMATES}
    for model, rows in rows_by_model.items():
        for count, mean, true in rows:
            print(f"{TITLES[model]}: said {mean:.1%}, was so in {true} of {count}")
    if args.plot:
        args.plot.write_text(plot(rows_by_model))


if __name__ == "__main__":
    main()
