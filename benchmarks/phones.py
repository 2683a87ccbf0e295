"""From one phone's command to its change on every phone's event stream, and the page after dropped streams.

The table is `companion serve`, in the middle of a simulated game for its most players. The time includes the
request, the match loop and the write to disk. The phones are threads of one other process, on loopback.

    python -m benchmarks.phones [--game bohnanza] [--phones 20] [--changes 300]
"""

import argparse
import socket
import tempfile
import time
from pathlib import Path

from benchmarks.live_table import PATIENCE_S, Phone, companion, free_port, percentile
from companion.games.shelf import GAME_IDS, set_up
from companion.log.entries import Header, Player
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, play
from companion.store.store import Store

DROPPED_STREAMS = 100
# Slower than the limit on commands, and still far quicker than people.
BETWEEN_CHANGES_S = 0.05


def store_half_a_game(folder, game):
    stage = Stage(write_script(set_up(game), 1, edition=1))
    setup, entries = stage.script.setup, play(stage, by_geometry(stage), 4).ledger.entries
    with Store(folder) as store:
        store.take_in(
            [(Header("half", setup, (Player(),) * setup.players), entries[: len(entries) // 2])], ()
        )


def arrival(heard, after_head):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (heard and heard[-1][1]["play"]["head"] > after_head):
        if time.monotonic() > deadline_s:
            raise TimeoutError("A phone never heard of the change")
        time.sleep(0.005)
    return next(at_ns for at_ns, state in heard if state["play"]["head"] > after_head)


def spread_ms(sender, streams, points):
    head = sender.get("/api/state")["play"]["head"]
    for heard in streams:
        heard.clear()
    sent_ns = time.monotonic_ns()
    sender.do("adjust", match="half", head=head, seat=1, points=points)
    return (max(arrival(heard, head) for heard in streams) - sent_ns) / 1e6


def drop_streams(port):
    for _ in range(DROPPED_STREAMS):
        with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as connection:
            connection.sendall(b"GET /api/events HTTP/1.0\r\n\r\n")
            if not connection.recv(12).endswith(b" 200"):
                raise ConnectionError("A stream was refused")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAME_IDS, default="bohnanza")
    parser.add_argument("--phones", type=int, default=20)
    parser.add_argument("--changes", type=int, default=300)
    asked, port = parser.parse_args(), free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store_half_a_game(folder, asked.game)
        with companion("serve", folder, port, "--camera", "none"):
            phones = [Phone(port).join(folder) for _ in range(asked.phones)]
            phones[0].do("resume", match="half")
            streams = [phone.listen()[0] for phone in phones]
            times = []
            for change in range(asked.changes):
                time.sleep(BETWEEN_CHANGES_S)
                times.append(spread_ms(phones[0], streams, -1 if change % 2 else 1))
            print(
                f"{asked.changes} changes to all of {asked.phones} phones: "
                f"median {percentile(times, 0.5):.0f} ms, "
                f"95th percentile {percentile(times, 0.95):.0f} ms, slowest {max(times):.0f} ms"
            )
            drop_streams(port)
            asked_ns = time.monotonic_ns()
            phones[0].get("/")
            page_ms = (time.monotonic_ns() - asked_ns) / 1e6
            print(
                f"After {DROPPED_STREAMS} dropped streams: the page in {page_ms:.0f} ms, "
                f"a change to all in {spread_ms(phones[0], streams, 1):.0f} ms"
            )


if __name__ == "__main__":
    main()
