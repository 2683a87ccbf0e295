"""Says why a picture is too poor, from the tags that were read and the codes that were not."""

import cv2
import numpy as np

from vision.geometry import NEXT, Points, module_px
from vision.matches import Looks
from vision.reading import Box, Flaw
from vision.shades import CellShades

LEAST_MODULE_PX = 1.15
"""Below this, tags begin to be missed."""
GOOD_MODULE_PX = 1.4
LEAST_SHARPNESS = 0.2
LEAST_WHITE = 50
LEAST_CONTRAST_TO_NOISE = 6.0
LEAST_CONTRAST = 0.35
"""Between ink and paper, as a share of paper's level."""
MOST_TILT_DEG = 40
BURNT_OUT = 250
PAPER_BELOW_GLARE = 238
"""Where paper itself is lighter than this, a burnt-out patch is only paper."""
VEILED = 0.5
"""A tag with less than this share of the usual contrast, though as light as any, lies in glare."""
LEAST_GLARE_MODULES = 20
MOST_GLARES = 3


def flaws(shades: CellShades, quads: Points, looks: Looks, unread: Points) -> tuple[Flaw, ...]:
    """Codes: `no-tags`, `too-small`, `dark`, `blurred`, `faint`, `tilted`, `glare`, `unreadable`."""
    if not len(quads) and not len(unread):
        return (Flaw("dark" if shades.cells[::4, ::4].max() < LEAST_WHITE else "no-tags"),)
    size = _middle(module_px(np.concatenate([quads, unread])))
    found = []
    if size < LEAST_MODULE_PX:
        found.append(Flaw("too-small", {"module_px": size, "closer": 1 - size / GOOD_MODULE_PX}))
    if len(quads):
        found += _of_tags(quads, looks, too_small=bool(found))
        found += _glare(shades, quads, looks, unread, size)
    if not found and len(unread):
        found.append(Flaw("unreadable", {"count": len(unread)}, _box(unread[0])))
    return tuple(found)


def _middle(values: np.ndarray) -> float:
    return float(np.sort(values)[len(values) // 2])


def _of_tags(quads: Points, looks: Looks, *, too_small: bool) -> list[Flaw]:
    white, contrast, sharpness, noise = map(_middle, looks)
    found = []
    if contrast < LEAST_CONTRAST * white:
        found.append(Flaw("faint", {"contrast": contrast / white}))
    elif white < LEAST_WHITE or (contrast < LEAST_CONTRAST_TO_NOISE * noise and white < 3 * LEAST_WHITE):
        found.append(Flaw("dark", {"white": white, "noise": noise}))
    if sharpness < LEAST_SHARPNESS and not too_small:
        found.append(Flaw("blurred", {"sharpness": sharpness}))
    sides = quads[:, NEXT] - quads
    across, down = sides[:, 0] - sides[:, 2], sides[:, 1] - sides[:, 3]
    # The axes of the ellipse that a circle on the tag becomes.
    a, b = np.abs(across + 1j * down), np.abs(across - 1j * down)
    tilt = float(np.degrees(np.arccos(_middle(np.abs(a - b) / (a + b)))))
    if tilt > MOST_TILT_DEG:
        found.append(Flaw("tilted", {"tilt_deg": tilt}))
    return found


def _glare(shades: CellShades, quads: Points, looks: Looks, unread: Points, size_px: float) -> list[Flaw]:
    white = _middle(looks.white)
    boxes = []
    if white < PAPER_BELOW_GLARE and shades.cells.max() >= BURNT_OUT:
        burnt = cv2.erode((shades.cells >= BURNT_OUT).view(np.uint8), np.ones((3, 3), np.uint8))
        least_cells = (LEAST_GLARE_MODULES * size_px / shades.cell_px) ** 2
        patches = cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for patch in sorted(patches, key=cv2.contourArea, reverse=True)[:MOST_GLARES]:
            x, y, width, height = (float(n * shades.cell_px) for n in cv2.boundingRect(patch))
            box = (x, y, x + width, y + height)
            if cv2.contourArea(patch) >= least_cells and not _harmless(box, quads, looks, unread):
                boxes.append(box)
    veiled = (looks.contrast < VEILED * _middle(looks.contrast)) & (looks.white >= white)
    if not boxes and veiled.any():
        boxes.append(_box(quads[np.where(veiled, looks.contrast, np.inf).argmin()]))
    return [Flaw("glare", box=box) for box in boxes]


def _harmless(box: Box, quads: Points, looks: Looks, unread: Points) -> bool:
    """Whether there are tags in a burnt-out patch, and all keep their black, as they do in strong light."""
    there = _inside(quads, box)
    clear = looks.contrast[there] >= VEILED * _middle(looks.contrast)
    return bool(there.any() and clear.all() and not _inside(unread, box).any())


def _inside(quads: Points, box: Box) -> np.ndarray:
    centres = quads.mean(axis=1)
    x, y = centres.real, centres.imag
    return np.asarray((x > box[0]) & (x < box[2]) & (y > box[1]) & (y < box[3]))


def _box(quad: Points) -> Box:
    return float(quad.real.min()), float(quad.imag.min()), float(quad.real.max()), float(quad.imag.max())
