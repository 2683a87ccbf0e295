"""Everything that matters can be seen: on a TV, with six players, in a form and in a replay."""

from playwright.sync_api import expect

from tests.browser.phone import TV
from tests.browser.tour import family, foul_with_a_picture, script_with_fouls, show, without_devices
from web.commands import Enter, SavePlayer

SOFA_PX = 16
SMALLEST_TEXT = """(main) => Math.min(...[...main.querySelectorAll(":not(.unseen)")]
  .filter((each) => [...each.childNodes].some((node) => node.data?.trim()) && each.checkVisibility())
  .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""
BROKEN_WORDS = """(names) => names.filter((name) => {
  const range = document.createRange();
  range.selectNodeContents(name);
  const words = name.innerText.split(/[ -]/).length;
  return name.scrollWidth > name.clientWidth || range.getClientRects().length > words;
}).map((name) => name.innerText)"""


def test_a_tv_shows_all_of_five_players_bohnanza_in_large_type(rig, new_phone):
    rig.start("bohnanza", family(rig, 5), {"level": 3, "third-field": True})
    tv = new_phone(rig.port, size=TV, language="de").watch(rig.watch_code).open("tv")
    script = rig.script(1, fouls=False, edition=1)
    for until_s in (120, 240, 360):
        rig.play(script, until_s=until_s, fps=1)
        expect(tv.find(".latest")).to_contain_text(rig.service.view("de").play.latest[-1].text)
        tv.settle()
        for part in (tv.find(".latest"), tv.find(".shared"), *tv.find(".seat").all()):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert tv.find("main").evaluate(SMALLEST_TEXT) >= SOFA_PX
    assert tv.find(".score .name").evaluate_all(BROKEN_WORDS) == []
    tv.page.close()


def test_six_names_are_whole_and_quantos_capture_shows_its_whole_form_and_who_took_what(
    rig, phone, new_phone
):
    names = ["Froschkönig", "Rabbit", "Maximiliane", "Oma Hannelore", "Opa Karl-Heinz", "Bo"]
    for name in names:
        rig.do(SavePlayer(name[:2], name))
    without_devices(rig)
    rig.start("quanto", [name[:2] for name in names])
    rig.change(Enter, form="deal", picks={"cards": ["2", "4", "6", "8"]})
    for path in ("moves", ""):
        show(phone, path)
        expect(phone.find(".score .name")).to_have_text(names)
        assert phone.find(".score .name").evaluate_all(BROKEN_WORDS) == []
    phone.control("Capture").click()
    phone.settle()
    dock_top = phone.find("dialog .dock").bounding_box()["y"]
    taken = phone.find("dialog fieldset", "Taken from the display").bounding_box()
    assert taken["y"] + taken["height"] <= dock_top
    expect(phone.find("dialog .dock")).to_have_text("Still to pick: Card played")

    stranger = new_phone(rig.port).watch(rig.watch_code)
    rig.change(Enter, form="capture", picks={"card": ["6"], "taken": ["2.1", "4.1", "6.1"]})
    for number in "359":
        rig.change(Enter, form="deal", picks={"cards": [number]})
    expect(stranger.find(".latest")).to_contain_text("New in the display: 9")
    expect(stranger.find(".latest")).to_contain_text("Froschkönig takes 2, 4, and 6 with the 6")
    stranger.page.close()


def test_a_replay_shows_the_bombs(rig, phone):
    match = rig.start("bubble-bomb", 2)
    rig.play(rig.script(fouls=False), until=lambda view: view.play.latest, fps=4)
    show(phone, f"match/{match}")
    expect(phone.find("[data-zone=bombs] .piece")).to_have_count(9)


def test_a_replay_shows_a_foul(rig, phone):
    match = rig.start("bohnanza", 3)
    rig.play(script_with_fouls(rig), until=foul_with_a_picture, fps=4)
    foul = next(prompt for prompt in rig.view.play.prompts if prompt.kind == "foul")
    show(phone, f"match/{match}")
    expect(phone.find(".replay [role=status]")).to_contain_text(foul.text)


def test_what_needs_a_camera_says_so(rig, new_phone):
    without_devices(rig)
    phone = new_phone(rig.port).join(rig.code)
    for path in ("aim", "doctor", "deck/quanto"):
        show(phone, path)
        expect(phone.find("main")).to_contain_text("needs a camera")
