"""A small phone in Chromium, which reaches the table by a name that is not localhost, over plain http."""

import re
import socket
from functools import cache

import pypdfium2
from axe_playwright_python.sync_playwright import Axe

from companion.wording import Words, say

# Every table answers to this name without being told to.
HOST = f"{socket.gethostname().partition('.')[0].lower()}.home.arpa"
SIZE = {"width": 360, "height": 640}
TV = {"width": 1280, "height": 720}
TOUCH_PX = 44
PATIENCE_MS = 30_000

# Chromium has no voice here. This one speaks until the test lets it finish.
VOICE = """
window.spoken = [];
window.finishSpeaking = () => { while (window.speaking) { const u = speaking; speaking = null; u.onend(); } };
speechSynthesis.speak = (u) => { spoken.push([u.lang, u.text]); window.speaking = u; };
speechSynthesis.cancel = () => { spoken.push(["cancelled", window.speaking?.text]); window.speaking = null; };
"""

LAYOUT_FAULTS = """(touch) => {
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const faults = [];
  for (const element of scope.querySelectorAll("a, button, summary, input:not(.unseen), label.button")) {
    const { offsetWidth: width, offsetHeight: height } = element;
    if (element.checkVisibility() && Math.min(width, height) < touch) {
      faults.push(`${width} x ${height} px: ${element.outerHTML.slice(0, 120)}`);
    }
  }
  for (const button of scope.querySelectorAll(".buttons > *")) {
    const range = document.createRange();
    range.selectNodeContents(button);
    const room = button.clientWidth - parseFloat(getComputedStyle(button).paddingLeft);
    if (range.getBoundingClientRect().width > room) faults.push(`too narrow: ${button.textContent}`);
  }
  for (const image of scope.querySelectorAll("img")) {
    if (image.complete && !image.naturalWidth) faults.push(`broken: ${image.src.slice(0, 120)}`);
  }
  for (const note of scope.querySelectorAll(".seat small")) {
    const right = (element) => element.getBoundingClientRect().right;
    if (right(note) > right(note.closest(".seat"))) faults.push(`cut off: ${note.textContent}`);
  }
  const page = document.documentElement;
  if ([page, scope].some((each) => each.scrollWidth > each.clientWidth)) faults.push("scrolls sideways");
  const unworded = scope.innerText
    .match(/\\{\\w+\\}|undefined|NaN|\\bnull\\b|\\[object|\\b[a-z]{4,}\\.[a-z]+[.-]/);
  return unworded ? [...faults, `unworded: ${unworded[0]}`] : faults;
}"""


@cache
def _axe_script():
    return Axe().axe_script


class Phone:
    def __init__(self, browser, port, *, language="en", dark=False, size=SIZE):
        self.address = f"http://{HOST}:{port}"
        self.language = language
        self._words = Words(language)
        self.context = browser.new_context(
            viewport=size,
            locale={"en": "en-GB", "de": "de-DE"}[language],
            color_scheme="dark" if dark else "light",
            has_touch=size == SIZE,
            reduced_motion="reduce",
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(VOICE)
        self.page = self.context.new_page()
        self.complaints = []
        self._expected = []
        self.page.on("pageerror", lambda error: self.complaints.append(f"{error}\n{error.stack}"))
        self.page.on("console", self._logged)
        self.page.on("request", self._requested)

    def join(self, code):
        self.page.goto(f"{self.address}/join/{code}")
        return self._loaded()

    def watch(self, code):
        self.page.goto(f"{self.address}/watch/{code}")
        return self._loaded()

    def open(self, path=""):
        self.page.goto(f"{self.address}/#/{path}")
        return self._loaded()

    def says(self, key, **values):
        return self._words(say(f"page.{key}", **values))

    def control(self, text):
        """The button or link with that text, in the open sheet if there is one."""
        scope = self.page.locator("dialog[open], body:not(:has(dialog[open])) #app")
        named = re.compile(rf"(^|\s){re.escape(text)}($|\s)".replace("/", r"\/"))
        found = scope.get_by_role("button", name=named)
        return found.or_(scope.get_by_role("link", name=named)).or_(scope.get_by_role("switch", name=named))

    def tap(self, key, **values):
        self.control(self.says(key, **values)).first.click()

    def text(self, key, **values):
        return self.page.get_by_text(self.says(key, **values)).first

    def find(self, selector, has_text=None):
        return self.page.locator(selector, has_text=has_text)

    @property
    def points(self):
        return self.find(".score .points")

    def download(self, key, **values):
        with self.page.expect_download(timeout=4 * PATIENCE_MS) as arriving:
            self.tap(key, **values)
        return arriving.value.path().read_bytes()

    def expect_failure(self, reason):
        """Chromium itself logs each request that fails, also one that the table refuses on purpose."""
        self._expected.append(str(reason))

    def settle(self):
        self.find("p.pending:not([role])").first.wait_for(state="detached")
        self.page.evaluate(
            "Promise.allSettled([...document.querySelectorAll('img:not([loading])')].map((i) => i.decode()))"
        )

    def audit(self):
        """axe-core's serious and critical findings, small touch targets, overflow and unworded text."""
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_axe_script())
        violations = self.page.evaluate(
            "axe.run({resultTypes: ['violations']}).then((all) => all.violations)"
        )
        faults = [
            f"{violation['id']}: {node['html'][:120]} {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        return faults + self.page.evaluate(LAYOUT_FAULTS, TOUCH_PX)

    def _loaded(self):
        self.page.locator("main").wait_for()
        assert self.page.evaluate("isSecureContext") is False
        return self

    def _logged(self, message):
        expected = message.text.startswith("Failed to load") and any(
            why in message.text for why in self._expected
        )
        if message.type == "error" and not expected:
            self.complaints.append(f"{message.text} {message.location['url']}")

    def _requested(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.address}/", "data:")):
            self.complaints.append(f"outside request: {request.url}")


def pdf_text(data):
    document = pypdfium2.PdfDocument(data)
    try:
        return [page.get_textpage().get_text_range() for page in document]
    finally:
        document.close()
