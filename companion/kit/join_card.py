"""A card to keep by the table: its address, and the code that lets a phone join."""

from typing import NamedTuple

import numpy as np
import segno

from companion.errors import CompanionError
from companion.games.drawing.marks import GREY, Label, Mark, stroke
from companion.games.drawing.outlines import box
from companion.kit.first_sheet import WIDTH_MM, framed
from companion.kit.pdf import write_pdf
from companion.kit.sheets import modules, paper_size
from companion.wording import Words, say

# A host name has at most 253 characters; a code of this many bytes still has modules of half a millimetre.
MOST_BYTES = 500
_CODE_MM = 66.0
_QUIET_MODULES = 4


class WifiCard(NamedTuple):
    """The table's own Wi-Fi, and the join URL that holds there."""

    name: str
    password: str
    qr_text: str
    join_url: str


def join_card(
    address: str, join_url: str, paper: str = "a4", language: str = "en", wifi: WifiCard | None = None
) -> bytes:
    """A PDF with a page for each card. `address` is written out, and `join_url` is in the QR code."""
    if max(len(text.encode(errors="replace")) for text in (address, join_url)) > MOST_BYTES:
        raise CompanionError(say("kit.address-too-long", most=MOST_BYTES))
    words = Words(language)
    middle = WIDTH_MM / 2
    marks = (
        stroke(box(middle - 52.5, 0, 105, 148, 6), "#2b6cb8", 0.6),
        Label("Table Companion", middle, 14, 4, 90, GREY),
        Label(say("kit.join.title"), middle, 27, 10, 90, "#2b6cb8"),
        _qr(join_url, 67, _CODE_MM),
        Label(say("kit.join.wifi"), middle, 106, 3.6, 92, bold=False),
        Label(say("kit.join.scan"), middle, 112, 3.6, 92, bold=False),
        Label(say("kit.join.watch"), middle, 123, 3.1, 92, GREY, bold=False),
        Label("".join(c if c.isprintable() else " " for c in address), middle, 130, 5, 92),
        Label(say("kit.join.keep"), middle, 141, 2.7, 92, GREY, bold=False),
    )
    sheets = [framed(paper_size(paper), card) for card in ((marks, _wifi_marks(wifi)) if wifi else (marks,))]
    return write_pdf(
        [(sheet.size_mm, tuple(sheet.marks)) for sheet in sheets], words(say("kit.join.title")), words
    )


def _wifi_marks(wifi: WifiCard) -> tuple[Mark, ...]:
    middle = WIDTH_MM / 2
    return (
        stroke(box(middle - 52.5, 0, 105, 148, 6), "#2b6cb8", 0.6),
        Label(say("device.hotspot-card"), middle, 13, 6, 90, "#2b6cb8"),
        Label(say("device.hotspot-card-wifi", name=wifi.name, password=wifi.password), middle, 24, 3.6, 92),
        _qr(wifi.qr_text, 52, 48),
        Label(say("device.hotspot-card-join"), middle, 84, 3.6, 92),
        _qr(wifi.join_url, 112, 48),
        Label(say("kit.join.keep"), middle, 141, 2.7, 92, GREY, bold=False),
    )


def _qr(text: str, y_mm: float, side_mm: float) -> Mark:
    code = segno.make_qr(text.encode(errors="replace"), error="M")
    dark = np.pad(np.array([list(row) for row in code.matrix], bool), _QUIET_MODULES)
    return modules(dark, WIDTH_MM / 2, y_mm, side_mm / len(dark))
