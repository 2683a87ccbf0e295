"""From a fresh data folder to a winner: the real command, its printed pages, a phone on a box, and no rig."""

from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.live_table import Phone as Client
from benchmarks.live_table import companion, free_port
from benchmarks.phone_camera import camera_phone, chromium_filming
from companion.games.shelf import set_up
from companion.kit.cutouts import Cutouts
from companion.kit.printing import make_kit
from companion.service.joining.keys import KeyFile
from companion.simulation.bots import write_script
from companion.simulation.camera import film
from tests.browser.live_film import LiveFilm
from tests.browser.phone import TV, pdf_text

SEED, NAMES = 2, ("Mia", "Papa")
MOST_TAPS = 10
# The referee commits what it was unsure of within this time.
LAST_WORD_S = 45


@contextmanager
def serving(folder, port):
    with companion("serve", folder, port):
        yield Client(port).join(folder)


def count_taps(page, taps):
    """Notes each tap's text, unless it is in the sheet that takes a player's name."""
    page.expose_function("tapped", taps.append)
    page.add_init_script(
        """addEventListener("click", ({ isTrusted, target }) => {
          if (isTrusted && !target.closest("dialog:has(input)")) tapped(target.innerText);
        }, true)"""
    )


def scan(picture):
    grey = cv2.imdecode(np.frombuffer(picture.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    link = cv2.QRCodeDetector().detectAndDecode(cv2.resize(grey, None, fx=3, fy=3))[0]
    assert urlsplit(link).hostname == "127.0.0.1"
    return link


def film_these_pages(monkeypatch, pdf, setup):
    """The manifest only says where to cut."""
    kit = replace(make_kit(setup), pdf=pdf)
    monkeypatch.setattr(film, "cut_out", lambda _setup, px_per_mm, **_: Cutouts(kit, px_per_mm))


@pytest.mark.long
def test_a_family_gets_from_a_fresh_table_to_a_winner_in_ten_taps(browser, new_phone, tmp_path, monkeypatch):
    folder, port, taps = tmp_path / "data", free_port(), []
    with serving(folder, port) as table:
        laptop = new_phone(port, size=TV)
        count_taps(laptop.page, taps)
        laptop.join(KeyFile(folder).read().code)

        quickest = laptop.find(".game").first
        setup = set_up(quickest.get_attribute("href").split("/")[2], len(NAMES), {"starter": True})
        quickest.click()
        pdf = laptop.download("first.download")
        assert len(pdf_text(pdf)) <= 6
        film_these_pages(monkeypatch, pdf, setup)
        script = write_script(setup, SEED, fouls=False, view="side")
        live = LiveFilm(tmp_path / "table.y4m", script, SEED)

        expect(laptop.find(".qr")).to_be_in_viewport(ratio=1)
        with chromium_filming(browser.browser_type, live.path) as filming:
            phone = camera_phone(filming, scan(laptop.find(".qr")))
            taps.append("the scanned link")
            expect(phone.get_by_text(laptop.says("aim.good"))).to_be_visible()
            expect(laptop.text("aim.good")).to_be_visible()
            laptop.tap("first.on")
            for name in NAMES:
                laptop.tap("players.new")
                laptop.find("dialog input").fill(name)
                laptop.tap("save")
                laptop.find(".place-card", name).wait_for()
            laptop.tap("start.guided")
            expect(laptop.find(".lesson")).to_be_visible()
            assert len(taps) <= MOST_TAPS, taps

            lessons, play = set(), table.get("/api/state")["play"]
            while not play["winners"] and live.seconds < live.stage.seconds + LAST_WORD_S:
                phone.wait_for_event("response", lambda response: "/frames" in response.url)
                live.go_on()
                play = table.get("/api/state")["play"]
                lessons |= {(play["lesson"]["number"], play["lesson"]["steps"])} if play["lesson"] else set()

        assert tuple(play["scores"]) == script.scores
        [winner] = (
            name for name, score in zip(NAMES, script.scores, strict=True) if score == max(script.scores)
        )
        expect(laptop.find(".celebration h2")).to_contain_text(winner)
        assert {bool(steps) for _, steps in lessons} == {True, False}, "both the set-up and rules were taught"
        log = table.get(f"/api/matches/{play['id']}")
        assert [line["text"] for line in log["lines"] if line["kind"] == "foul"] == []
        laptop.page.close()

    with serving(folder, port) as table:
        [stored] = table.get("/api/matches")["matches"]
        assert (tuple(stored["scores"]), [each["name"] for each in stored["players"]]) == (
            script.scores,
            [*NAMES],
        )
