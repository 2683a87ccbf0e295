"""What a correction asks, what an import tells, and tabs that are hidden."""

import threading

from playwright.sync_api import expect

from companion.store import exchange
from tests.browser.test_afterwards import open_files, upload
from tests.browser.tour import show
from tests.store.logs import played, to_json
from web.commands import Enter

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { get: () => hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_correction_asks_about_the_moves_that_no_longer_fit_and_can_be_undone(rig, phone):
    rig.start("quanto", 2)
    rig.change(Enter, form="deal", picks={"cards": ("4", "4", "9", "10")})
    rig.change(Enter, form="capture", picks={"card": ("4",), "taken": ("4.1", "4.2")})
    rig.change(Enter, form="deal", picks={"cards": ("5", "6")})
    rig.change(Enter, form="discard", picks={"card": ("7",)})
    show(phone, "moves")
    phone.expect_failure(422)
    phone.find(".lines button").nth(2).click()
    phone.tap("moves.strike-out")
    expect(phone.find(".misfits li")).to_have_count(2)
    assert (phone.audit(), rig.view.play.scores) == ([], (3, 0))
    phone.tap("moves.misfits-take-back", count=2)
    expect(phone.points).to_have_text(["0", "0"])
    show(phone, "")
    expect(phone.find(".latest")).to_contain_text("Struck out")
    phone.tap("table.undo")
    expect(phone.points).to_have_text(["3", "0"])
    assert [
        line.stands for line in rig.service.match_log(rig.view.play.id, "en").lines if line.kind == "move"
    ] == [True] * 4


def test_a_later_move_that_only_breaks_a_rule_can_be_let_stand(rig, new_phone):
    rig.start("quanto", 2)
    rig.change(Enter, form="deal", picks={"cards": ("4", "7", "9", "10")})
    rig.change(Enter, form="capture", picks={"card": ("4",), "taken": ("4.1",)})
    phone = new_phone(rig.port, language="de").join(rig.code)
    show(phone, "moves")
    phone.expect_failure(422)
    phone.find(".lines button").last.click()
    phone.find("dialog .forms button").first.click()
    for card in ("4", "4", "9", "10"):
        phone.page.get_by_role("dialog").get_by_role("button", name=card, exact=True).first.click()
    phone.tap("done")
    expect(phone.find(".misfits li")).to_have_count(1)
    phone.tap("moves.misfits-keep", count=1)
    expect(phone.find("dialog[open]")).to_have_count(0)
    assert (rig.view.play.scores, rig.view.play.latest[-1].let_stand) == ((2, 0), True)
    phone.page.close()


def test_an_import_shows_its_progress_and_then_what_it_did(rig, phone, monkeypatch):
    rig.store.take_in([played("m1")], [])
    go_on, check = threading.Event(), exchange.check_match
    monkeypatch.setattr(exchange, "check_match", lambda *log: (go_on.wait(30), check(*log)))
    open_files(phone)
    upload(phone, to_json([played("m1"), played("m2")]))
    expect(phone.text("history.importing")).to_be_visible()
    assert phone.audit() == []
    go_on.set()
    expect(phone.text("history.imported", count=1)).to_be_visible()
    expect(phone.find("details [role=status]")).to_contain_text("One match was here already.")


def test_hidden_tabs_leave_a_connection_free_and_catch_up_when_shown(rig, phone):
    rig.start("bubble-bomb", 2)
    first = tab = phone.page
    for _ in range(6):
        tab.evaluate(SET_HIDDEN, True)
        tab = phone.context.new_page()
        tab.goto(phone.address)
        expect(tab.locator(".score .points")).to_have_text(["0", "0"])
    rig.change(Enter, form="two-bombs", picks={"seat": ("1",)})
    first.evaluate(SET_HIDDEN, False)
    expect(phone.points).to_have_text(["2", "0"])
