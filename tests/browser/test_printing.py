"""The phone's pages for printing a kit and replacing its pieces."""

from playwright.sync_api import expect

from tests.browser.phone import pdf_text
from tests.browser.tour import show


def test_the_starter_kit_comes_first_and_its_effort_shows_before_the_download(phone):
    show(phone, "kit/quanto")
    expect(phone.find(".choice").first).to_have_attribute("aria-pressed", "true")
    expect(phone.find(".choice").first).to_have_text(phone.says("kit.way.starter"))
    expect(phone.find(".effort")).to_contain_text("sheets of plain paper, all")
    expect(phone.text("kit.large-tags")).to_have_count(0)
    sheets = len(pdf_text(phone.download("kit.whole")))
    expect(phone.find(".effort")).to_contain_text(f"{sheets} sheets")
    phone.tap("kit.way.stickers")
    expect(phone.find(".effort")).to_contain_text("sheets of labels")
    assert "Stickers for the boxed game" in pdf_text(phone.download("kit.whole"))[0]


def test_the_stand_the_test_sheet_and_a_full_kit_download_in_the_phones_language(rig, new_phone):
    phone = new_phone(rig.port, language="de").join(rig.code)
    phone.tap("ready.title")
    phone.tap("kit.title")
    phone.control("Bubble Bomb").click()
    phone.text("kit.more").click()
    assert ["Kamera" in page for page in pdf_text(phone.download("kit.camera-test"))] == [True]
    assert ["Ständer" in page for page in pdf_text(phone.download("kit.stand"))] == [True]
    assert ["Zurück" in page for page in pdf_text(phone.download("kit.answer-cards"))] == [True]
    phone.tap("kit.way.full")
    phone.control("2").click()
    assert "für 2 Personen" in "".join(pdf_text(phone.download("kit.whole")))
