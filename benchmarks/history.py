"""How quickly `companion serve` starts and answers with many matches stored.

python -m benchmarks.history [--matches 1000]
"""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.live_table import Phone, companion, free_port, percentile
from companion.games.shelf import GAME_IDS, set_up
from companion.log.entries import Header, Player
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, play
from companion.store.database import NAME
from companion.store.store import Store

REQUESTS = 20
PLAYERS = tuple(Player(f"Player {number}", id=f"p{number}") for number in range(4))


def fill(folder, count, most_entries=None):
    """With copies of one simulated match of each game. Returns the id of the longest."""
    games = []
    for game in GAME_IDS:
        stage = Stage(write_script(set_up(game, len(PLAYERS)), 1, edition=1))
        games.append((stage.script.setup, play(stage, by_geometry(stage), 4).ledger.entries[:most_entries]))
    logs = [
        (Header(f"m{number}", games[number % len(games)][0], PLAYERS), games[number % len(games)][1])
        for number in range(count)
    ]
    with Store(folder) as store:
        store.take_in(logs, PLAYERS)
    entries, size_mb = sum(len(log[1]) for log in logs), (folder / NAME).stat().st_size / 1e6
    print(f"{count} matches, {entries} entries, {size_mb:.0f} MB")
    return max(logs, key=lambda log: len(log[1]))[0].id


def cpu_s(process):
    return sum(process.cpu_times()[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    count, port = parser.parse_args().matches, free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        longest, started_s = fill(folder, count), time.monotonic()
        with companion("serve", folder, port, "--camera", "none") as process:
            phone = Phone(port).join(folder)
            table = psutil.Process(process.pid)
            print(f"start: {time.monotonic() - started_s:.2f} s, {cpu_s(table):.2f} s of CPU")
            for what, path in {
                "history, first page": "/api/matches",
                "history, last page": f"/api/matches?offset={max(0, count - 30)}",
                "records": "/api/records",
                "the longest match's moves and chart": f"/api/matches/{longest}",
                "a step of its replay": f"/api/matches/{longest}/board?after=100",
            }.items():
                times_ms, before_s = [], cpu_s(table)
                for _ in range(REQUESTS):
                    asked_s = time.monotonic()
                    phone.get(path)
                    times_ms.append(1000 * (time.monotonic() - asked_s))
                cpu_ms, median_ms = 1000 * (cpu_s(table) - before_s) / REQUESTS, percentile(times_ms, 0.5)
                print(f"{what}: median {median_ms:.0f} ms, worst {max(times_ms):.0f}, CPU {cpu_ms:.0f}")


if __name__ == "__main__":
    main()
