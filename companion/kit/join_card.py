"""A card to keep by the table: its address, and the code that lets a phone join."""

import numpy as np
import segno

from companion.errors import CompanionError
from companion.games.drawing.marks import GREY, Label, stroke
from companion.games.drawing.outlines import box
from companion.kit.first_sheet import WIDTH_MM, framed
from companion.kit.pdf import write_pdf
from companion.kit.sheets import modules, paper_size
from companion.wording import Words, say

# A host name has at most 253 characters; a code of this many bytes still has modules of half a millimetre.
MOST_BYTES = 500
_CODE_MM = 66.0
_QUIET_MODULES = 4


def join_card(address: str, join_url: str, paper: str = "a4", language: str = "en") -> bytes:
    """A PDF of one page. `address` is written out as plain text, and `join_url` is in the QR code."""
    if max(len(text.encode(errors="replace")) for text in (address, join_url)) > MOST_BYTES:
        raise CompanionError(say("kit.address-too-long", most=MOST_BYTES))
    words = Words(language)
    code = segno.make_qr(join_url.encode(errors="replace"), error="M")
    dark = np.pad(np.array([list(row) for row in code.matrix], bool), _QUIET_MODULES)
    middle = WIDTH_MM / 2
    marks = (
        stroke(box(middle - 52.5, 0, 105, 148, 6), "#2b6cb8", 0.6),
        Label("Table Companion", middle, 14, 4, 90, GREY),
        Label(say("kit.join.title"), middle, 27, 10, 90, "#2b6cb8"),
        modules(dark, middle, 67, _CODE_MM / len(dark)),
        Label(say("kit.join.wifi"), middle, 106, 3.6, 92, bold=False),
        Label(say("kit.join.scan"), middle, 112, 3.6, 92, bold=False),
        Label(say("kit.join.watch"), middle, 123, 3.1, 92, GREY, bold=False),
        Label("".join(c if c.isprintable() else " " for c in address), middle, 130, 5, 92),
        Label(say("kit.join.keep"), middle, 141, 2.7, 92, GREY, bold=False),
    )
    sheet = framed(paper_size(paper), marks)
    return write_pdf([(sheet.size_mm, tuple(sheet.marks))], words(say("kit.join.title")), words)
