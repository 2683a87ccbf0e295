import json

import pytest

from companion.games.shelf import GAME_IDS, find_game
from tests.browser.tour import WALKS, family

FIRST_LOAD_BYTES = 150_000


@pytest.mark.parametrize(
    "look", [{"language": "en"}, {"language": "de", "dark": True}], ids=["en-light", "de-dark"]
)
@pytest.mark.parametrize("walk", WALKS)
def test_every_screen_passes_the_audit(rig, new_phone, walk, look):
    phone = new_phone(rig.port, **look)
    assert {name: faults for name in walk(rig, phone) if (faults := phone.audit())} == {}


def test_the_audit_finds_faults(phone):
    phone.page.evaluate("""() => {
        const button = document.body.appendChild(document.createElement("button"));
        button.style.cssText = "min-height: 20px; width: 500px";
    }""")
    faults = json.dumps(phone.audit())
    assert all(fault in faults for fault in ("button-name", "500 x 20 px", "scrolls sideways"))


@pytest.mark.parametrize(("game", "players"), [(game, find_game(game).players[-1]) for game in GAME_IDS])
def test_a_first_load_in_the_fullest_game_is_small(rig, new_phone, game, players):
    rig.start(game, family(rig, players), {"level": 3} if game == "bohnanza" else {})
    rig.play(rig.script(), until_s=90, fps=4)
    phone = new_phone(rig.port).join(rig.code)
    phone.find(".piece").first.wait_for()
    phone.settle()
    # Headers count too. Chromium's own figure takes them as 300 bytes, and ours are longer.
    fetched = phone.page.evaluate(
        "performance.getEntries().filter((one) => one.transferSize).map((one) => one.encodedBodySize + 500)"
    )
    first_event = len(phone.page.evaluate("fetch('/api/state').then((answer) => answer.text())"))
    print(f"{game}: {sum(fetched) + first_event} bytes in {len(fetched)} requests")
    assert 30_000 < sum(fetched) + first_event <= FIRST_LOAD_BYTES
