"""What the camera phone's page does with a phone's lenses, its faults, and the table's keys."""

import pytest
from playwright.sync_api import expect

from benchmarks.live_table import Phone, free_port, settings_for
from benchmarks.phone_camera import camera_phone, chromium_filming
from companion.games.shelf import set_up
from companion.service.real_table import open_table
from companion.simulation.bots import write_script
from companion.wording import Words, say
from tests.browser.live_film import LiveFilm
from tests.browser.phone import TV
from tests.hardware.waiting import wait_for

# An Android phone: its "environment" lens is the wide one, its first play() is broken off, and its page is
# never idle enough to encode. It has no video encoder, and so sends JPEGs.
ANDROID = """
const lenses = [["front", "camera2 1, facing front"], ["wide", "camera2 2, facing back"],
  ["main", "camera2 0, facing back"]].map(([deviceId, label]) => ({ deviceId, label, kind: "videoinput" }));
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
Object.assign(window, { opened: [], applied: [] });
navigator.mediaDevices.enumerateDevices = async () => lenses;
navigator.mediaDevices.getUserMedia = async ({ video: { deviceId, facingMode, ...size } }) => {
  const [stream, id] = [await open({ video: size }), deviceId?.exact ?? deviceId ?? "wide"];
  opened.push([id, size.width.ideal]);
  Object.assign(stream.getVideoTracks()[0], {
    getSettings: () => ({ deviceId: id }),
    getCapabilities: () => ({ focusMode: ["manual", "continuous"], exposureMode: ["continuous"] }),
    applyConstraints: async (constraints) => applied.push(constraints),
  });
  return stream;
};
const { play } = HTMLMediaElement.prototype;
HTMLMediaElement.prototype.play = async () => {
  HTMLMediaElement.prototype.play = play;
  throw new DOMException("The play() request was interrupted", "AbortError");
};
HTMLCanvasElement.prototype.toBlob = () => {};
delete window.VideoEncoder;
"""


def says(key):
    return Words()(say(f"page.{key}"))


@pytest.fixture(scope="module")
def filming(browser, tmp_path_factory):
    script = write_script(set_up("quanto", 2, {"starter": True}), 1, view="side")
    film = LiveFilm(tmp_path_factory.mktemp("film") / "table.y4m", script, 1)
    with chromium_filming(browser.browser_type, film.path) as running:
        yield running


@pytest.fixture
def table(tmp_path):
    with open_table(settings_for(tmp_path, port := free_port()), "none", lambda _: None):
        yield Phone(port).join(tmp_path)


@pytest.fixture
def scan(filming, table):
    def scanned(script=""):
        return camera_phone(filming, table.post("/api/camera/link")["url"], script)

    yield scanned
    for context in filming.contexts:
        context.close()


def test_the_main_lens_is_taken_at_the_size_that_is_sent_and_its_focus_is_held(scan):
    page = scan(ANDROID)
    expect(page.get_by_text(says("aim.good"))).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("opened") == [["wide", 1920], ["main", 1920]]
    wait_for(lambda: {"advanced": [{"focusMode": "manual"}]} in page.evaluate("applied"))
    page.get_by_label(says("camera.lens")).select_option(label="camera2 2, facing back")
    wait_for(lambda: "wide" in page.evaluate("localStorage['table-companion']"))
    page.reload()
    expect(page.get_by_text(says("aim.good"))).to_be_visible()
    assert page.evaluate("opened") == [["wide", 1920]]


def test_one_scan_joins_the_phone_and_a_new_code_is_explained(scan, table):
    page = scan()
    expect(page.get_by_text(says("aim.good"))).to_be_visible()
    other_tab = page.context.new_page()
    other_tab.goto(f"{table.url}/api/state")
    assert other_tab.evaluate("JSON.parse(document.querySelector('pre').textContent).joined") is True
    other_tab.close()
    table.do("renew-code")
    expect(page.get_by_role("alert")).to_have_text(says("camera.signed-out"))
    page.goto(table.post("/api/camera/link")["url"])
    expect(page.get_by_text(says("aim.good"))).to_be_visible()


@pytest.mark.parametrize(("name", "fault"), [("NotAllowedError", "denied"), ("NotReadableError", "other")])
def test_a_browsers_refusal_is_put_into_our_words(scan, name, fault):
    page = scan(
        f"navigator.mediaDevices.getUserMedia = async () => {{ throw new DOMException('raw', '{name}'); }}"
    )
    expect(page.get_by_role("alert")).to_have_text(says(f"camera.fault.{fault}"))


def test_a_fresh_laptop_shows_the_qr_code_and_no_lost_camera(tmp_path, new_phone):
    with open_table(settings_for(tmp_path, port := free_port()), "phone", lambda _: None) as table:
        laptop = new_phone(port, size=TV).join(table.service.keys().code).open("aim")
        expect(laptop.find(".qr")).to_be_in_viewport(ratio=1)
        expect(laptop.find(".state")).to_have_text(says("state.none"))
        expect(laptop.find(".trouble")).to_have_count(0)
        assert laptop.audit() == []
        laptop.page.close()


def test_a_hold_that_spoils_the_picture_is_not_tried_again(phone):
    held = phone.page.evaluate("""async () => {
      const holding = new (await import("/pages/camera/holding.js")).Holding();
      return [["", 4], ["dark", 2], ["", 4], ["", 20], ["dark", 2], ["", 4]].map(([code, times]) => {
        for (let time = 0; time < times; time++) holding.note(code);
        return holding.modes.join();
      });
    }""")
    assert held == ["focusMode,exposureMode", "", "focusMode", "focusMode", "", "focusMode"]


def test_a_slow_link_keeps_the_size_that_the_table_can_read(phone):
    sizes = phone.page.evaluate("""async () => {
      const quality = new (await import("/pages/camera/quality.js")).Quality();
      return [false, true].map((unreadable) => {
        if (unreadable) quality.tooSmall();
        for (let frame = 0; frame < 100; frame++) quality.note(900, 3840);
        return quality.sidePx;
      });
    }""")
    assert sizes == [1280, 1920]
