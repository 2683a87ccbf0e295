"""The referee's own wait, from a press or a hand's leaving to the log, in the time of the events.

It takes the flags of `benchmarks.games`. Events arrive as late as on a running table, but the referee's work
takes no time, so the figures are the same on any computer. `benchmarks.latency` measures the rest.

    python -m benchmarks.waits GAME --people family --room real --fps 10 --games 10
"""

import heapq

import cv2

from benchmarks.delays import Delays
from benchmarks.games import arguments, seen_game, setups
from companion.referee.referee import Press
from companion.service.play.loop import AFTER_A_PRESS_S, QUICK_TICK_S
from companion.simulation.trial import FRAME_DELAY_S, new_match, verdict_on
from companion.table.evidence import SECOND

# The debouncer's wait, as `benchmarks.buzzers` measures it.
PRESS_DELAY_S = 0.012


def arrivals(game):
    """Each event with the moment of its arrival. None is a tick of the match thread."""
    frames = (
        (event.at_ns / SECOND + FRAME_DELAY_S, event) for event in game.events if not isinstance(event, Press)
    )
    others = []
    for boom in game.script.booms:
        heard_s, ticks = boom.at_s + PRESS_DELAY_S, range(1, round(AFTER_A_PRESS_S / QUICK_TICK_S))
        others.append((heard_s, Press(boom.seat, round(boom.at_s * SECOND))))
        others += [(heard_s + tick * QUICK_TICK_S, None) for tick in ticks]
    return heapq.merge(frames, sorted(others, key=lambda other: other[0]), key=lambda arrival: arrival[0])


def logged(game):
    """The log's entries, each with the moment at which it was made."""
    match, shown = new_match(game.script), []
    for now_s, event in arrivals(game):
        if isinstance(event, Press):
            match.press(event)
        elif event is not None:
            match.see(event)
        match.tick(round(now_s * SECOND))
        shown += [(entry, now_s) for entry in match.ledger.entries[len(shown) :]]
    return shown


def main():
    asked = arguments(__doc__).parse_args()
    in_turn, delays, wrong = setups(asked), Delays(verbose=asked.verbose), 0
    cv2.setNumThreads(1)
    for seed in range(asked.seed, asked.seed + asked.games):
        game = seen_game(in_turn[seed % len(in_turn)], seed, asked)
        delays.add(game.script, seed, shown := logged(game))
        entries = [entry for entry, _ in shown]
        wrong += sum(verdict_on(boom.seat, boom.at_s, entries) != boom.verdict for boom in game.script.booms)
    delays.report()
    if game.script.booms:
        print(f"Presses whose first verdict was wrong: {wrong}")


if __name__ == "__main__":
    main()
