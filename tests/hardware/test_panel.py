"""The real gpiozero and lgpio, on a stand-in chip."""

import time
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.gpio.races import run_races
from benchmarks.gpio.standin import MS, US, StandInChip, listening, tap
from tests.hardware.waiting import wait_for


@pytest.fixture
def chip(stand_in_chip):
    return stand_in_chip


def presses(heard, count):
    wait_for(lambda: len(heard.presses) >= count, "presses")
    # gpiozero passes a stamp on as a float of seconds.
    return [(pin, pytest.approx(at_ns, abs=US)) for pin, at_ns, _ in heard.presses]


@pytest.mark.parametrize(
    "chips",
    [{0: "pinctrl-bcm2711"}, {0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, {15: "pinctrl-rp1"}],
    ids=["at 0", "at 4 with a decoy at 0", "at 15 alone"],
)
def test_the_header_is_found_by_its_label(tmp_path, chips):
    with closing(StandInChip(tmp_path, chips)) as chip, listening(chip, [17]) as heard:
        assert heard.statuses == [("buzzers-ok", {"count": 1})]
        at_ns = chip.press(17)
        assert presses(heard, 1) == [(17, at_ns)]


def test_a_computer_without_the_header_says_so(tmp_path):
    with closing(StandInChip(tmp_path, {0: "INT34C5:00"})) as chip, listening(chip, [17]) as heard:
        assert heard.statuses == [("gpio-missing", {})]


def test_a_pin_that_another_program_holds_is_named(chip):
    chip.hold_elsewhere(27)
    with listening(chip, [17, 27]) as heard:
        assert heard.statuses == [("gpio-busy", {"pin": 27})]


def test_in_an_unwritable_folder_presses_arrive_and_relative_paths_resolve(chip):
    with listening(chip, [17], cwd=Path("/proc")) as heard:  # Not even root can write there.
        at_ns = chip.press(17)
        assert presses(heard, 1) == [(17, at_ns)]
        heard.tell("exists", "cpuinfo")
        assert wait_for(lambda: heard.files) == [(True,)]


def test_a_short_bouncing_tap_counts_once_at_its_first_edge_and_a_pulse_does_not(chip):
    with listening(chip, [17, 27]) as heard:
        pulse_ns = time.monotonic_ns()
        # Played to the pipe at once, so that a pause of this test cannot stretch the pulse.
        chip.edge(17, pulse_ns, 1, reported_level=0)
        chip.edge(17, pulse_ns + 20 * US, 1)
        tap_ns = pulse_ns + 100 * MS
        chip.play(tap(17, tap_ns, held_ms=20))
        last_ns = chip.press(27)
        assert presses(heard, 2) == [(17, tap_ns), (27, last_ns)]


def test_the_earlier_of_two_bouncing_presses_wins(chip):
    with listening(chip, [17, 27, 22, 23]) as heard:
        tally = run_races(chip, heard, [17, 27, 22, 23], count=30, seed=1)
    assert (tally.races, tally.wrong_winners, tally.lost, tally.extra) == (30, 0, 0, 0)


def test_a_noisy_lead_is_reported_and_the_other_buzzers_work(chip):
    with listening(chip, [17, 27]) as heard:
        start_ns = time.monotonic_ns()
        pulses_ns = [start_ns + pulse * 10 * MS for pulse in range(30)]
        chip.play([edge for at_ns in pulses_ns for edge in ((at_ns, 17, 1, 0), (at_ns + 20 * US, 17, 1))])
        wait_for(lambda: ("buzzer-noisy", {"pin": 17}) in heard.statuses)
        at_ns = chip.press(27)
        assert presses(heard, 1) == [(27, at_ns)]


def test_lamps_follow_their_buzzers_and_go_out_at_the_end(chip):
    with listening(chip, [17, 27], lamps=[5, 6]) as heard:
        assert (chip.level(5), chip.level(6)) == (0, 0)
        heard.tell("light", [27])
        wait_for(lambda: (chip.level(5), chip.level(6)) == (0, 1))
        heard.tell("light", [17])
        wait_for(lambda: (chip.level(5), chip.level(6)) == (1, 0))
    assert (chip.level(5), chip.level(6)) == (0, 0)
