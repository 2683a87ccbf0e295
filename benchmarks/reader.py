"""The tag reader beside zxing-cpp, pyzbar and OpenCV, on the same simulated frames and one core.

python -m benchmarks.reader recall --chart docs/images/reader-recall.svg
python -m benchmarks.reader reach | speed | live | watch | rooms | wrong | foreign [--photos FOLDER]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when NumPy is imported

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median

import cv2
import numpy as np
import zxingcpp
from pyzbar import pyzbar

from benchmarks import reader_errors, reader_films, reader_markers, reader_rooms
from benchmarks.reader_scenes import ROOM, Score, at_size, located, score, shots
from companion.kit.catalogue import every_tag
from vision.reader import TagReader

SIZES_PX = (0.55, 0.7, 0.9, 1.1, 1.5, 2.0, 2.5, 3.0, 4.0)
Reads = list[tuple[str, complex]]


def ours(grey) -> Reads:
    return located(TagReader(every_tag()).read(grey).tags)


def zxing(grey) -> Reads:
    codes = zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode)
    ends = [(code.text, code.position.top_left, code.position.bottom_right) for code in codes]
    return [(text, complex(a.x + b.x, a.y + b.y) / 2) for text, a, b in ends]


def zbar(grey) -> Reads:
    codes = pyzbar.decode(grey, [pyzbar.ZBarSymbol.QRCODE])
    return [(code.data.decode(), complex(*np.mean(code.polygon, axis=0))) for code in codes]


def opencv(grey) -> Reads:
    found, texts, corners, _ = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(grey)
    return [(t, complex(*c.mean(axis=0))) for t, c in zip(texts, corners, strict=True) if t] if found else []


READERS = {"ours": ours, "zxing-cpp": zxing, "pyzbar": zbar, "OpenCV": opencv}


def timed(call: Callable, *arguments):
    """Its result, and the CPU time that it took in ms."""
    started = time.process_time()
    result = call(*arguments)
    return result, (time.process_time() - started) * 1000


def recall(args) -> Iterator[str]:
    yield "| Pixels a module | Tags | " + " | ".join(READERS) + " |"
    yield "|---" * (2 + len(READERS)) + "|"
    curves: dict[str, list[float]] = {name: [] for name in READERS}
    for size in SIZES_PX:
        frames, cells = list(shots(at_size(size), args.frames or 10)), []
        for name, read in READERS.items():
            total, times = Score(), []
            for grey, truths in frames:
                reads, ms = timed(read, grey)
                total = total.plus(score(reads, truths))
                times.append(ms)
            curves[name].append(100 * total.recall)
            cells.append(f"{total.recall:.1%}, {total.wrong} wrong, {median(times):.0f} ms")
        yield f"| {size} | {total.shown} | " + " | ".join(cells) + " |"
    if args.chart:
        _draw(curves, args.chart)


def _draw(curves: dict[str, list[float]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for (name, values), marker in zip(curves.items(), "os^D", strict=True):
        axes.plot(SIZES_PX, values, marker=marker, markersize=4, label=name)
    axes.axvline(1.44, color="grey", linestyle=":")
    axes.text(1.47, 60, "a 1200 mm table\nat 1080p", color="dimgrey", fontsize=9)
    axes.set(xlabel="Pixels a module", ylabel="Tags read, % (simulated frames)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "reader"}):
        figure.savefig(path, metadata={"Date": None})


def speed(args) -> Iterator[str]:
    large = ROOM.but(size=(4608, 2592))
    cases = (
        ("1080p, 2.5 px a module", at_size(2.5), 56),
        ("the same on a plain table", at_size(2.5, ROOM.but(weave=0, noise=2)), 56),
        ("1080p, 1.5 px a module", at_size(1.5), 56),
        ("12 MP, 2.5 px a module", at_size(2.5, large), 56),
        ("12 MP, 6 px a module", at_size(6, large), 56),
        ("12 MP, 1.5 px a module", at_size(1.5, large), 56),
        ("the same, ten times the tags", at_size(1.5, large), 560),
    )
    yield "| Fresh frame | Tags | Ours | zxing-cpp | Ratio |"
    yield "|---|---|---|---|---|"
    for name, optics, count in cases:
        frames = args.frames or (10 if optics.size == ROOM.size else 3)
        times, totals = {ours: [], zxing: []}, {ours: Score(), zxing: Score()}
        for grey, truths in shots(optics, frames, count=count):
            for read in times:
                runs = [timed(read, grey) for _ in range(5)]
                times[read].append(median(ms for _, ms in runs))
                totals[read] = totals[read].plus(score(runs[0][0], truths))
        cells = " | ".join(f"{mean(times[read]):.1f} ms, {totals[read].recall:.0%}" for read in times)
        yield f"| {name} | {len(truths)} | {cells} | {mean(times[ours]) / mean(times[zxing]):.2f} |"


PARTS = {
    "recall": recall,
    "reach": lambda args: reader_markers.report(args.frames or 16),
    "speed": speed,
    "live": lambda args: reader_films.live(args.frames or 900, args.only, args.seed),
    "watch": lambda args: reader_films.watch(
        args.frames or 1800, (args.only or ["bohnanza-above"])[0], args.seed, args.keep
    ),
    "rooms": lambda args: reader_rooms.report(args.frames or 2, args.only),
    "wrong": lambda args: reader_errors.wrong_identities(args.count or 1_000_000, args.seed),
    "foreign": lambda args: reader_errors.foreign_codes(args.count or 10_000, args.photos),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", default="recall", choices=PARTS)
    parser.add_argument("--frames", type=int, help="for each figure")
    parser.add_argument("--count", type=int, help="of reads for `wrong`, of codes for `foreign`")
    parser.add_argument(
        "--only", action="append", default=[], help="a condition of `rooms`, a table of `live` or `watch`"
    )
    parser.add_argument("--seed", type=int, default=20, help="of the first room of `live`, `watch`, `wrong`")
    parser.add_argument("--keep", type=Path, help="a folder in which `watch` keeps its recordings")
    parser.add_argument("--photos", type=Path, help="a folder of photos that show no piece")
    parser.add_argument("--chart", type=Path, help="where `recall` saves its chart")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for line in PARTS[args.part](args):
        print(line, flush=True)


if __name__ == "__main__":
    main()
