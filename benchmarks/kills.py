"""Kill -9 at random moments while bots play the three games: is a move lost that a phone was shown?

The process is the demo's, fed with sightings at many times life speed so that it is always writing.
After every tenth kill, `companion serve` is timed on the same data too.

    python -m benchmarks.kills [--kills 200]
"""

import argparse
import shutil
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.live_table import Phone, companion, free_port, in_process, settings_for
from companion.cli.serving import stop_signal
from companion.games.shelf import GAME_IDS, set_up
from companion.service.api.views import words_for
from companion.simulation.demo import Programme, open_demo
from companion.simulation.demo_camera import LONGEST_STEP_S
from companion.simulation.trial import by_geometry
from companion.store.database import NAME
from companion.store.store import Store
from companion.table.evidence import Sighting
from hardware.status import Status

LONGEST_LIFE_S = 0.6
FRAME_EVERY_S = 0.002


class SightedCrew:
    """The demo's camera without pixels."""

    status = Status("camera-ok", {"name": "geometry", "width": 1920, "height": 1080})
    fps = 1 / LONGEST_STEP_S

    def __init__(self, shoot, on_sighting):
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._film, args=(shoot, on_sighting), daemon=True)
        self.start = self._thread.start

    def _film(self, shoot, on_sighting):
        stage, seconds = shoot.stage(), shoot.from_s
        eye = by_geometry(stage, shoot.seed)
        while not self._closing.wait(FRAME_EVERY_S):
            on_sighting(Sighting(shoot.stamp_ns(seconds), eye(stage.at(seconds), seconds)))
            seconds += LONGEST_STEP_S

    def close(self):
        self._closing.set()
        self._thread.join()

    def set_idle(self, idle):
        pass

    def picture(self, at_ns=None, width_px=0):
        return None


def play_on(settings, game):
    stop = stop_signal()
    with open_demo(settings, Programme([set_up(game, 3)], pause_s=0.1, edition=1), SightedCrew) as demo:
        demo.run(stop)


@dataclass
class Outcome:
    kills: int = 0
    moves_shown: int = 0
    lost: list = field(default_factory=list)
    unclean: int = 0
    back_s: list = field(default_factory=list)
    serve_back_s: list = field(default_factory=list)


def check(folder, scratch, shown, outcome):
    """On a copy, so that recovering from the kill is left to the next start."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    for path in folder.glob(f"{NAME}*"):
        shutil.copy(path, scratch)
    with closing(sqlite3.connect(scratch / NAME)) as connection:
        clean = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    outcome.unclean += not clean or any(folder.glob("damaged-*"))
    with Store(scratch) as store:
        logs = {
            match: store.matches.load(match) for match in {key[0] for key in shown} & {*store.matches.ids()}
        }
    for (match, seq), (text, scores) in shown.items():
        header, entries = logs.get(match, (None, []))
        entry = entries[seq - 1] if len(entries) >= seq else None
        if (
            not entry
            or list(entry.scores) != scores
            or (text and words_for(header, "en")(entry.text) != text)
        ):
            outcome.lost.append((match, seq))


def page_back_s(phone, started_s):
    state = phone.wait_for(lambda _state: True)
    phone.get("/")
    return time.monotonic() - started_s, state


def run(kills, root, seed=0):
    dice, port, outcome = Random(seed), free_port(), Outcome()
    shown = {game: {} for game in GAME_IDS}
    for number in range(kills):
        game = GAME_IDS[number % len(GAME_IDS)]
        folder, phone, started_s = root / game, Phone(port), time.monotonic()
        with in_process(partial(play_on, settings_for(folder, port), game)) as process:
            back_s, first = page_back_s(phone, started_s)
            outcome.back_s.append(back_s)
            outcome.lost += [key for key in shown[game] if key[0] == first["match"] and key[1] > first["seq"]]
            heard, listener = phone.join(folder).listen()
            phone.wait_for(lambda state, first=first: state["seq"] != first["seq"])
            time.sleep(dice.uniform(0, LONGEST_LIFE_S))
            process.kill()
        listener.join()
        for play in (state["play"] for _, state in heard if state["seq"]):
            shown[game].setdefault((play["id"], play["seq"]), ("", play["scores"]))
            shown[game] |= {
                (play["id"], line["seq"]): (line["text"], line["scores"]) for line in play["latest"]
            }
        outcome.kills += 1
        check(folder, root / "copy", shown[game], outcome)
        if number % 10 == 9:
            print(f"{outcome.kills} kills: {len(outcome.lost)} lost, {outcome.unclean} unclean", flush=True)
            started_s = time.monotonic()
            with companion("serve", folder, port, "--camera", "none") as process:
                outcome.serve_back_s.append(page_back_s(phone, started_s)[0])
                process.kill()
    outcome.moves_shown = sum(bool(text) for lines in shown.values() for text, _ in lines.values())
    return outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    with tempfile.TemporaryDirectory() as root:
        outcome = run(parser.parse_args().kills, Path(root))
    print(f"{outcome.kills} kills; {outcome.moves_shown} moves shown; {len(set(outcome.lost))} lost")
    print(f"databases that did not check clean: {outcome.unclean}")
    print(f"page back, at worst: {max(outcome.back_s):.2f} s")
    if outcome.serve_back_s:
        print(f"with serve, at worst of {len(outcome.serve_back_s)}: {max(outcome.serve_back_s):.2f} s")


if __name__ == "__main__":
    # By its own name, so that the process that plays can unpickle `play_on`.
    from benchmarks import kills

    kills.main()
