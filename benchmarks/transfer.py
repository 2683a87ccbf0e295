"""Export a long history from one table and import it on another: memory, CPU time, and whether all arrived.

python -m benchmarks.transfer [--matches 10000] [--entries N]
"""

import argparse
import filecmp
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.history import cpu_s, fill
from benchmarks.live_table import Phone, companion, free_port


@contextmanager
def table(folder):
    """Gives a joined phone, and a function that prints what the table has used since its last call."""
    port = free_port()
    with companion("serve", folder, port, "--camera", "none") as process:
        phone, used_s = Phone(port).join(folder), [0.0]

        def report(what):
            used_s.append(cpu_s(psutil.Process(process.pid)))
            peak_kb = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
            print(f"{what}: {used_s[-1] - used_s[-2]:.1f} s of CPU, peak {peak_kb / 1024:.0f} MB", flush=True)

        report("start")
        yield phone, report


def export(phone, path):
    with phone.open("/api/export.json") as answer, path.open("wb") as file:
        shutil.copyfileobj(answer, file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--entries", type=int, help="cut each match's log to this length")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        old, new, sent, back = (Path(name) / part for part in ("old", "new", "sent.json", "back.json"))
        fill(old, arguments.matches, arguments.entries)
        with table(old) as (phone, report):
            export(phone, sent)
            report(f"export of {sent.stat().st_size / 1e6:.0f} MB")
            shown = [phone.get(path) for path in ("/api/matches", "/api/records", "/api/players")]
        with table(new) as (phone, report), sent.open("rb") as file:
            headers = {"Content-Type": "application/json", "Content-Length": str(sent.stat().st_size)}
            phone.open("/api/import", file, headers).close()
            report("import")
            same = shown == [phone.get(path) for path in ("/api/matches", "/api/records", "/api/players")]
            export(phone, back)
        same = same and filecmp.cmp(sent, back, shallow=False)
    print(f"history, records, players and a second export are {'the same' if same else 'DIFFERENT'}")
    sys.exit(not same)


if __name__ == "__main__":
    main()
