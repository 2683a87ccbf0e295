"""Flip one bit in each stored file, or cut it short, at random places: is anything lost in silence?

The data folder is as a power cut leaves it: some matches are in the backups, and the latest moves only in
the write-ahead log. It exits with 1 if any damage went untold.

    python -m benchmarks.damage [--places 500]
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import msgspec

from companion.errors import CompanionError
from companion.log.entries import Player
from companion.service.joining.keys import KeyFile
from companion.store import exchange
from companion.store.report import open_report
from companion.store.store import Store

SAMPLES = Path(__file__).parents[1] / "fixtures" / "store"
EXPORT, RECORDING = "export.json", "recordings/m.1.zip"
OUTCOMES = WHOLE, MENDED, TOLD, REFUSED, SILENT = "whole", "mended", "loss told", "refused", "SILENT"


class Trial:
    """One data folder, of which each damage gets a fresh copy."""

    def __init__(self, scratch):
        self.folder, self.copy = scratch / "whole", scratch / "damaged"
        sample = exchange.Import((SAMPLES / "matches-2.json").read_bytes())
        *older, (header, entries) = sample
        with Store(scratch / "live") as store:
            KeyFile(store.folder).renew()
            store.take_in(older, sample.players)
            store.preferences.set("volume", 40)
            store.database.back_up()
        with Store(scratch / "live") as store:
            store.save(header, entries[:10])
            store.database.back_up()
            self.backed_up = contents(store)
            store.players.save(Player("Late", id="late"))
            for count in (15, 20, len(entries)):
                store.save(header, entries[:count])
            store.keep_picture("m", 1, (SAMPLES.parent / "reader" / "tags-1.jpg").read_bytes())
            store.recordings.keep(Path(RECORDING).name, (SAMPLES / "report-1.zip").read_bytes())
            (store.folder / EXPORT).write_bytes(b"".join(exchange.json_chunks(sample, sample.players)))
            shutil.copytree(store.folder, self.folder, ignore=shutil.ignore_patterns("reserve", "lock"))
        # The reserve holds nothing, and is large.
        (self.folder / "reserve").touch()
        paths = (path for path in self.folder.rglob("*") if path.is_file() and path.stat().st_size)
        self.files = sorted(path.relative_to(self.folder).as_posix() for path in paths)
        self._right = {}

    def run(self, name, damage):
        if name not in self._right:
            self._right[name] = self._read(name, lambda whole: whole)[0]
        try:
            found, notice = self._read(name, damage)
        except CompanionError:
            return REFUSED
        if found == self._right[name]:
            return MENDED if notice else WHOLE
        if notice is None or "nothing-lost" in str(notice):
            return SILENT
        # Whatever is told, no database may hold less than its backup did.
        return SILENT if name.startswith("table") and not covers(found, self.backed_up) else TOLD

    def _read(self, name, damage):
        """What people get from the damaged copy, and what they are told."""
        shutil.rmtree(self.copy, ignore_errors=True)
        shutil.copytree(self.folder, self.copy)
        path = self.copy / name
        path.write_bytes(damage(path.read_bytes()))
        if name == EXPORT:
            file = exchange.Import(path.read_bytes())
            return (list(file), file.players), file.changed or None
        if name == RECORDING:
            report = open_report(path)
            return (report, [(frame.at_ns, frame.grey.tobytes()) for frame in report.frames()]), None
        if name.startswith("keys"):
            return KeyFile(self.copy).read_or_make(), None
        with Store(self.copy) as store:
            if name.startswith("pictures"):
                picture = store.picture("m", 1)
                return picture, "not shown" if picture is None else None
            store.database.back_up()
            return contents(store), store.database.recovered


def contents(store):
    ids = store.matches.ids()
    return {
        "logs": {match_id: store.matches.load(match_id) for match_id in ids},
        "history": [summary[1:] for summary in store.matches.latest(len(ids))],
        "records": sorted(store.matches.tallies()),
        "players": sorted(map(msgspec.structs.astuple, store.players.all())),
        "volume": store.preferences.get("volume", 0),
    }


def covers(found, least):
    logs = found["logs"]
    return {*found["players"]} >= {*least["players"]} and all(
        match_id in logs and (logs[match_id][0], logs[match_id][1][: len(entries)]) == (header, entries)
        for match_id, (header, entries) in least["logs"].items()
    )


def flip(random):
    def damage(whole):
        damaged = bytearray(whole)
        damaged[random.randrange(len(whole))] ^= 1 << random.randrange(8)
        return damaged

    return damage


def cut(random):
    return lambda whole: whole[: random.randrange(len(whole))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--places", type=int, default=500, help="for each file; every fourth is a cut")
    places, silent = parser.parse_args().places, 0
    print(f"{'file':32}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES))
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch))
        for name in trial.files:
            kinds = ((cut if place % 4 == 3 else flip)(Random(f"{name} {place}")) for place in range(places))
            counts = Counter(trial.run(name, damage) for damage in kinds)
            print(f"{name:32}" + "".join(f"{counts[outcome]:11}" for outcome in OUTCOMES), flush=True)
            silent += counts[SILENT]
    sys.exit(bool(silent))


if __name__ == "__main__":
    main()
