"""Times each feature through each interface, on a small input and on one ten times as large.

    python -m benchmarks.features [command python http page] [--matches 100] [--only TEXT]

Each is timed once, from cold, as a user meets it. A command and a Python program include Python's start.
CPU and memory are those of the product's processes: for a page, the table's and not the browser's.
"""

import argparse
import filecmp
import json
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache, cached_property, partial
from itertools import cycle, islice
from pathlib import Path

import cv2
from playwright.sync_api import sync_playwright

from benchmarks.live_table import Phone, chromium, companion, free_port, running
from benchmarks.meter import metered
from benchmarks.waiting import PATIENCE_S, wait_for
from companion.games.shelf import GAME_IDS, set_up
from companion.log.entries import Header, Player
from companion.service.joining.keys import KeyFile
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, play
from companion.store.store import Store

PLAYERS = tuple(Player(f"Player {number}", id=f"p{number}") for number in range(4))
FRAMES, FPS = 10, 10
PHONES, DROPPED_STREAMS = 2, 10
# Wi-Fi through a wall: a page that needs many round trips must show it.
ROUND_TRIP_MS = 20
SCREENS = {
    "": ".piece",
    "history": "ol.menu",
    "match/m1": "input.grow",
    "learn/quanto": "main h2",
    "start": "main a[href*=quanto]",
    "kit/quanto": ".effort p:not([role])",
}
IMPORTS = """
from pathlib import Path
from companion.games.shelf import find_game, set_up
"""


@cache
def game_log(game, players):
    stage = Stage(write_script(set_up(game, players), 1))
    return stage.script.setup, play(stage, by_geometry(stage), 4).ledger.entries


class Inputs:
    """All that is worked on, at one size."""

    def __init__(self, folder, times, matches):
        self.folder, self.times, self.matches = folder, times, matches * times
        self.kit = {"players": 2, "options": {"starter": True}} if times == 1 else {}

    def _filled(self, name, logs, count):
        with Store(self.folder / name) as store:
            numbered = enumerate(islice(cycle(logs), count))
            store.take_in(
                ((Header(f"m{n}", setup, PLAYERS[: setup.players]), log) for n, (setup, log) in numbered),
                PLAYERS,
            )
            store.save(Header("half", logs[0][0], PLAYERS[: logs[0][0].players]), logs[0][1][:60])
        return self.folder / name

    @cached_property
    def history(self):
        """Copies of one whole simulated match of each game, and a match that is not over."""
        return self._filled("history", [game_log(game, len(PLAYERS)) for game in GAME_IDS], self.matches)

    @cached_property
    def solo_history(self):
        return self._filled("solo", [game_log("bubble-bomb", 1)], self.matches)

    @cached_property
    def frames(self):
        script, folder = write_script(set_up("bohnanza", 3), 1, room="real"), self.folder / "frames"
        stage, film = Stage(script, 1), Film(script.setup, optics_of(script, 1), 1, edition=script.edition)
        folder.mkdir()
        for number in range(FRAMES * self.times):
            cv2.imwrite(f"{folder}/{number:03}.jpg", film.frame(stage.at(20 + number / FPS), number / FPS))
        return folder

    @property
    def photos(self):
        return sorted(map(str, self.frames.iterdir()))[::FRAMES]


def run(*arguments):
    with running(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        complaint = process.stderr.read()
        assert process.wait() in (0, 3), complaint.decode()


def commands(given):
    """Like the three below, it yields a name, the process to meter, and the work."""
    out, kit = given.folder, ["--starter"] if given.kit else []
    lines = {
        f"print {game}: starter, whole": ["print", game, *kit, "--out", out / "k.pdf"] for game in GAME_IDS
    }
    lines |= {
        "print pictures: 2 cards, 20": [
            *("print", "quanto", "--images", out / "pictures", "--only"),
            ",".join(f"{1 + number // 2}.{1 + number % 2}" for number in range(2 * given.times)),
        ],
        "scan: 1 photo, 10": ["scan", *given.photos],
        "watch: 10 frames, 100": ["watch", "bohnanza", given.frames, "--players", 3, "--fps", FPS],
        "simulate: 1 frame a second, 10": ["simulate", "bubble-bomb", "--sightings", "--fps", given.times],
    }
    if given.times == 1:
        lines |= {
            "--help": ["--help"],
            "join": ["join", "--data-dir", out / "data"],
            "doctor": ["doctor", "--camera", given.photos[0], "--data-dir", out / "data"],
        }
        yield "demo, to its page", None, partial(start, "demo", out / "demo")
    for name, line in lines.items():
        yield name, None, partial(run, "-m", "companion", *line)
    yield "serve, to its page", None, partial(start, "serve", given.history, "--camera", "none")


def start(command, folder, *flags):
    with companion(command, folder, port := free_port(), *flags) as process:
        Phone(port).wait_for(lambda _state: True)
        Phone(port).get("/")
        process.kill()


def python(given):
    programs = {
        "make_kit: starter, whole": "from companion.kit.printing import make_kit\n"
        f"make_kit(set_up('quanto', **{given.kit}))",
        "TagReader: 1 photo, 10": "from vision.reader import TagReader\n"
        "from vision.photo import load_photo\nfrom companion.kit.catalogue import every_tag\n"
        f"reader = TagReader(every_tag())\nfor name in {given.photos}: reader.read(load_photo(Path(name)))",
        "Store and Ledger: every match": "from companion.store.store import Store\n"
        f"from companion.log.ledger import Ledger\nstore = Store(Path({str(given.history)!r}))\n"
        "for header, entries in map(store.matches.load, store.matches.ids()):\n"
        "    Ledger(find_game(header.setup.game).rules(header.setup), entries)",
    }
    for name, program in programs.items():
        yield name, None, partial(run, "-c", IMPORTS + program)


@contextmanager
def table(folder):
    with companion("serve", folder, port := free_port(), "--camera", "none") as process:
        yield process.pid, Phone(port).join(folder)
        process.kill()


def http(given):
    sent, back = given.folder / "sent.json", given.folder / "back.json"
    lists = ("/api/matches", "/api/records", "/api/players")
    paths = [*lists, f"/api/matches?offset={given.matches - 30}", "/api/matches/m1"]
    paths += ["/api/matches/m1/board?after=100"]
    if given.times == 1:
        paths += ["/api/page", "/api/games", "/api/games/quanto/rules", "/api/games/quanto/pieces"]
        paths += ["/api/starter-kits", "/api/invitation", "/api/doctor"]
    with table(given.history) as (pid, phone):
        yield "export, JSON", pid, partial(download, phone, "/api/export.json", sent)
        yield "export, CSV", pid, partial(download, phone, "/api/export.csv", back)
        for path in paths:
            yield path.partition("=")[0], pid, partial(phone.get, path)
        shown = [phone.get(path) for path in lists]
        for path in ("/api/kit/effort", "/api/kit"):
            order = json.dumps({"game": "quanto"} | given.kit).encode()
            yield f"{path}: starter, whole", pid, partial(phone.send, path, order, "application/json")
        if not sent.exists():
            download(phone, "/api/export.json", sent)
        yield from playing(given, pid, phone)
    with table(given.folder / "imported") as (pid, phone), sent.open("rb") as file:
        headers = {"Content-Type": "application/json", "Content-Length": str(sent.stat().st_size)}
        yield "import", pid, lambda: phone.open("/api/import", file, headers).close()
        if file.tell():
            download(phone, "/api/export.json", back)
            assert shown == [phone.get(path) for path in lists] and filecmp.cmp(sent, back, shallow=False)
    with table(given.solo_history) as (pid, phone):
        yield "/api/records, all played alone", pid, partial(phone.get, "/api/records")


def playing(given, pid, phone):
    yield "resume a match", pid, partial(phone.do, "resume", match="half")
    phone.do("resume", match="half")
    yield "/api/forms", pid, partial(phone.get, "/api/forms")
    streams = [Phone(phone.port).join(given.history).listen()[0] for _ in range(PHONES * given.times)]
    head = phone.get("/api/state")["play"]["head"]

    def change():
        phone.do("adjust", match="half", head=head, seat=1, points=1)
        wait_for(
            lambda: all(heard and heard[-1][1]["play"]["head"] > head for heard in streams), every_s=0.001
        )

    yield "a command's change on 2 phones, 20", pid, change
    for _ in range(DROPPED_STREAMS * given.times):
        with socket.create_connection(("127.0.0.1", phone.port), PATIENCE_S) as connection:
            connection.sendall(b"GET /api/events HTTP/1.0\r\n\r\n")
            assert connection.recv(12).endswith(b" 200")
    yield "/ after 10 dropped streams, 100", pid, partial(phone.get, "/")


def download(phone, path, target):
    with phone.open(path) as answer, target.open("wb") as file:
        shutil.copyfileobj(answer, file)


def page(given):
    with table(given.history) as (pid, phone), sync_playwright() as tool, chromium(tool.chromium) as browser:
        phone.do("resume", match="half")
        for screen, sign in SCREENS.items():
            with browser.new_context(viewport={"width": 360, "height": 640}) as context:
                context.request.post(
                    f"{phone.url}/api/join", data={"code": KeyFile(given.history).read().code}
                )
                tab = context.new_page()
                link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
                context.new_cdp_session(tab).send(
                    "Network.emulateNetworkConditions", link | {"latency": ROUND_TRIP_MS}
                )
                yield f"first load of /#/{screen}", pid, partial(show, tab, f"{phone.url}/#/{screen}", sign)


def show(tab, url, sign):
    tab.goto(url, wait_until="commit")
    tab.wait_for_function("(sign) => document.querySelector(sign)", arg=sign)


INTERFACES = {"command": commands, "python": python, "http": http, "page": page}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("interfaces", nargs="*", metavar="INTERFACE", help=", ".join(INTERFACES))
    parser.add_argument("--matches", type=int, default=100, help="in the small history")
    parser.add_argument("--only", default="", metavar="TEXT", help="the features with this in their name")
    asked = parser.parse_args()
    print("| Interface | Feature | Small: s, s of CPU, MB | Ten times as large |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        sizes = Inputs(Path(small), 1, asked.matches), Inputs(Path(large), 10, asked.matches)
        for interface in asked.interfaces or INTERFACES:
            rows = {}
            for given in sizes:
                for name, pid, work in INTERFACES[interface](given):
                    if asked.only in name:
                        with metered(pid) as cost:
                            work()
                        cell = f"{cost.wall_s:.3f}, {cost.cpu_s:.2f}, {cost.peak_mb:.0f}"
                        rows.setdefault(name, []).append(cell)
            for name, cells in rows.items():
                print(f"| {interface} | {name} | {' | '.join([*cells, ''][:2])} |", flush=True)


if __name__ == "__main__":
    main()
