"""What happens to printed pieces. Each function gives a `Spoil` of the stated strength."""

import cv2
import numpy as np
import segno

from benchmarks.reader_scenes import MODULE_PX, PX_PER_MM, Face, Spoil, faces
from vision.tag import ALPHABET, CODE_MODULES, QR_MASK, TAG_MODULES

FINGER_RADIUS_MM = 8
EDGE_PX = TAG_MODULES / 2 * MODULE_PX
"""From the code's centre to the outside of the margin."""


def _places(face: Face) -> np.ndarray:
    height, width = face.image.shape
    return (np.arange(width) + 1j * np.arange(height)[:, None] + (0.5 + 0.5j) - face.code_px).astype(
        np.complex64
    )


def ink_spread(modules: float) -> Spoil:
    """Every edge of ink moves out by so many modules, or in if negative."""

    def spoil(face: Face, _random: np.random.Generator) -> Face:
        kernel = np.ones((2 * round(abs(modules) * MODULE_PX) + 1,) * 2, np.uint8)
        return face._replace(image=(cv2.erode if modules > 0 else cv2.dilate)(face.image, kernel))

    return spoil


def faded(share: float) -> Spoil:
    """Toner that has lost this share of its black, more or less in streaks."""

    def spoil(face: Face, random: np.random.Generator) -> Face:
        streaks = 1 + 0.25 * np.sin(np.arange(face.image.shape[1]) / random.uniform(8, 40))
        return face._replace(
            image=(255 - (255 - face.image) * np.minimum((1 - share) * streaks, 1)).astype(np.uint8)
        )

    return spoil


def grey_print(face: Face, _random: np.random.Generator) -> Face:
    """Colours as a laser printer's black dots, about 40 to the inch."""
    places = _places(face)
    screen = 128 + 63 * (np.sin(places.real * 1.1) + np.sin(places.imag * 1.1))
    return face._replace(image=np.where(face.image > screen, np.uint8(255), np.uint8(0)))


def bent(slope_deg: float) -> Spoil:
    """Curled, so that the tag's one edge is this much steeper than the other, and seen from 25 degrees."""

    def spoil(face: Face, random: np.random.Generator) -> Face:
        places = _places(face)
        along, aside = np.exp(2j * np.pi * random.random(2))
        reach = np.clip((places / along).real, -2 * EDGE_PX, 2 * EDGE_PX)
        slope = reach * np.radians(slope_deg) / (2 * EDGE_PX)
        moved = aside * np.tan(np.radians(25)) * reach * slope / 2 + along * reach * slope**2 / 6
        source = (places + moved + face.code_px - (0.5 + 0.5j)).astype(np.complex64)
        image = cv2.remap(
            face.image, source.real.copy(), source.imag.copy(), cv2.INTER_LINEAR, borderValue=255
        )
        return face._replace(image=(image * (1 - 0.25 * np.abs(np.sin(slope)))).astype(np.uint8))

    return spoil


def _beyond(face: Face, depth_mm: float, random: np.random.Generator) -> np.ndarray:
    """A straight edge, a little askew, that comes this far into the tag from the outside of its margin."""
    side = 1j ** random.integers(4)
    out = _places(face) / side
    skew = random.uniform(-0.04, 0.04)
    return out.real + skew * out.imag - abs(skew) * EDGE_PX > EDGE_PX - depth_mm * PX_PER_MM


def bad_cut(depth_mm: float) -> Spoil:
    """Cloth of any shade shows where the paper is cut away."""

    def spoil(face: Face, random: np.random.Generator) -> Face:
        return face._replace(
            image=np.where(_beyond(face, depth_mm, random), np.uint8(random.integers(190)), face.image)
        )

    return spoil


def overlapped(depth_mm: float) -> Spoil:
    """Another card's edge, with its shadow and its art, lies over one side."""

    def spoil(face: Face, random: np.random.Generator) -> Face:
        covered = _beyond(face, depth_mm, random).astype(np.uint8)
        inner = cv2.erode(covered, np.ones((5, 5), np.uint8))
        art = cv2.erode(covered, np.ones((41, 41), np.uint8))
        other = faces()[random.integers(len(faces()))].image
        picture = cv2.resize(other[len(other) * 6 // 10 :], face.image.shape[::-1])
        return face._replace(
            image=np.select(
                [art > 0, inner > 0, covered > 0], [picture, np.uint8(255), np.uint8(120)], face.image
            )
        )

    return spoil


def fingertip(depth_mm: float) -> Spoil:
    """A finger of any skin tone, from any side, whose tip comes this far into the tag."""

    def spoil(face: Face, random: np.random.Generator) -> Face:
        heading = np.exp(2j * np.pi * random.random())
        out = _places(face) / heading
        rim = EDGE_PX / max(abs(heading.real), abs(heading.imag))
        start = rim + (FINGER_RADIUS_MM - depth_mm) * PX_PER_MM
        away = np.abs(out - np.maximum(out.real, start)) / (FINGER_RADIUS_MM * PX_PER_MM)
        skin = random.uniform(30, 200) * (1 - 0.25 * away**2)
        shade = np.clip(0.7 + (away - 1), 0.7, 1)
        return face._replace(image=np.where(away < 1, skin, face.image * shade).astype(np.uint8))

    return spoil


def with_code(face: Face, code: np.ndarray) -> Face:
    """The same piece and frame around another 21x21 pattern."""
    corner = face.code_px - CODE_MODULES * MODULE_PX / 2 * (1 + 1j)
    left, top, side = round(corner.real), round(corner.imag), CODE_MODULES * MODULE_PX
    image = face.image.copy()
    image[top : top + side, left : left + side] = (
        np.where(code, 0, 255).repeat(MODULE_PX, 0).repeat(MODULE_PX, 1)
    )
    return face._replace(image=image)


def foreign(face: Face, random: np.random.Generator) -> Face:
    """A foreign code in our frame. Half are as like ours as can be: one letter off, and the same mask."""
    if random.random() < 0.5:
        at = random.integers(len(face.text))
        letter = random.choice([letter for letter in ALPHABET if letter != face.text[at]])
        text, level, mask = face.text[:at] + letter + face.text[at + 1 :], "H", QR_MASK
    else:
        text = "".join(random.choice(list(ALPHABET + "AEIOU"), random.integers(1, 11)))
        level, mask = str(random.choice(list("LMQH"))), int(random.integers(8))
    code = segno.make_qr(text, version=1, error=level, mask=mask, boost_error=False)
    return with_code(face, np.array(code.matrix))._replace(text=text)
