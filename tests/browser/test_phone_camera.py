"""A phone as the camera, in Chromium with a filmed table for its camera. Whole games are a benchmark."""

from playwright.sync_api import expect

from benchmarks.live_table import Phone, free_port, settings_for
from benchmarks.phone_camera import JITTER, CameraFile, camera_phone, chromium_filming
from companion.games.shelf import set_up
from companion.service.real_table import open_table
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from tests.browser.tour import show
from tests.hardware.waiting import wait_for
from web.commands import PutAway


def test_a_phone_films_a_boom_through_jitter_and_outlasts_a_restart_of_the_table(browser, tmp_path):
    script, port = write_script(set_up("bubble-bomb", 2), 1, fouls=False, edition=1), free_port()
    boom = next(boom for boom in script.booms if boom.verdict == "true")
    film, scene = Film(script.setup, Optics(), 1, edition=1), Stage(script, arms=False).at(boom.at_s)
    video = CameraFile(tmp_path / "table.y4m", Optics().size)
    video.show(film.frame(scene, 0))
    settings = settings_for(tmp_path / "data", port)
    with chromium_filming(browser.browser_type, video.path) as filming:
        with open_table(settings, "auto", lambda _: None):
            link = Phone(port).join(settings.data_folder).post("/api/camera/link")["url"]
            page = camera_phone(filming, link, JITTER % 100)
            expect(page.get_by_text("1920 × 1080 pixels")).to_be_visible()
            assert page.url.startswith("https://") and "#" not in page.url
        expect(page.get_by_text("Connecting to the table")).to_be_visible()
        with open_table(settings, "auto", lambda _: None):
            player = Phone(port).join(settings.data_folder)
            player.wait_for(lambda state: state["camera"] == "watching")
            player.start(script.setup)
            player.wait_for(lambda state: state["play"]["board"]["zones"] and state["play"]["live_seats"])
            player.do("buzz", seat=boom.seat)
            state = player.wait_for(lambda state: state["scores"][boom.seat - 1])
            assert not state["play"]["latest"][-1]["unchecked"]
            player.post("/api/camera/choice", id="auto")
            expect(page.get_by_role("alert")).to_have_text("The table now uses another camera.")


def test_a_slow_link_gets_a_smaller_picture_and_a_quick_one_the_cameras_best(phone):
    sizes = phone.page.evaluate("""async () => {
      const { Quality } = await import("/pages/camera/quality.js");
      return [20, 60, 120, 300].map((msPerMegapixel) => {
        const quality = new Quality();
        for (let frame = 0; frame < 500; frame++) {
          const { width, height } = quality.of(3840, 2160);
          quality.note((msPerMegapixel * width * height) / 1e6, 3840);
        }
        return quality.of(3840, 2160).width;
      });
    }""")
    assert sizes == [3840, 1920, 1920, 1600]


def test_after_a_stall_a_laggy_link_gets_back_the_size_that_a_table_needs(phone):
    sizes = phone.page.evaluate("""async () => {
      const { Quality } = await import("/pages/camera/quality.js");
      const quality = new Quality();
      return [[30, 900], [100, 250]].map(([frames, tookMs]) => {
        for (let frame = 0; frame < frames; frame++) quality.note(tookMs, 3840);
        return quality.of(3840, 2160).width;
      });
    }""")
    assert sizes == [1280, 1920]


def test_the_phone_finds_the_tables_clock_through_uneven_delays(phone):
    error_ms = phone.page.evaluate("""async () => {
      const { TableClock } = await import("/pages/camera/clock.js");
      let now = 0;
      performance.now = () => now;
      const trips = [[90, 5], [3, 80], [60, 60], [12, 8], [99, 0], [0, 70], [45, 95], [30, 30]];
      const clock = new TableClock(async () => {
        const [there, back] = trips.pop();
        return (now += there + back) - back + 5000;
      });
      await clock.set();
      return clock.at(0) - 5000;
    }""")
    assert error_ms == 2


def test_a_pi_with_nothing_wired_shows_boom_buttons_until_each_seats_buzzer_is_pressed(rig, phone):
    rig.press(1)
    rig.start("bubble-bomb", 2)
    expect(phone.find(".buzzer")).to_have_count(2)
    rig.press(2)
    expect(phone.find(".buzzer")).to_have_count(0)


def test_pairing_that_is_left_by_the_back_arrow_reassigns_nothing(rig, phone):
    show(phone, "buzzers")
    phone.tap("pair.seats", count=2)
    phone.text("pair.press", number=1).wait_for()
    phone.page.get_by_role("link", name=phone.says("back")).click()
    phone.text("ready.lost").wait_for()
    wait_for(lambda: rig.view.pairing is None)
    rig.press(4)
    rig.press(3)
    assert rig.state.buzzer_seats.pins == rig.settings.buzzers.pins


def test_aiming_names_the_mats_that_the_chosen_game_lacks(rig, phone):
    match = rig.start("bubble-bomb", 2)
    rig.see(rig.reading(rig.script()))
    rig.do(PutAway(match))
    show(phone, "aim", ".viewfinder")
    phone.page.get_by_label(phone.says("aim.check-mats")).select_option(label="Bubble Bomb")
    phone.page.get_by_label(phone.says("aim.players")).select_option(label="3")
    expect(phone.find(".verdict-row")).to_have_text("The camera does not see a mat of seat 3.")
    expect(phone.find(".verdict-row")).to_be_in_viewport(ratio=1)
