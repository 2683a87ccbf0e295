import pytest
from playwright.sync_api import expect

from tests.browser.chromium import chromium
from tests.browser.phone import PATIENCE_MS, Phone
from tests.service.rig import Rig

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "data") as running:
        yield running


@pytest.fixture
def new_phone(browser):
    """Every test fails on a console error or an outside request on any of its phones."""
    phones = []

    def make(port, **settings):
        phones.append(Phone(browser, port, **settings))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert [complaint for phone in phones for complaint in phone.complaints] == []


@pytest.fixture
def phone(rig, new_phone):
    made = new_phone(rig.port).join(rig.code)
    yield made
    made.page.close()
