"""The pages in Safari's engine, by plain WebDriver. Run it with `scripts/check-real webkit`."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from benchmarks.live_table import Phone, free_port, settings_for
from companion.service.real_table import open_table
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig

SCREENS = """more ready aim buzzers doctor invite sound players history kit/quanto start/bohnanza
moves rules tv seat/1"""
WATCH_ERRORS = """window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""
# Without a graphics card, WebKit takes seconds over each frame of the size that the page asks for.
SMALL_CAMERA = """const open = MediaDevices.prototype.getUserMedia;
MediaDevices.prototype.getUserMedia = function ({ video }) {
  return open.call(this, { video: { ...video, width: 640, height: 360, frameRate: 5 } });
};
MediaStreamTrack.prototype.applyConstraints = async () => {};"""
FAULTS = """const page = document.documentElement;
return [...errors, ...(page.scrollWidth > page.clientWidth ? ["scrolls sideways"] : []),
  ...(document.body.innerText.match(/\\{\\w+\\}|undefined|NaN|\\[object/) ?? [])];"""


class WebKit:
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self._url + path, data, {"Content-Type": "application/json"}, method=method
        )
        with self._opener.open(request, timeout=120) as answer:
            return json.load(answer)["value"]

    def is_up(self):
        with suppress(OSError):
            return self.call("/status")
        return None

    def begin(self):
        program = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        flags = ["--automation", "--enable-media-stream=true", "--enable-mock-capture-devices=true"]
        wanted = {"acceptInsecureCerts": True, "webkitgtk:browserOptions": {"binary": program, "args": flags}}
        self._url += (
            "/session/" + self.call("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        )
        self.call("/window/rect", {"width": 400, "height": 800})

    def open(self, url):
        self.call("/url", {"url": url})
        self.run(WATCH_ERRORS)

    def run(self, script, *given):
        return self.call("/execute/sync", {"script": script, "args": given})

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector
        )

    def click(self, selector):
        wait_for(lambda: self.texts(selector), selector, 0.1)
        (element,) = self.call("/element", {"using": "css selector", "value": selector}).values()
        self.call(f"/element/{element}/click", {})

    def show(self, path):
        self.run("location.hash = arguments[0]", f"#/{path}")
        drawn = f"main[data-screen={path.partition('/')[0] or 'table'}]:not(:has(p.pending))"
        wait_for(lambda: self.texts(drawn), path, 0.1)
        assert (faults := self.run(FAULTS)) == [], f"{path}: {faults}"


@contextmanager
def webkit(home):
    port = free_port()
    env = os.environ | {
        "HOME": home,
        "LANGUAGE": "en",
        "NO_AT_BRIDGE": "1",
    }
    command = ["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    with (
        subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as driver,
        ExitStack() as stack,
    ):
        stack.callback(driver.terminate)
        browser = WebKit(port)
        wait_for(browser.is_up, "WebKit's driver", 0.1)
        browser.begin()
        stack.callback(browser.call, "", method="DELETE")
        yield browser


def follow_games(browser, folder):
    with Rig(folder) as rig:
        tour(browser, rig)


def tour(browser, rig):
    browser.open(rig.table.join_url())
    for game, players in (("quanto", 2), ("bohnanza", 3), ("bubble-bomb", 2)):
        rig.start(game, players)
        rig.play(rig.script(), until=lambda view: any(view.play.scores), fps=4)
        scores = [str(score) for score in rig.view.play.scores]
        browser.show("")
        wait_for(lambda scores=scores: browser.texts(".score .points") == scores, f"{game}'s score", 0.1)
    for path in SCREENS.split():
        browser.show(path)
    print(f"ok: three games' scores arrive live, and {len(SCREENS.split())} screens draw without an error")


def be_the_camera(browser, folder):
    """WebKit's mock camera shows a test pattern, and no table."""
    with open_table(settings_for(folder, port := free_port()), "none", lambda _: None) as table:
        page, _, code = Phone(port).join(folder).post("/api/camera/link")["url"].partition("#")
        browser.open(page)
        browser.run(f"{SMALL_CAMERA} location.hash = '{code}';")
        wait_for(lambda: browser.texts(".figures, [role=alert]"), "the camera", 0.1)
        assert browser.texts("[role=alert]") == [], browser.texts("[role=alert]")
        wait_for(lambda: table.state.devices.camera.status.ok, "a frame to be read")
        print(f"ok: the camera page sends over https: {browser.texts('.figures')[0]}")


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, webkit(folder) as browser:
        {"pages": follow_games, "camera": be_the_camera}[sys.argv[1]](browser, Path(folder, "data"))


if __name__ == "__main__":
    main()
