"""From a press, or from a hand leaving, to the phone's event stream: in real time, through pixels.

The table is `companion serve`'s, with a simulated 1080p camera at 30 frames a second in its capture process.
A frame is stamped before it is drawn, so drawing stands in for a sensor's read-out. Presses are bouncing
edges on a stand-in GPIO chip, heard by the real gpiozero and lgpio.

    python -m benchmarks.latency [GAME...] [--seconds 240] [--people family]
"""

import argparse
import math
import os
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from benchmarks.gpio.standin import StandInChip, tap
from benchmarks.live_table import Phone, free_port, in_process, percentile, serve, settings_for
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.catalogue import tag_names
from companion.match.match import Match
from companion.simulation.bots import PEOPLE, write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, play
from companion.store.store import Store
from companion.table.evidence import SECOND
from companion.table.photo import find_in_photo
from hardware.cameras import Frame

FPS = 30
PLAYERS = 4
SHORTEST_RUN_S = 30
# The same move, logged again within this time, is one that a revision took back and put back.
SAME_MOVE_MS = 10_000


class LiveCamera:
    name = "simulated camera"

    def __init__(self, script, seed, cue):
        """The bots wait until the file `cue` gives the moment at which their script begins."""
        self._stage, self._film = Stage(script, seed), Film(script.setup, Optics(), seed, edition=1)
        self._cue, self._zero_ns, self._frame = cue, None, 0

    def read(self):
        self._frame = max(self._frame + 1, time.monotonic_ns() * FPS // SECOND)
        at_ns = self._frame * SECOND // FPS
        time.sleep(max(0, at_ns - time.monotonic_ns()) / SECOND)
        if self._zero_ns is None and self._cue.exists():
            self._zero_ns = int(self._cue.read_text())
        seconds = max(0, at_ns - (self._zero_ns or at_ns)) / SECOND
        return Frame(at_ns, self._film.frame(self._stage.at(seconds), seconds))


def watch_game(script, seed, seconds, folder):
    """The log, and when each of its entries reached the phone, in the script's time."""
    port, cue = free_port(), folder / "cue"
    settings, camera = settings_for(folder / "data", port), partial(LiveCamera, script, seed, cue)
    pins = settings.buzzers.pins
    with (
        closing(StandInChip(folder / "chip")) as chip,
        in_process(partial(serve, settings, camera), chip.env),
    ):
        phone = Phone(port).join(folder / "data")
        phone.wait_for(lambda state: state["camera"] == "watching")
        phone.start(script.setup)
        match, (heard, _) = phone.get("/api/state")["match"], phone.listen()
        zero_ns = time.monotonic_ns() + 2 * SECOND
        cue.with_suffix(".draft").write_text(str(zero_ns))
        cue.with_suffix(".draft").rename(cue)
        booms = (boom for boom in script.booms if boom.at_s < seconds)
        chip.play(
            [edge for at_s, seat, _ in booms for edge in tap(pins[seat - 1], zero_ns + round(at_s * SECOND))]
        )
        time.sleep(max(0, seconds + 3 - (time.monotonic_ns() - zero_ns) / SECOND))
        rate = next((check["text"] for check in phone.get("/api/doctor") if check["id"] == "rate"), "")
        print(f"{script.setup.game}, seed {seed}. {rate}", file=sys.stderr)
    with Store(folder / "data") as store:
        ledger = Match(*store.matches.load(match)).ledger
    shown_s = {}
    for at_ns, state in reversed(heard):
        shown_s |= dict.fromkeys(range(1, state["seq"] + 1), (at_ns - zero_ns) / SECOND)
    return ledger, shown_s


def press_delays(script, seed, seconds, ledger, shown_s):
    """For each press that counts: ms, and whether no arm hid a chip of the claimant's or a bomb.

    A press that gets no verdict before its seat's next one has waited for ever.
    """
    stage, game = Stage(script, seed), find_game(script.setup.game)
    eye = by_geometry(stage, flawless=True)

    def readable(scene, boom):
        seen = find_in_photo(game.layouts[0], game.every_piece, tag_names(game.id, 1), eye(scene, boom.at_s))
        return sum(piece.zone in ("bombs", f"seat{boom.seat}.chips") for piece in seen.pieces)

    verdicts = [entry for entry in ledger.entries if entry.kind == "move" and entry.seq in shown_s]
    counting = sorted(boom for boom in script.booms if boom.at_s < seconds and boom.verdict != "none")
    for index, boom in enumerate(counting):
        next_s = next((later.at_s for later in counting[index + 1 :] if later.seat == boom.seat), math.inf)
        times_s = (
            shown_s[entry.seq] for entry in verdicts if entry.seat == boom.seat and not entry.refers_to
        )
        scene = stage.at(boom.at_s)
        in_view = readable(scene, boom) == readable(replace(scene, arms=()), boom)
        yield (
            min(
                (1000 * (at_s - boom.at_s) for at_s in times_s if boom.at_s < at_s < next_s), default=math.inf
            ),
            in_view,
        )


def first_logged(ledger):
    """For each move that stands, the entry in which it first appeared."""
    for standing in ledger.standing:
        last = standing.entry
        stays = {done.entry.seq for done in ledger.standing} - {last.seq}
        yield next(
            entry
            for entry in ledger.entries
            if entry.move == last.move and last.at_ms - entry.at_ms < SAME_MOVE_MS and entry.seq not in stays
        )


def move_delays(script, seed, seconds, ledger, shown_s):
    """A move's hand is the last to change the table before a camera that no arm hinders logs it."""
    stage = Stage(script, seed, arms=False)
    stage.seconds = min(stage.seconds, seconds + 3)
    ideal = list(first_logged(play(stage, by_geometry(stage, flawless=True), FPS).ledger))
    changes_s, before = [], stage.at(0).pieces
    for frame in range(int(stage.seconds * FPS)):
        if before is not (before := stage.at(frame / FPS).pieces):
            changes_s.append(frame / FPS)
    live = [entry for entry in first_logged(ledger) if entry.seq in shown_s]
    alike = SequenceMatcher(
        None, *([str(entry.move) for entry in log] for log in (ideal, live)), autojunk=False
    )
    twins = {i + k: live[j + k] for i, j, size in alike.get_matching_blocks() for k in range(size)}
    for index, entry in enumerate(ideal):
        changed_s = max((at_s for at_s in changes_s if at_s * 1000 <= entry.at_ms + 1), default=None)
        if changed_s is not None and entry.at_ms < seconds * 1000:
            left_s = min(
                hand.end_s for hand in script.gestures if hand.puts and hand.end_s >= changed_s - 1 / FPS
            )
            yield 1000 * (shown_s[twins[index].seq] - left_s) if index in twins else None, True


def measure(game, seconds, people):
    samples, seed = [], 0
    while seconds >= SHORTEST_RUN_S or not seed:
        seed += 1
        script = write_script(set_up(game, PLAYERS), seed, people=people, edition=1)
        span_s = min(seconds, Stage(script, seed).seconds)
        with tempfile.TemporaryDirectory() as folder:
            watched = watch_game(script, seed, span_s, Path(folder))
        samples += (press_delays if script.booms else move_delays)(script, seed, span_s, *watched)
        seconds -= span_s
    return samples


def report(name, delays_ms):
    shown = [delay for delay in delays_ms if delay is not None]
    figures = " | ".join(f"{percentile(shown, share):.0f}" for share in (0.5, 0.95, 1))
    print(f"| {name} | {len(delays_ms)} | {figures} | {len(delays_ms) - len(shown)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--seconds", type=float, default=240, help="of play, for each game")
    parser.add_argument("--people", choices=PEOPLE, default=PEOPLE[0])
    arguments = parser.parse_args()
    print(
        "| Game | Events | Median ms | 95th percentile | Worst | Not shown alike |\n|---|---|---|---|---|---|"
    )
    for game in arguments.games or GAME_IDS:
        samples = measure(game, arguments.seconds, arguments.people)
        if not all(in_view for _, in_view in samples):
            report(f"{game}, chips in view", [delay for delay, in_view in samples if in_view])
        report(f"{game}, all presses" if game == "bubble-bomb" else game, [delay for delay, _ in samples])
    print(f"load average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    # By its own name, so that the capture process can unpickle the camera.
    from benchmarks import latency

    latency.main()
