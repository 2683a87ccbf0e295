"""Outlines for paths. Several are joined with `+`. Angles are degrees clockwise from straight up."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil, cos, radians, sin, tan

from companion.table.layout import Spot

__all__ = [
    "HEART",
    "arc",
    "around",
    "arrow",
    "blob",
    "box",
    "command",
    "curve",
    "dots",
    "line",
    "oval",
    "polygon",
    "rays",
    "rounded",
    "star",
    "wedge",
]

# How far the handles of a Bezier curve reach to make a quarter circle.
_QUARTER = 0.5523


@lru_cache(maxsize=4096)
def command(letter: str, *numbers: float) -> str:
    return letter + " ".join(f"{round(number, 2) + 0:g}" for number in numbers)


def _spots(numbers: Sequence[float]) -> list[Spot]:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


@lru_cache(maxsize=4096)  # The copies of a card have the same shapes.
def line(*numbers: float) -> str:
    """Straight through x1, y1, x2, y2 and so on."""
    return "".join(command("L" if index else "M", *spot) for index, spot in enumerate(_spots(numbers)))


def polygon(*numbers: float) -> str:
    return line(*numbers) + "Z"


def dots(spots: Iterable[Spot]) -> str:
    """Stroked, each is a disc as wide as the line. Some printers drop a line of no length at all."""
    return "".join(line(x, y, x + 0.01, y) for x, y in spots)


def curve(*numbers: float) -> str:
    """Smoothly through the points."""
    spots = _spots(numbers)
    return _smooth([spots[0], *spots, spots[-1]])


def blob(*numbers: float) -> str:
    """Smoothly through the points and back to the first."""
    spots = _spots(numbers)
    return _smooth([spots[-1], *spots, *spots[:2]]) + "Z"


def _smooth(spots: Sequence[Spot]) -> str:
    """A Catmull-Rom spline; the first and last point only steer."""
    outline = command("M", *spots[1])
    for a, b, c, d in zip(spots, spots[1:], spots[2:], spots[3:], strict=False):
        leave = (round(b[axis] + (c[axis] - a[axis]) / 6, 1) for axis in (0, 1))
        arrive = (round(c[axis] - (d[axis] - b[axis]) / 6, 1) for axis in (0, 1))
        outline += command("C", *leave, *arrive, *c)
    return outline


def around(x: float, y: float, radius: float, angle: float) -> Spot:
    return x + radius * sin(radians(angle)), y - radius * cos(radians(angle))


def arc(x: float, y: float, radius: float, start: float, end: float) -> str:
    parts = ceil(abs(end - start) / 90)
    sweep = (end - start) / parts
    handle = 4 / 3 * tan(radians(sweep) / 4) * radius
    outline = command("M", *around(x, y, radius, start))
    for part in range(parts):
        first, last = start + part * sweep, start + (part + 1) * sweep
        a, b = around(x, y, radius, first), around(x, y, radius, last)
        outline += command("C", *around(*a, handle, first + 90), *around(*b, handle, last - 90), *b)
    return outline


def wedge(x: float, y: float, radius: float, start: float, end: float) -> str:
    return arc(x, y, radius, start, end) + command("L", x, y) + "Z"


def oval(x: float, y: float, across: float, down: float | None = None) -> str:
    """By its two radii; a circle with one."""
    down = across if down is None else down
    h, v = across * _QUARTER, down * _QUARTER
    left, right, top, foot = x - across, x + across, y - down, y + down
    return (
        command("M", x, top)
        + command("C", x + h, top, right, y - v, right, y)
        + command("C", right, y + v, x + h, foot, x, foot)
        + command("C", x - h, foot, left, y + v, left, y)
        + command("C", left, y - v, x - h, top, x, top)
        + "Z"
    )


def box(x: float, y: float, width: float, height: float, radius: float = 0.0) -> str:
    right, foot = x + width, y + height
    if not radius:
        return polygon(x, y, right, y, right, foot, x, foot)
    k = radius * (1 - _QUARTER)
    return (
        line(x + radius, y, right - radius, y)
        + command("C", right - k, y, right, y + k, right, y + radius)
        + command("L", right, foot - radius)
        + command("C", right, foot - k, right - k, foot, right - radius, foot)
        + command("L", x + radius, foot)
        + command("C", x + k, foot, x, foot - k, x, foot - radius)
        + command("L", x, y + radius)
        + command("C", x, y + k, x + k, y, x + radius, y)
        + "Z"
    )


def rounded(radius: float, *numbers: float) -> str:
    """A polygon of right angles, with its corners rounded."""
    corners = [complex(*spot) for spot in _spots(numbers)]
    outline = ""
    for index, here in enumerate(corners):
        back, on = (
            (other - here) / abs(other - here)
            for other in (corners[index - 1], corners[(index + 1) % len(corners)])
        )
        near = radius * (1 - _QUARTER)
        start, *rest = (
            (at.real, at.imag)
            for at in (here + back * radius, here + back * near, here + on * near, here + on * radius)
        )
        outline += command("L" if index else "M", *start) + command("C", *(n for spot in rest for n in spot))
    return outline + "Z"


def rays(x: float, y: float, radius: float, count: int) -> str:
    """Every other wedge of a sunburst."""
    half = 90 / count
    return "".join(
        polygon(x, y, *around(x, y, radius, angle - half), *around(x, y, radius, angle + half))
        for angle in (360 * n / count for n in range(count))
    )


def star(x: float, y: float, radius: float, points: int = 5, waist: float = 0.5) -> str:
    corners = (
        around(x, y, radius * (waist if corner % 2 else 1), corner * 180 / points)
        for corner in range(2 * points)
    )
    return polygon(*(number for corner in corners for number in corner))


def arrow(x: float, y: float, length: float, angle: float, head: float = 2.5) -> str:
    """To be stroked. It starts at the point."""
    tip = around(x, y, length, angle)
    return line(x, y, *tip) + line(*around(*tip, head, angle + 140), *tip, *around(*tip, head, angle - 140))


HEART = "M0 9C-5 5 -10 1.5 -10 -3.6C-10 -10 -2.5 -11 0 -5C2.5 -11 10 -10 10 -3.6C10 1.5 5 5 0 9Z"
"""20 wide, around the origin."""
