"""How much of each fault the reader stands, on top of those that every benchmark frame has."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from benchmarks import reader_spoils as spoils
from benchmarks.reader_scenes import ROOM, Score, Spoil, Studio, at_size, located, score
from companion.kit.catalogue import every_tag
from companion.simulation.camera.optics import Lens, Optics
from vision.live import LiveReader
from vision.reader import TagReader

USUAL = at_size(1.5)
HOLDS = 0.97
BUMPS_MM = (0.5, 2, 8)
LIVE_FRAMES = 28
"""One sweep of the live reader: under a second."""


class Condition(NamedTuple):
    name: str
    unit: str
    steps: Sequence[float]
    optics: Callable[[float], Optics] = lambda _: USUAL
    spoil: Callable[[float], Spoil | None] = lambda _: None


def _table(width_px: int, width_mm: float) -> Optics:
    return ROOM.but(size=(width_px, width_px * 9 // 16), table_mm=(width_mm, width_mm * 9 / 16), tilt_deg=5)


CONDITIONS = (
    Condition("dim", "paper's grey level, noise 4", (120, 80, 60, 45, 35, 25), lambda v: USUAL.but(paper=v)),
    Condition("noise", "sigma, paper at 120", (6, 9, 12, 15, 20), lambda v: USUAL.but(paper=120, noise=v)),
    Condition(
        "overexposed", "paper's level before clipping", (300, 400, 500, 650), lambda v: USUAL.but(paper=v)
    ),
    Condition(
        "glare", "grey levels added", (80, 120, 150, 180, 210), lambda v: USUAL.but(glare=v, glare_mm=150)
    ),
    Condition("shadow", "share of light lost", (0.6, 0.7, 0.8, 0.9), lambda v: USUAL.but(shadow=v)),
    Condition("flicker", "depth of the bands", (0.1, 0.3, 0.5, 0.7), lambda v: USUAL.but(flicker=v)),
    Condition("defocus", "sigma in px", (0.9, 1.1, 1.3, 1.5, 1.7), lambda v: USUAL.but(blur_px=v)),
    Condition("motion", "px of smear", (2, 3, 4, 5, 6), lambda v: USUAL.but(shake_px=v)),
    Condition("tilt", "degrees", (15, 25, 30, 35, 40), lambda v: USUAL.but(tilt_deg=v)),
    Condition("distortion", "at the corner", (0.1, 0.2, 0.3, 0.45, 0.6), lambda v: USUAL.but(distortion=v)),
    Condition("jpeg", "quality", (50, 30, 20, 10), lambda v: USUAL.but(jpeg_quality=int(v))),
    Condition("print scale", "share", (0.94, 0.85, 0.75, 0.7), lambda v: at_size(1.5 * v)),
    Condition("ink spread", "modules an edge", (0.125, 0.25, 0.375), spoil=spoils.ink_spread),
    Condition("thin ink", "modules an edge", (0.125, 0.25, 0.375), spoil=lambda v: spoils.ink_spread(-v)),
    Condition("faded", "share of black lost", (0.3, 0.5, 0.6, 0.7, 0.8), spoil=spoils.faded),
    Condition("greyscale print", "", (1,), spoil=lambda _: spoils.grey_print),
    Condition("bent", "degrees across the tag", (10, 20, 30, 45, 60), spoil=spoils.bent),
    Condition("bad cut", "mm into the tag", (1, 1.8, 2.7, 3.6, 4.5, 5.4), spoil=spoils.bad_cut),
    Condition("overlap", "mm into the tag", (1, 1.8, 2.7, 3.6, 4.5, 5.4), spoil=spoils.overlapped),
    Condition("fingertip", "mm into the tag", (1.8, 2.7, 3.6, 5.4, 7, 9), spoil=spoils.fingertip),
    Condition("mirrored", "", (1,), lambda _: USUAL.but(mirrored=True)),
    Condition("dark cloth", "share of paper", (0.1, 0.02), lambda v: USUAL.but(cloth=v)),
    Condition("checked cloth", "mm a check", (40, 25, 10, 3), lambda v: USUAL.but(checks_mm=v, weave=0.25)),
    Condition("table at 1920", "mm wide", (1200, 1400, 1600, 1800), lambda v: _table(1920, v)),
    Condition("table at 2304", "mm wide", (1600, 1800, 2000, 2200), lambda v: _table(2304, v)),
)


def measure(condition: Condition, step: float, frames: int) -> tuple[Score, Score, set[str]]:
    """In one frame; in the last of a second's frames, where one was not enough; and the advice given."""
    single, live, advice = Score(), Score(), set()
    reader = TagReader(every_tag())
    for seed in range(frames):
        studio = Studio(condition.optics(step), seed)
        truths = studio.strew(100, condition.spoil(step))
        reading = reader.read(studio.frame())
        result = score(located(reading.tags), truths)
        single = single.plus(result)
        advice |= {flaw.code for flaw in reading.flaws}
        if 0.5 < result.recall < HOLDS:
            watcher, takes = LiveReader(every_tag()), [studio.frame() for _ in range(4)]
            for number in range(LIVE_FRAMES):
                reading = watcher.read(takes[number % len(takes)])
            result = score(located(reading.tags), truths)
        live = live.plus(result)
    return single, live, advice


def bumped(moved_mm: float, seed: int) -> Score:
    """The live reader's first frame after everything in the picture has moved and turned."""
    studio, reader = Studio(USUAL, seed), LiveReader(every_tag())
    truths, before = studio.strew(100), studio.top.lens
    reader.read(studio.frame())
    studio.top.aim(Lens(studio.optics, moved_mm * 1j**seed, turned_deg=moved_mm / 10))
    places = studio.top.lens.to_pixels(before.to_table(np.array([truth.at_px for truth in truths])))
    truths = [truth._replace(at_px=at) for truth, at in zip(truths, places, strict=True)]
    return score(located(reader.read(studio.frame()).tags), truths)


def report(frames: int, only: Sequence[str]) -> Iterator[str]:
    yield f"| Condition | Unit | Holds {HOLDS:.0%} to | Read at each step, % (live) | Wrong | Advice |"
    yield "|---|---|---|---|---|---|"
    for condition in (c for c in CONDITIONS if not only or c.name in only):
        cells, limit, wrong, held, advice = [], "none", 0, True, set()
        for step in condition.steps:
            single, live, advice = measure(condition, step, frames)
            held = held and single.recall >= HOLDS
            limit = f"{step:g}" if held else limit
            wrong += single.wrong + live.wrong
            cells.append(
                f"{step:g}: {100 * single.recall:.0f}" + f" ({100 * live.recall:.0f})" * (live != single)
            )
            if single.recall < 0.6:
                break
        told = "" if held else ", ".join(sorted(advice))
        yield f"| {condition.name} | {condition.unit} | {limit} | {'; '.join(cells)} | {wrong} | {told} |"
    if not only or "bump" in only:
        totals = [reduce(Score.plus, (bumped(mm, seed) for seed in range(frames))) for mm in BUMPS_MM]
        steps = list(zip(BUMPS_MM, totals, strict=True))
        held = max((mm for mm, total in steps if total.recall >= HOLDS), default="none")
        read = "; ".join(f"{mm}: {100 * total.recall:.0f}" for mm, total in steps)
        yield f"| bump | mm, in the next frame | {held} | {read} | {sum(t.wrong for t in totals)} | |"
