"""Close races between two bouncing buzzers, for a test and for the benchmark."""

import random
import time
from dataclasses import dataclass, field

from benchmarks.gpio.standin import MS, US, tap
from benchmarks.waiting import wait_for

RACE_NS = 75 * MS
MISLABELLED = 0.1


@dataclass
class Tally:
    races: int = 0
    wrong_winners: int = 0
    lost: int = 0
    extra: int = 0
    passed_on_out_of_order: int = 0
    stamp_errors_us: list[float] = field(default_factory=list)
    delays_ms: list[float] = field(default_factory=list)


def bouncing_tap(pin, at_ns, dice):
    """Up to 8 further edges within 3 ms, a tenth of them with the wrong level, and held for 20 to 30 ms."""
    bounces_us = sorted(dice.sample(range(20, 3000), 2 * dice.randint(0, 4)))
    edges = tap(pin, at_ns, dice.randint(20, 30), bounces_us)
    # A burst's last edge is read once the contact is at rest, so its level is right.
    last = (len(bounces_us), len(edges) - 1)
    return [
        (*edge, 1 - edge[2]) if place not in last and dice.random() < MISLABELLED else edge
        for place, edge in enumerate(edges)
    ]


def run_races(chip, heard, pins, count, seed):
    dice, races = random.Random(seed), []
    for _ in range(count):
        # Each is timed from now, so a pause of this process never becomes a backlog of edges.
        start_ns = time.monotonic_ns() + 2 * MS
        winner, loser = dice.sample(pins, 2)
        race = {winner: start_ns, loser: start_ns + dice.randint(300, 5000) * US}
        chip.play([edge for pin, at_ns in race.items() for edge in bouncing_tap(pin, at_ns, dice)])
        time.sleep(max(0, start_ns + RACE_NS - time.monotonic_ns()) / 1e9)
        races.append(race)
    end_ns = chip.press(pins[0])
    wait_for(lambda: heard.presses and heard.presses[-1][1] >= end_ns - US, "the closing press")
    return _score(races, [press for press in heard.presses if press[1] < end_ns - US])


def _score(races, presses):
    tally = Tally(races=len(races))
    waiting = sorted(presses, key=lambda press: press[1], reverse=True)
    for race in races:
        (winner, start_ns), reported = next(iter(race.items())), []
        while waiting and waiting[-1][1] < start_ns + RACE_NS:
            reported.append(waiting.pop())
        found = {pin for pin, _, _ in reported} & race.keys()
        tally.lost += len(race) - len(found)
        tally.extra += len(reported) - len(found)
        tally.wrong_winners += bool(reported) and reported[0][0] != winner
        tally.passed_on_out_of_order += reported != sorted(reported, key=lambda press: press[2])
        tally.stamp_errors_us += [abs(at_ns - race[pin]) / US for pin, at_ns, _ in reported if pin in race]
        tally.delays_ms += [(heard_ns - at_ns) / MS for _, at_ns, heard_ns in reported]
    tally.extra += len(waiting)
    return tally
