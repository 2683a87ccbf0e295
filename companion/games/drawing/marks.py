"""What a drawing is made of. Later marks lie on top."""

from __future__ import annotations

from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from PIL import Image

from companion.wording import Phrase

__all__ = [
    "GREY",
    "INK",
    "PAPER",
    "Drawing",
    "Group",
    "Label",
    "Mark",
    "Path",
    "Png",
    "shade",
    "stroke",
    "tint",
]

INK = "#2e2a3a"
PAPER = "#ffffff"
GREY = "#77737f"


@dataclass(frozen=True)
class Path:
    """A filled or stroked shape.

    `outline` is SVG path data with the absolute commands M, L, C and Z alone. Lines end round.
    """

    outline: str
    fill: str | None = None
    line: str | None = None
    line_width: float = 0.0


@dataclass(frozen=True)
class Label:
    """One line of plain text on the baseline `y`, made smaller if it is wider than `width`.

    Phones leave labels out: they name pieces in their own language.
    """

    text: Phrase | str
    x: float
    y: float
    size: float
    width: float
    colour: str = INK
    align: Literal["left", "centre", "right"] = "centre"
    bold: bool = True


@dataclass(frozen=True)
class Png:
    """A PNG file's content, stretched over the box whose top left corner is x, y. It may be transparent."""

    content: bytes
    x: float
    y: float
    width: float
    height: float

    def __post_init__(self) -> None:
        with Image.open(BytesIO(self.content), formats=["PNG"]) as image:
            image.verify()


@dataclass(frozen=True)
class Group:
    """Marks that are cut to `clip`, scaled, turned clockwise, and then moved."""

    marks: Drawing
    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0
    turned_deg: float = 0.0
    clip: str | None = None


Mark = Path | Label | Png | Group
Drawing = tuple[Mark, ...]


def stroke(outline: str, colour: str, width: float) -> Path:
    return Path(outline, None, colour, width)


def tint(colour: str, strength: float) -> str:
    """The colour thinned with white: 1 is the colour itself, and 0 is blank paper."""
    return "#" + "".join(f"{round(255 - (255 - part) * strength):02x}" for part in bytes.fromhex(colour[1:]))


def shade(colour: str, strength: float) -> str:
    """The colour darkened: 1 is the colour itself, and 0 is black."""
    return "#" + "".join(f"{round(part * strength):02x}" for part in bytes.fromhex(colour[1:]))
