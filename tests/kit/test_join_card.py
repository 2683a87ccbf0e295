import pytest

from companion.errors import CompanionError
from companion.kit.join_card import join_card
from tests.kit.raster import page_pixels, page_text, texts

URL = "http://192.168.1.20:8080/join/Ab-c_123"


@pytest.mark.parametrize("address", ["http://192.168.1.20:8080", "=<b>Tür</b> (a) \\ {page} &amp; ) Tj"])
def test_the_card_shows_the_address_as_text_and_the_link_as_a_code(address):
    pdf = join_card(address, URL, "letter", "de")
    assert address in page_text(pdf, 1)
    assert texts(page_pixels(pdf, 1)) == [URL]


def test_emoji_and_control_characters_do_no_harm():
    assert texts(page_pixels(join_card("🫘\0\n\udc80" + "w" * 250, URL), 1)) == [URL]


def test_an_endless_address_is_refused():
    with pytest.raises(CompanionError, match="too long"):
        join_card("a", "x" * 501)
