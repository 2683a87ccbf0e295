"""History, records, replay, export, import and deleting."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.tour import family, show
from web.commands import Enter, PutAway, SavePlayer
from web.limits import HISTORY_PAGE, IMPORT_BYTES

ODD_NAMES = ["<img src=x onerror=alert(1)>", '"D\'Arcy", & {seat}', "=1+1 🎈", "<b>" + "W" * 37]


def play_by_hand(rig, players, booms):
    match = rig.start("bubble-bomb", players)
    for seat in booms:
        rig.change(Enter, form="two-bombs", picks={"seat": (str(seat),)})
    return match


def open_files(phone):
    show(phone, "history")
    phone.text("history.files").click()


def upload(phone, data):
    phone.find("input[type=file]").set_input_files(
        {"name": "a.json", "mimeType": "application/json", "buffer": data}
    )


def test_history_records_chart_and_replay(rig, phone):
    players = family(rig, 2)
    play_by_hand(rig, players, [2] * 5)
    play_by_hand(rig, players, [1] * 5)
    play_by_hand(rig, players, [2, 1, 2, 2, 2, 2])
    phone.tap("tab.history")
    phone.tap("history.records")
    expect(phone.find(".seat h2 .name")).to_have_text(["Papa", "Mia"])
    expect(phone.find("td")).to_have_text(["3", "2", "10", "3", "1", "10"])
    phone.tap("history.matches")
    expect(phone.find(".result b")).to_have_text(["2", "10", "10", "0", "0", "10"])
    phone.find(".menu a").first.click()
    heights = phone.find("[data-colour=orange] polyline").evaluate(
        "(line) => [...line.points].map((at) => at.y)"
    )
    assert heights[0] == heights[1] > heights[2] == heights[6]
    phone.tap("history.step-back")
    expect(phone.points).to_have_text(["2", "8"])
    phone.find("input[type=range]").fill("0")
    phone.tap("history.step-on")
    expect(phone.points).to_have_text(["0", "2"])
    expect(phone.find(".facts")).to_contain_text("31 chips")


def test_a_long_history_comes_in_pages_and_an_unfinished_match_can_be_taken_up(rig, phone):
    oldest = play_by_hand(rig, 3, [3])
    for _ in range(HISTORY_PAGE):
        play_by_hand(rig, 2, [1])
    phone.tap("tab.history")
    expect(phone.find(".menu li")).to_have_count(HISTORY_PAGE)
    phone.tap("history.older")
    expect(phone.find(".menu li")).to_have_count(1)
    phone.find(".menu a").click()
    phone.tap("table.resume")
    phone.find("dialog .primary").click()
    expect(phone.find("[data-screen=table] .points")).to_have_text(["0", "0", "2"])
    assert rig.view.play.id == oldest


def test_a_match_is_exported_deleted_and_imported_again(rig, phone):
    match = play_by_hand(rig, family(rig, 2), [1] * 5)
    show(phone, f"match/{match}")
    exported = phone.download("history.export-json")
    # The second tap must neither confirm nor dismiss the question that the first one raises.
    phone.page.clock.install()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 1)
    phone.control("Delete this match").dblclick()
    expect(phone.text("history.delete-sure")).to_be_visible()
    phone.page.clock.resume()
    phone.find("dialog .primary").click()
    expect(phone.text("history.none")).to_be_visible()
    open_files(phone)
    upload(phone, exported)
    expect(phone.text("history.imported", count=1)).to_be_visible()
    expect(phone.find(".result b")).to_have_text(["10", "0"])


@pytest.mark.parametrize("fault", ["damaged", "oversized"])
def test_a_bad_import_is_refused_with_the_reason_and_changes_nothing(rig, phone, tmp_path, fault):
    rig.do(PutAway(play_by_hand(rig, 2, [1])))
    before = rig.export()
    file = tmp_path / "matches.json"
    with file.open("wb") as written:
        written.write(before[: len(before) // 2])
        if fault == "oversized":
            written.truncate(IMPORT_BYTES + 1)
    phone.expect_failure(422)
    open_files(phone)
    phone.find("input[type=file]").set_input_files(file)
    expect(phone.find(".refusal")).to_contain_text("larger than" if fault == "oversized" else "truncated")
    assert rig.export() == before


def test_a_deleted_player_leaves_their_matches_without_their_name(rig, phone):
    play_by_hand(rig, family(rig, 2), [1] * 5)
    show(phone, "players")
    phone.control("Mia").click()
    phone.tap("players.delete")
    phone.find("dialog .primary").click()
    expect(phone.find(".row b", has_text="Mia")).to_have_count(0)
    phone.tap("tab.history")
    expect(phone.find(".result .name")).to_have_text(["Seat 1", "Papa"])


def test_odd_names_stay_text_on_the_page_in_speech_and_in_csv(rig, phone):
    for number, name in enumerate(ODD_NAMES):
        rig.do(SavePlayer(f"p{number}", name, "constructor", '"><script>'))
    show(phone, "sound")
    phone.tap("sound.phone")
    play_by_hand(rig, ["p0", "p1", "p2", "p3"], [1, 2, 3, 4])
    for path in ("", "moves", "history", "start/quanto"):
        show(phone, path)
        expect(phone.find(".score .name, .result .name, .place-card .name")).to_have_text(ODD_NAMES)
        expect(phone.find("img[src=x]")).to_have_count(0)
        assert [fault for fault in phone.audit() if fault != "unworded: {seat}"] == []
    spoken = " ".join(text for _, text in phone.page.evaluate("finishSpeaking(), spoken"))
    assert "WWWW" in spoken
    assert "<" not in spoken
    open_files(phone)
    rows = csv.reader(io.StringIO(phone.download("history.export-csv").decode("utf-8-sig")))
    cells = [cell for row in rows for cell in row]
    assert ODD_NAMES[1] in cells
    assert "'=1+1 🎈" in cells
    assert not [cell for cell in cells if cell.startswith("=")]
