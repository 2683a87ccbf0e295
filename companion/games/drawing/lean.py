"""Makes a drawing spare ink."""

from dataclasses import replace

from companion.games.drawing.marks import PAPER, Drawing, Group, Mark, Path

# A fill is a wash if its red, green and blue come to this share of white's.
_PALE = 0.87


def without_washes(drawing: Drawing) -> Drawing:
    """Pale grounds become blank paper. Lines, words and strong colours stay."""
    return tuple(map(_without_wash, drawing))


def _without_wash(mark: Mark) -> Mark:
    if isinstance(mark, Group):
        return replace(mark, marks=without_washes(mark.marks))
    if isinstance(mark, Path) and mark.fill and sum(bytes.fromhex(mark.fill[1:])) >= _PALE * 3 * 255:
        return replace(mark, fill=PAPER)
    return mark
