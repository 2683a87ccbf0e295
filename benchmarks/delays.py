"""How long each press and card move of a script waited to be shown.

`shown` is the log's entries, each with the moment in the script's time at which it was on show.
"""

import json
import math
from collections import defaultdict
from dataclasses import replace

from benchmarks.live_table import percentile
from companion.games.shelf import find_game
from companion.kit.catalogue import tag_names
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from companion.table.photo import find_in_photo

PRESS_TARGET_MS, MOVE_TARGET_MS = 150, 1000
# What is logged later than this is taken for another move with the same card.
NEVER_S = 30
# The bots' records that are no move at the table.
NOT_MOVES = ("take-back", "last-harvest")
HEADING = """| What | Count | Median ms | 95% | 99% | Never shown | In time |
|---|---|---|---|---|---|---|"""


def press_delays(script, seed, shown, until_s):
    """A press that gets no verdict before its seat's next one has waited for ever."""
    stage, game = Stage(script, seed), find_game(script.setup.game)
    eye, names = by_geometry(stage, seed, flawless=True), tag_names(game.id, script.edition)

    def readable(scene, boom):
        seen = find_in_photo(script.layout, game.every_piece, names, eye(scene, boom.at_s))
        return sum(piece.zone in ("bombs", f"seat{boom.seat}.chips") for piece in seen.pieces)

    verdicts = [(entry.seat, at_s) for entry, at_s in shown if entry.kind == "move" and not entry.refers_to]
    counting = sorted(boom for boom in script.booms if boom.at_s < until_s and boom.verdict != "none")
    for index, boom in enumerate(counting):
        next_s = next((later.at_s for later in counting[index + 1 :] if later.seat == boom.seat), math.inf)
        times_s = (at_s for seat, at_s in verdicts if seat == boom.seat and boom.at_s < at_s < next_s)
        delay_s, scene = min(times_s, default=math.inf) - boom.at_s, stage.at(boom.at_s)
        in_view = readable(scene, boom) == readable(replace(scene, arms=()), boom)
        yield f"{boom.verdict} Boom, {'chips in view' if in_view else 'a chip hidden'}", boom.at_s, delay_s


def move_delays(script, _seed, shown, until_s):
    """From the hand's leaving until the mover's score has changed, if it does, or else the cards are named.

    Whether the entry is the right move is for `benchmarks.games` to judge.
    """
    scores = [(0,) * script.setup.players, *(entry.scores for entry, _ in shown)]
    moves = [
        (at_s, entry, before, json.dumps(entry.move))
        for (entry, at_s), before in zip(shown, scores, strict=False)
        if entry.kind == "move"
    ]
    true_before = (scores[0], *(played.scores for played in script.played))
    for played, had in zip(script.played, true_before, strict=False):
        # One that takes no time is made in the same reach as the next, and timed with that.
        if played.kind in NOT_MOVES or not played.start_s < played.end_s < until_s:
            continue
        since = [move for move in moves if played.start_s <= move[0] <= played.end_s + NEVER_S]
        if played.seat and played.scores[mover := played.seat - 1] != had[mover]:
            times_s = [
                next((at_s for at_s, entry, before, _ in since if entry.scores[mover] != before[mover]), None)
            ]
        else:
            signs = [f'"{card}"' for card in played.pieces]
            times_s = [next((at_s for at_s, *_, text in since if sign in text), None) for sign in signs]
            if not any(times_s):  # Cards that nobody saw, or a move that names only its place.
                alike = (
                    at_s
                    for at_s, entry, *_ in since
                    if (entry.code, entry.seat) == (played.kind, played.seat)
                )
                times_s = [next(alike, None)]
        yield played.kind, played.end_s, max(0, max(filter(None, times_s), default=math.inf) - played.end_s)


class Delays:
    def __init__(self, *, verbose=False):
        self._by_kind, self._verbose, self._target_ms = defaultdict(list), verbose, MOVE_TARGET_MS

    def add(self, script, seed, shown, until_s=math.inf):
        self._target_ms = PRESS_TARGET_MS if script.booms else MOVE_TARGET_MS
        for kind, at_s, delay_s in (press_delays if script.booms else move_delays)(
            script, seed, shown, until_s
        ):
            for group in ("all", kind):
                self._by_kind[group].append(1000 * delay_s)
            if self._verbose and 1000 * delay_s > self._target_ms:
                print(f"seed {seed}, at {at_s:.1f} s: {kind} waited {delay_s:.2f} s", flush=True)

    def report(self):
        print(f"In time is within {self._target_ms} ms.\n{HEADING}")
        for kind, delays_ms in sorted(self._by_kind.items()):
            figures = " | ".join(f"{percentile(delays_ms, share):.0f}" for share in (0.5, 0.95, 0.99))
            in_time = sum(delay_ms <= self._target_ms for delay_ms in delays_ms) / len(delays_ms)
            print(f"| {kind} | {len(delays_ms)} | {figures} | {delays_ms.count(math.inf)} | {in_time:.1%} |")
