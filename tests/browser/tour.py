"""Walks a phone past every screen. Each walk yields the name of what is on it now.

To look at them all:  python -m tests.browser.tour FOLDER
"""

import math
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from hardware.status import Status
from tests.browser.chromium import chromium
from tests.browser.phone import PATIENCE_MS, SIZE, TV, Phone
from tests.service.rig import Rig
from web.commands import Enter, SavePlayer, SkipLesson, Start

UNDER_WAY_S = 90
FAMILY = (
    SavePlayer("mia", "Mia", "fox", "orange"),
    SavePlayer("papa", "Papa", "frog", "green"),
    SavePlayer("oma", "Oma Hannelore", "owl", "purple"),
    SavePlayer("ben", "Ben", "penguin", "blue", 250),
)


def family(rig, count):
    """Seats for the saved players, and for guests beyond them."""
    for player in FAMILY:
        rig.do(player)
    return [*(player.id for player in FAMILY), "", ""][:count]


def script_with_fouls(rig):
    """Of a few games, the one whose bots cheat soonest, once play is under way."""

    def soonest_s(script):
        return min((foul.start_s for foul in script.fouls if foul.start_s > UNDER_WAY_S), default=math.inf)

    return min((rig.script(seed, edition=1) for seed in range(1, 9)), key=soonest_s)


def foul_with_a_picture(view):
    return any(prompt.kind == "foul" and prompt.fixes for prompt in view.play.prompts)


def show(phone, path, selector="main"):
    phone.open(path)
    screen = path.partition("/")[0] or "table"
    phone.find(f"main[data-screen={screen}]").wait_for()
    phone.find(selector).first.wait_for()


def close_sheet(phone):
    phone.tap("close")
    expect(phone.find("dialog")).to_be_hidden()


def on_tv(phone, name):
    phone.page.set_viewport_size(TV)
    show(phone, "tv")
    yield name
    phone.page.set_viewport_size(SIZE)


def first_evening(rig, phone):
    show(phone, "")
    yield "stranger"
    show(phone, "join")
    yield "join"
    phone.join(rig.code).find(".game").first.wait_for()
    yield "home"
    for step, ready in (("print", "fieldset"), ("camera", ".mats"), ("play", ".place-cards")):
        show(phone, f"first/quanto/3/{step}", ready)
        yield f"first-{step}"
    for path in ("more", "ready", "invite", "sound", "kit/bohnanza", "buzzers", "doctor", "history"):
        show(phone, path)
        yield path.partition("/")[0]
    show(phone, "invite/watch", ".qr")
    yield "let-watch"
    show(phone, "buzzers")
    phone.tap("pair.seats", count=3)
    phone.text("pair.press", number=1).wait_for()
    rig.press(2)
    phone.text("pair.press", number=2).wait_for()
    yield "pairing"
    phone.tap("cancel")
    family(rig, 0)
    show(phone, "players", ".avatar")
    yield "players"
    phone.control("Mia").click()
    yield "player"
    close_sheet(phone)
    show(phone, "start/bohnanza")
    for name in ("Mia", "Oma Hannelore"):
        phone.control(name).click()
    yield "start"
    phone.text("start.more-options").click()
    phone.find(".toggle").first.scroll_into_view_if_needed()
    yield "options"


def bubble_bomb(rig, phone):
    match = rig.start("bubble-bomb", family(rig, 2))
    phone.join(rig.code)
    yield "bomb-set-up"
    script = rig.script(3, edition=1)
    rig.play(script, until=lambda view: sum(view.play.scores) >= 5 and view.play.latest[-1].photo_finish)
    phone.find(".finish img").wait_for()
    yield "boom"
    yield from on_tv(phone, "tv-bomb")
    show(phone, "buzzers")
    phone.tap("pair.phone")
    for path in ("seat/1", "rules", "moves"):
        show(phone, path)
        yield f"bomb-{path.partition('/')[0]}"
    phone.find(".lines button").first.click()
    yield "correct"
    close_sheet(phone)
    phone.tap("moves.adjust")
    yield "adjust"
    close_sheet(phone)
    show(phone, "aim", ".viewfinder")
    yield "aim"
    rig.play(script, until=lambda view: view.play.winners, fps=4)
    show(phone, "", ".celebration")
    yield "winner"
    show(phone, f"match/{match}", ".zone")
    yield "replay"
    show(phone, "history", ".result")
    yield "matches"
    show(phone, "history/records", "table")
    yield "records"
    show(phone, "deck/bubble-bomb")
    phone.tap("deck.begin")
    phone.find("progress").wait_for()
    for _ in range(5):
        rig.see(rig.reading(script, 20))
    yield "deck"
    show(phone, "reprint/bubble-bomb")
    phone.find(".pictured").nth(2).click()
    yield "reprint"


def card_game(rig, phone, game, players, options):
    rig.start(game, family(rig, players), options)
    phone.join(rig.code)
    script = script_with_fouls(rig)
    rig.play(script, until_s=UNDER_WAY_S, fps=2)
    expect(phone.points).to_have_text([str(score) for score in rig.view.play.scores])
    yield game
    phone.find(".seat").first.evaluate("(seat) => seat.scrollIntoView()")
    yield f"{game}-seats"
    yield from on_tv(phone, f"tv-{game}")
    for path in ("seat/2", "rules"):
        show(phone, path)
        yield f"{game}-{path.partition('/')[0]}"
    rig.play(script, until=foul_with_a_picture, fps=4)
    show(phone, "", "[data-kind=foul]")
    yield f"{game}-foul"
    rig.camera.status = Status("camera-stalled", {"seconds": 3})
    rig.settle()
    phone.find(".by-hand button").first.wait_for()
    yield f"{game}-camera-lost"
    forms = rig.service.forms(None, phone.language)
    phone.find(".by-hand button").nth(max(range(len(forms)), key=lambda at: len(forms[at].fields))).click()
    phone.find("dialog .choice").last.click()
    yield f"{game}-by-hand"


def bohnanza(rig, phone):
    return card_game(rig, phone, "bohnanza", 5, {})


def quanto(rig, phone):
    return card_game(rig, phone, "quanto", 6, {"partners": True})


def without_devices(rig):
    rig.camera.status, rig.buzzers.status = Status("camera-off"), Status("buzzers-off")
    rig.settle()


def deal_by_hand(rig, *rows):
    """Bohnanza's rows, each as beans with spaces between them."""
    rig.change(Enter, form="deal", picks={f"row{seat}": row.split() for seat, row in enumerate(rows, 1)})


def learning(rig, phone):
    without_devices(rig)
    players = tuple(family(rig, 3))
    phone.join(rig.code)
    for game in ("bubble-bomb", "bohnanza", "quanto"):
        show(phone, f"learn/{game}", ".chapter")
        yield f"learn-{game}"
    rig.do(Start("bohnanza", players, guided=True))
    show(phone, "", ".mats")
    yield "guided-set-up"
    deal_by_hand(rig, "mean sour broad mean stink", "sour sour mean broad mean", "stink mean sour broad sour")
    phone.tap("guide.understood")
    phone.find(".lesson .picture").wait_for()
    yield "lesson"
    rig.do(SkipLesson(rig.view.play.id))
    phone.find("[data-zone='seat1.row'] .spot").click()
    phone.find(".at-hand .choice").first.click()
    yield "at-hand"
    phone.find(".at-hand .choice").last.click()
    phone.find("[data-zone='seat2.row'] .spot").first.click()
    phone.find("dialog .choice").first.wait_for()
    yield "swap"
    close_sheet(phone)
    show(phone, "more")
    phone.tap("more.end")
    yield "end-early"
    phone.find("dialog .primary").click()
    phone.find(".celebration").wait_for()
    yield "ended"
    rig.start("bubble-bomb", players)
    phone.find(".buzzer").first.click()
    rig.wait(1)
    phone.find("[data-kind=question]").wait_for()
    yield "unseen-boom"


WALKS = (first_evening, bubble_bomb, bohnanza, quanto, learning)


def photograph(browser, walk, language, folder):
    with tempfile.TemporaryDirectory() as data, Rig(Path(data), can_shut_down=True) as rig:
        phone = Phone(browser, rig.port, language=language)
        for number, name in enumerate(walk(rig, phone)):
            phone.settle()
            for scheme in ("light", "dark"):
                phone.page.emulate_media(color_scheme=scheme)
                phone.page.screenshot(
                    path=folder / f"{language}-{scheme}-{walk.__name__}-{number:02}-{name}.png"
                )
        phone.context.close()
        for complaint in phone.complaints:
            print(complaint, file=sys.stderr)


if __name__ == "__main__":
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as running:
        for each in WALKS:
            for spoken in ("en", "de"):
                photograph(running, each, spoken, Path(sys.argv[1]))
