"""The real `companion demo`: bots, filmed, read from pixels, refereed, stored and shown."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from tests.browser.phone import Phone

SEED = 1
WHOLE_GAME_MS = 600_000


def test_a_phone_follows_the_demo_to_its_end(tmp_path, browser):
    truth = write_script(set_up("bubble-bomb", 2), SEED, edition=1).scores
    flags = ["--game", "bubble-bomb", "--players", "2", "--seed", str(SEED), "--speed", "100", "--no-browser"]
    command = [sys.executable, "-m", "companion", "demo", *flags, "--port", "0", "--data-dir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            port, code = next(
                found.groups() for line in demo.stdout if (found := re.search(r":(\d+)/join/(\w+)", line))
            )
            phone = Phone(browser, port).join(code)
            expect(phone.find(".finish img")).to_be_visible(timeout=WHOLE_GAME_MS)
            expect(phone.find(".shared .piece").first).to_be_visible()
            expect(phone.find(".celebration")).to_be_visible(timeout=WHOLE_GAME_MS)
            expect(phone.points).to_have_text([str(score) for score in truth])
            phone.context.close()
            assert phone.complaints == []
        finally:
            demo.terminate()
    assert demo.returncode == 0
