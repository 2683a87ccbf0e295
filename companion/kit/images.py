"""Each face as a picture with bleed, for a print service."""

import io
from collections.abc import Iterator

from PIL import Image

from companion.errors import CompanionError
from companion.games.drawing.art import BLEED_MM, shape_of
from companion.games.game import Setup
from companion.games.mats import outline
from companion.kit.cutouts import rasterise
from companion.kit.pdf import write_pdf
from companion.kit.printing import Kit
from companion.kit.sheets import Sheet
from companion.table.pieces import BACK_FACE
from companion.wording import Words, say

DPI = 300


def piece_images(setup: Setup, kit: Kit, words: Words) -> Iterator[tuple[str, bytes]]:
    """File names and PNGs: one for each face of the kit, and one for the cards' back."""
    edition = kit.manifest["edition"]
    faces = [face for piece in kit.pieces for face in piece.faces] + [BACK_FACE] * bool(kit.manifest["back"])
    if not faces:
        raise CompanionError(say("kit.no-images"))
    pages = []
    for face in faces:
        _, _, width, height = outline(shape_of(setup, face, edition), (0, 0))
        sheet = Sheet((width + 2 * BLEED_MM, height + 2 * BLEED_MM), edition=edition)
        sheet.add_face(setup, face, (sheet.size_mm[0] / 2, sheet.size_mm[1] / 2))
        pages.append((sheet.size_mm, tuple(sheet.marks)))
    pdf = write_pdf(pages, "", words)
    for number, (face, (size_mm, _)) in enumerate(zip(faces, pages, strict=True), 1):
        (pixels,) = rasterise(pdf, number, [(0, 0, *size_mm)], DPI / 25.4, colour=True)
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "PNG", dpi=(DPI, DPI), compress_level=3)
        yield f"{face.id}.png", file.getvalue()
