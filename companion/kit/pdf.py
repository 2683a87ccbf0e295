"""Turns drawings into the pages of a PDF."""

import cmath
import io
import math
import re
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image
from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from companion.games.drawing.marks import Drawing, Group, Label, Path, Png
from companion.table.layout import Spot
from companion.wording import Words

# These come with ReportLab and are embedded, so that a page looks the same from every printer.
_FONTS = {False: "Vera", True: "VeraBd"}
for _name in _FONTS.values():
    pdfmetrics.registerFont(TTFont(_name, f"{_name}.ttf"))

# Spelling the compressed pages out in ASCII takes time, and makes them a quarter larger.
rl_config.useA85 = False

_COMMAND = re.compile(r"([MLCZ])([^MLCZ]*)")
_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_PAINT = {(True, True): "B", (True, False): "f", (False, True): "S"}
_ALIGN = {"left": 0.0, "centre": 0.5, "right": 1.0}
_ROUND = 1


def wrap(text: str, size_mm: float, width_mm: float) -> list[str]:
    lines: list[str] = simpleSplit(text, _FONTS[False], size_mm, width_mm)
    return lines


def text_width(text: str, size_mm: float) -> float:
    """In bold."""
    return float(pdfmetrics.stringWidth(text, _FONTS[True], size_mm))


def write_pdf(pages: Iterable[tuple[Spot, Drawing]], title: str, words: Words) -> bytes:
    """Each page is its size in mm and a drawing from its top left. The same pages give the same bytes."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, pageCompression=1, lang=words.language, initialFontName="Vera")
    canvas.setTitle(title)
    canvas.setAuthor("Table Companion")
    canvas.setViewerPreference("PrintScaling", "None")
    for (width, height), drawing in pages:
        canvas.setPageSize((width * mm, height * mm))
        canvas.transform(mm, 0, 0, -mm, 0, height * mm)
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        _draw(canvas, drawing, words)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw(canvas: Canvas, drawing: Drawing, words: Words) -> None:
    for mark in drawing:
        if isinstance(mark, Path):
            canvas.addLiteral(_painted(mark))
            continue
        if isinstance(mark, Group):
            # ReportLab would work out and word three matrices for this.
            turn = cmath.rect(mark.scale, math.radians(mark.turned_deg))
            matrix = (
                f"{turn.real:.6f} {turn.imag:.6f} {-turn.imag:.6f} {turn.real:.6f} {mark.x:.4f} {mark.y:.4f}"
            )
            canvas.addLiteral(f"q {matrix} cm {_traced(mark.clip)} W n" if mark.clip else f"q {matrix} cm")
            _draw(canvas, mark.marks, words)
            canvas.addLiteral("Q")
            continue
        canvas.saveState()
        canvas.translate(mark.x, mark.y)
        if isinstance(mark, Png):
            canvas.scale(1, -1)
            canvas.drawImage(_decoded(mark.content), 0, -mark.height, mark.width, mark.height, mask="auto")
        else:
            _write(canvas, mark, words)
        canvas.restoreState()


def _write(canvas: Canvas, label: Label, words: Words) -> None:
    text = label.text if isinstance(label.text, str) else words(label.text)
    font = _FONTS[label.bold]
    width = pdfmetrics.stringWidth(text, font, label.size)
    shrink = label.width / max(width, label.width)
    canvas.scale(shrink, -shrink)
    canvas.setFont(font, label.size)
    canvas.setFillColor(HexColor(label.colour))
    canvas.drawString(-width * _ALIGN[label.align], 0, text)


@lru_cache(maxsize=16)
def _decoded(png: bytes) -> ImageReader:
    return ImageReader(Image.open(io.BytesIO(png)).convert("RGBA"))


@lru_cache(maxsize=64)
def _traced(outline: str) -> str:
    return " ".join(f"{numbers} {_OPERATORS[letter]}" for letter, numbers in _COMMAND.findall(outline))


@lru_cache(maxsize=1024)
def _painted(path: Path) -> str:
    fill = _colour(path.fill, "g", "rg") if path.fill else ""
    line = f"{_colour(path.line, 'G', 'RG')} {path.line_width:g} w" if path.line else ""
    return f"{fill} {line} {_traced(path.outline)} {_PAINT[bool(fill), bool(line)]}"


def _colour(colour: str, grey_operator: str, colour_operator: str) -> str:
    """A grey is named as one, so that printers make tags from black ink alone."""
    parts = [f"{part / 255:.3f}" for part in bytes.fromhex(colour[1:])]
    return f"{parts[0]} {grey_operator}" if len(set(parts)) == 1 else f"{' '.join(parts)} {colour_operator}"
