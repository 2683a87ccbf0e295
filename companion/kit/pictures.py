"""Faces for phones: small SVGs of the printed art, with no words and no tag to scan."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from functools import cache
from zlib import crc32

from companion.errors import CompanionError
from companion.games.drawing.art import art_of
from companion.games.drawing.marks import PAPER, Drawing, Group, Mark, Path, Png, stroke
from companion.games.drawing.outlines import box, oval
from companion.games.game import Setup
from companion.games.mats import outline
from companion.games.shelf import find_game
from companion.table.pieces import BACK, BACK_FACE, Face, Shape
from companion.wording import say


@cache
def _faces(game_id: str) -> dict[str, Face]:
    game = find_game(game_id)
    faces = {face.id: face for piece in game.every_piece for face in piece.faces}
    return {**faces, BACK: BACK_FACE} if game.layout.back else faces


def face_picture(setup: Setup, face_id: str) -> tuple[Shape, Drawing]:
    """A face in the art of the game's newest edition, around the origin and cut to the piece's edge."""
    game = find_game(setup.game)
    face = _faces(game.id).get(face_id)
    if face is None:
        raise CompanionError(say("kit.unknown-face", game=game.title, name=face_id[:60]))
    shape, art = game.layout.shape_of(face), art_of(game.id)
    x, y, width, height = outline(shape, (0, 0))
    edge = oval(0, 0, width / 2 - 0.3) if shape.disc else box(x + 0.3, y + 0.3, width - 0.6, height - 0.6, 3)
    marks = (art.picture or art.face)(setup, face)
    return shape, (Path(edge, PAPER), Group(marks, clip=edge), stroke(edge, "#aaa6b3", 0.6))


def face_svg(setup: Setup, face_id: str) -> str:
    """Its viewBox is in mm. It needs no font, style sheet or script."""
    shape, drawing = face_picture(setup, face_id)
    x, y, width, height = outline(shape, (0, 0))
    repeated = [marks for marks, uses in Counter(_groups(drawing)).items() if uses > 1 and _svg(marks, {})]
    names = {marks: _name(repr(marks)) for marks in repeated}
    shared = "".join(f'<g id="{name}">{_svg(marks, names)}</g>' for marks, name in names.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x:g} {y:g} {width:g} {height:g}"'
        f' fill="none" stroke-linecap="round" stroke-linejoin="round">'
        f"<defs>{shared}</defs>{_svg(drawing, names)}</svg>"
    )


def _groups(drawing: Drawing) -> Iterator[Drawing]:
    for mark in drawing:
        if isinstance(mark, Group):
            yield mark.marks
            yield from _groups(mark.marks)


def _name(content: str) -> str:
    """An id from the content, so that pictures can share a page."""
    return f"k{crc32(content.encode()):x}"


def _svg(drawing: Drawing, names: dict[Drawing, str]) -> str:
    return "".join(_element(mark, names) for mark in drawing)


def _element(mark: Mark, names: dict[Drawing, str]) -> str:
    if isinstance(mark, Png):
        place = f'x="{mark.x:g}" y="{mark.y:g}" width="{mark.width:g}" height="{mark.height:g}"'
        address = f"data:image/png;base64,{b64encode(mark.content).decode()}"
        return f'<image {place} preserveAspectRatio="none" href="{address}"/>'
    if isinstance(mark, Group):
        return _group(mark, names)
    return _path(mark) if isinstance(mark, Path) else ""


def _path(path: Path) -> str:
    fill = f' fill="{path.fill}"' if path.fill else ""
    line = f' stroke="{path.line}" stroke-width="{path.line_width:g}"' if path.line else ""
    return f'<path d="{path.outline}"{fill}{line}/>'


def _group(group: Group, names: dict[Drawing, str]) -> str:
    content = f'<use href="#{names[group.marks]}"/>' if group.marks in names else _svg(group.marks, names)
    if content and group.clip:
        name = _name(group.clip)
        window = f'<clipPath id="{name}"><path d="{group.clip}"/></clipPath>'
        content = f'{window}<g clip-path="url(#{name})">{content}</g>'
    moves = (
        (f"translate({group.x:.4g} {group.y:.4g})" if group.x or group.y else "")
        + (f"rotate({group.turned_deg:g})" if group.turned_deg else "")
        + (f"scale({group.scale:.3g})" if group.scale != 1 else "")
    )
    return f'<g transform="{moves}">{content}</g>' if content and moves else content
