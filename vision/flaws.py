"""Says why a picture is too poor, from the tags that were read and the codes that were not."""

import cv2
import numpy as np

from vision.geometry import Grey, Points, module_px
from vision.matches import TagQuality
from vision.reading import Box, Flaw
from vision.shades import CellShades
from vision.unreadable import blur_px, lit_level, print_in

LEAST_MODULE_PX = 1.03
"""Below this, a dim or soft picture loses tags. The second edition has 1.09 or more at 2304 pixels."""
LEAST_SHARPNESS = 0.2
LEAST_WHITE = 50
LEAST_CONTRAST_TO_NOISE = 6.0
LEAST_CONTRAST = 0.35
"""Between ink and paper, as a share of paper's level."""
BURNT_OUT = 250
UNVEILED = 0.8
"""Of the usual contrast. Beside a glare that hides print, tags keep less."""
PAPER_BELOW_GLARE = 238
"""Where paper itself is lighter than this, a burnt-out patch is only paper."""
VEILED = 0.5
"""A tag with less than this share of the usual contrast, though as light as any, lies in glare."""
# On burnt-out paper: a tag's contrast, as a share of white, at which many are lost, and at which some may be.
WASHED_OUT, PALE = 0.6, 0.8
CLIPPED_MISFIT = 0.08
"""Clipping eats a tag's thin lines, so that no blur fits it to this share of its contrast."""
LEAST_GLARE_MODULES = 20
MOST_GLARES = 3
# With no tag read: the share of the picture that is burnt out if glare may be the cause, and if it surely is.
SOME_BURNT, MOSTLY_BURNT = 0.03, 0.3
# Sigmas in pixels. A focused camera's edges have about 1.
SOFT_PX, OUT_OF_FOCUS_PX, SMEARED_PX = 1.3, 1.8, 3.0
LEAST_MARKS = 8
AROUND_PX = 200
# The search for the cause takes time in proportion to the pixels, so larger photos are shrunk for it.
MOST_PIXELS = 4_000_000


def flaws(
    shades: CellShades, quads: Points, quality: TagQuality, unread: Points, grey: Grey | None = None
) -> tuple[Flaw, ...]:
    """Codes: `no-tags`, `too-small`, `dark`, `blurred`, `faint`, `glare`, `unreadable`.

    Without the picture itself, `grey`, blur and size are judged only where a tag is found.
    """
    if not len(quads) and (causes := _without_tags(shades, grey, unread)):
        return causes
    if len(quads) and _overexposed(quality, unread) and (burnt := shades.cells >= BURNT_OUT).any():
        return (_largest_glare(shades, burnt),)
    size = _middle(module_px(np.concatenate([quads, unread])))
    found = []
    if size < LEAST_MODULE_PX:
        found.append(_too_small(size))
    if len(quads):
        # Small tags look soft in any picture, so then the picture's own edges decide.
        soft = found and _middle(quality.sharpness) < LEAST_SHARPNESS / 2
        if soft and grey is not None and (blur := blur_px(_around(grey, quads))) >= OUT_OF_FOCUS_PX:
            return (Flaw("blurred", {"blur_px": blur}),)
        found += _of_tags(quality, too_small=bool(found))
        found += _glare(shades, quads, quality, unread, size)
    if not found and len(unread):
        found.append(Flaw("unreadable", {"count": len(unread)}, _box(unread[0])))
    return tuple(found)


def _around(grey: Grey, quads: Points) -> Grey:
    """The middle tag's surroundings, which hold edges enough."""
    middle = quads[np.abs(quads[:, 0] - quads[:, 0].mean()).argmin(), 0]
    left, top = (max(round(at) - AROUND_PX, 0) for at in (middle.real, middle.imag))
    return grey[top : top + 2 * AROUND_PX, left : left + 2 * AROUND_PX]


def _too_small(size_px: float) -> Flaw:
    return Flaw("too-small", {"module_px": size_px})


def _overexposed(quality: TagQuality, unread: Points) -> bool:
    """Then the tags that are still read look faint and blurred, through no fault of ink or lens."""
    white, contrast, _, misfit = map(_middle, quality)
    pale = contrast < (PALE if len(unread) else WASHED_OUT) * white
    return white >= BURNT_OUT and pale and misfit > CLIPPED_MISFIT * contrast


def _without_tags(shades: CellShades, grey: Grey | None, unread: Points) -> tuple[Flaw, ...]:
    """Empty if the codes that were found but not read tell more."""
    burnt = shades.cells >= BURNT_OUT
    if burnt.mean() >= MOSTLY_BURNT:
        return (_largest_glare(shades, burnt),)
    if lit_level(shades.cells) < LEAST_WHITE:
        return (Flaw("dark"),)
    if grey is not None and (flaw := _of_print(grey)):
        return (flaw,)
    glare = (_largest_glare(shades, burnt),) if burnt.mean() >= SOME_BURNT else ()
    return glare if len(unread) else (*glare, Flaw("no-tags"))


def _largest_glare(shades: CellShades, burnt: np.ndarray) -> Flaw:
    patches = cv2.findContours(burnt.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    largest = cv2.boundingRect(max(patches, key=cv2.contourArea))
    x, y, width, height = (float(cells * shades.cell_px) for cells in largest)
    return Flaw("glare", {"burnt": float(burnt.mean())}, (x, y, x + width, y + height))


def _of_print(grey: Grey) -> Flaw | None:
    shrunk = 1
    while grey.size > MOST_PIXELS:
        grey, shrunk = np.asarray(cv2.pyrDown(grey), np.uint8), 2 * shrunk
    marks, size = print_in(grey)
    if size is None and marks < LEAST_MARKS:
        return None
    blur = blur_px(grey)
    if size is None:
        return Flaw("blurred", {"blur_px": blur * shrunk}) if blur >= SMEARED_PX else None
    small = size * shrunk < LEAST_MODULE_PX
    # Tags are read down to a pixel a module, unless the lens is soft.
    if blur >= (OUT_OF_FOCUS_PX if size < 1 else max(SOFT_PX, size / 2)):
        return Flaw("blurred", {"blur_px": blur * shrunk})
    return _too_small(size * shrunk) if small else None


def _middle(values: np.ndarray) -> float:
    return float(np.sort(values)[len(values) // 2])


def _of_tags(quality: TagQuality, *, too_small: bool) -> list[Flaw]:
    white, contrast, sharpness, noise = map(_middle, quality)
    found = []
    if contrast < LEAST_CONTRAST * white:
        found.append(Flaw("faint", {"contrast": contrast / white}))
    elif white < LEAST_WHITE or (contrast < LEAST_CONTRAST_TO_NOISE * noise and white < 3 * LEAST_WHITE):
        found.append(Flaw("dark", {"white": white, "noise": noise}))
    if sharpness < LEAST_SHARPNESS and not too_small:
        found.append(Flaw("blurred", {"sharpness": sharpness}))
    return found


def _glare(
    shades: CellShades, quads: Points, quality: TagQuality, unread: Points, size_px: float
) -> list[Flaw]:
    white = _middle(quality.white)
    boxes = []
    if white < PAPER_BELOW_GLARE and shades.cells.max() >= BURNT_OUT:
        burnt = cv2.erode((shades.cells >= BURNT_OUT).view(np.uint8), np.ones((3, 3), np.uint8))
        least_cells = (LEAST_GLARE_MODULES * size_px / shades.cell_px) ** 2
        patches = cv2.findContours(burnt, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for patch in sorted(patches, key=cv2.contourArea, reverse=True)[:MOST_GLARES]:
            x, y, width, height = (float(n * shades.cell_px) for n in cv2.boundingRect(patch))
            box = (x, y, x + width, y + height)
            if cv2.contourArea(patch) >= least_cells and not _harmless(box, quads, quality, unread):
                boxes.append(box)
    veiled = (quality.contrast < VEILED * _middle(quality.contrast)) & (quality.white >= white)
    if not boxes and veiled.any():
        boxes.append(_box(quads[np.where(veiled, quality.contrast, np.inf).argmin()]))
    return [Flaw("glare", box=box) for box in boxes]


def _harmless(box: Box, quads: Points, quality: TagQuality, unread: Points) -> bool:
    """Whether the tags in a burnt-out patch all keep their black, as they do in strong light.

    For a patch with none, the tags whose paper is about as bright speak.
    """
    there, least = _inside(quads, box), VEILED
    if not there.any():
        there, least = quality.white >= PAPER_BELOW_GLARE, UNVEILED
    clear = quality.contrast[there] >= least * _middle(quality.contrast)
    return bool(there.any() and clear.all() and not _inside(unread, box).any())


def _inside(quads: Points, box: Box) -> np.ndarray:
    centres = quads.mean(axis=1)
    x, y = centres.real, centres.imag
    return np.asarray((x > box[0]) & (x < box[2]) & (y > box[1]) & (y < box[3]))


def _box(quad: Points) -> Box:
    return float(quad.real.min()), float(quad.imag.min()), float(quad.real.max()), float(quad.imag.max())
