"""Close races between bouncing buzzers: the real gpiozero and lgpio on a stand-in chip, every core busy."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.gpio.races import run_races
from benchmarks.gpio.standin import StandInChip, listening
from companion.capture.supervisor import NICENESS
from companion.user_files.settings import BuzzerSettings


@click.command(help=__doc__)
@click.option("--races", default=10_000, show_default=True, help="Each takes 77 ms.")
@click.option("--busy", default=os.cpu_count(), help="Spinning processes, at the capture process's priority.")
@click.option("--seed", default=1, show_default=True)
def main(races: int, busy: int, seed: int) -> None:
    pins = list(BuzzerSettings().pins)
    with ExitStack() as stack:
        for _ in range(busy):
            spin = ["nice", "-n", str(NICENESS), sys.executable, "-c", "while True: pass"]
            stack.callback(stack.enter_context(subprocess.Popen(spin)).kill)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        chip = stack.enter_context(closing(StandInChip(folder)))
        psutil.cpu_percent()
        tally = run_races(chip, stack.enter_context(listening(chip, pins)), pins, races, seed)
        overflows = chip.overflows()
    late_us = [error_us for error_us in tally.stamp_errors_us if error_us > 1]
    median_ms, most_ms, worst_ms = np.percentile(tally.delays_ms, [50, 95, 100])
    print(f"{tally.races} races, 0.3 to 5 ms apart; cores {psutil.cpu_percent():.0f}% busy")
    print(f"wrong winners {tally.wrong_winners}, lost presses {tally.lost}, extra presses {tally.extra}")
    print(f"passed on out of order {tally.passed_on_out_of_order}")
    print(f"overflows of the kernel's queue {overflows}")
    print(f"stamps off by over 1 us {len(late_us)}, by at most {max(late_us, default=0):.0f} us")
    print(f"press to callback: median {median_ms:.0f} ms, 95% {most_ms:.0f} ms, worst {worst_ms:.0f} ms")
    sys.exit(bool(tally.wrong_winners or tally.lost or tally.extra))


if __name__ == "__main__":
    main()
