"""The system's Chromium, in which the table's name leads to loopback and no other name leads anywhere."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.browser.phone import HOST

# Chromium builds these for each window, seen or not, which costs more than most tests do.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI",
    "InitialWebUI", "SpareRendererForSitePerProcess", "RenderDocument", "PaintHolding", "HttpsUpgrades",
    "Translate", "MediaRouter", "OptimizationHints",
)  # fmt: skip


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    flags = [
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
        "--no-proxy-server",
        "--disable-gpu",
        f"--disable-features={','.join(UNUSED_FEATURES)}",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield browser
        finally:
            browser.close()
