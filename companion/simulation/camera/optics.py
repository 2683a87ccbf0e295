"""A camera over a table, in a room: where it looks, how the light falls, and what its sensor makes of it.

Places on the table are complex numbers, x + iy in mm; so are places in the picture, in pixels.
"""

from dataclasses import dataclass, replace
from math import cos, radians, sin
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.simulation.scene import Lying
from companion.table.layout import TABLE_MM, Placement

Image = NDArray[np.uint8]
Places = NDArray[np.complexfloating[Any, Any]]

FOCAL_WIDTHS = 0.77
"""The focal length in picture widths: a Camera Module 3 sees 1.3 m from 1 m."""
BORDER_MM = 12.0
NEAREST_SHARE = 0.1
"""Of the distance to the table's middle. What is nearer, or behind the lens, is taken to be this near."""
PIXEL_BLUR_PX = 0.29
"""A pixel gathers light over its whole square."""
PLANE_BLUR_PX = 0.4
"""This much of the blur is applied on the table, before sampling, which keeps fine print from aliasing."""
LIGHT_UNIT = 128
"""A gain of 1 in a light map."""
NOISE_BANK_PX = 256
KEPT_PHASES = 4
FRAME_SIZES = {1: (1920, 1080), 2: (2304, 1296)}
"""By edition of the kit: the camera that it is made for."""


@dataclass(frozen=True)
class Optics:
    """The simulated camera's and room's faults.

    The default is a fair living room: every fault but glare, flicker and bumps, none of them extreme.
    """

    size: tuple[int, int] = (1920, 1080)
    table_mm: tuple[float, float] = TABLE_MM
    px_per_mm: float | None = None
    """In the middle of the picture. With None, the camera hangs just high enough to see all of the table."""
    aim_mm: complex | None = None
    """The place in the middle of the picture, if `px_per_mm` is given. By default the table's middle."""
    focal_widths: float = FOCAL_WIDTHS
    aperture_mm: float = 0.0
    """Blurs what is nearer or farther than the picture's middle, for a camera that looks up the picture."""
    tilt_deg: float = 5.0
    tilt_towards_deg: float = 90.0
    roll_deg: float = 0.5
    distortion: float = 0.03
    """Barrel distortion: the share by which a corner of the picture sees farther out."""
    mirrored: bool = False
    blur_px: float = 0.7
    """The lens's Gaussian sigma."""
    shake_px: float = 0.0
    """The length of a motion blur over the whole picture."""
    exposure_s: float = 0.01
    """Smears whatever moves."""
    paper: float = 215.0
    """The grey level of blank paper in full light. Above 255 it burns out."""
    ink: float = 0.13
    """Black print's brightness, as a share of paper's."""
    noise: float = 3.0
    """Sigma in grey levels, before sharpening."""
    sharpening: float = 0.5
    jpeg_quality: int | None = 80
    shadow: float = 0.4
    """The share of the light that is missing in a hard shadow over part of the table."""
    arm_shadow: float = 0.3
    """The share that is missing in an arm's."""
    lamp_slant: complex = 0j
    """How far to the side a shadow falls, for each mm of height. With any slant, heads cast shadows too."""
    follows_hands: bool = False
    """The camera sets exposure and focus by itself."""
    vignette: float = 0.15
    glare: float = 0.0
    """A lamp's reflection: the grey levels that it adds at its middle."""
    glare_mm: float = 60.0
    flicker: float = 0.0
    """The depth of the bands that mains light draws under a rolling shutter, as a share of the light."""
    bump_every_s: float | None = None
    bump_mm: float = 4.0
    cloth: float = 0.45
    """Its brightness, as a share of paper's."""
    weave: float = 0.1
    """How much its threads and folds vary that."""
    checks_mm: float | None = None
    """The size of a checked pattern on it."""

    @classmethod
    def random(cls, random: Random, size: tuple[int, int] = (1920, 1080)) -> "Optics":
        """Some family's room, with the camera mounted with ordinary care."""
        between = random.uniform
        return cls(
            size=size,
            tilt_deg=between(0, 10),
            tilt_towards_deg=between(0, 360),
            roll_deg=between(-1.5, 1.5),
            distortion=between(0, 0.05),
            blur_px=between(0.55, 0.8),
            paper=between(150, 245),
            ink=between(0.08, 0.22),
            noise=between(2, 5),
            sharpening=between(0.2, 0.8),
            jpeg_quality=random.randint(70, 90),
            shadow=between(0.15, 0.5),
            glare=random.choice((0, between(30, 90))),
            flicker=random.choice((0, between(0.01, 0.05))),
            bump_every_s=random.choice((None, between(40, 120))),
            cloth=between(0.12, 0.8),
            weave=between(0.04, 0.15),
            checks_mm=random.choice((None, None, between(12, 40))),
        )

    def but(self, **changes: Any) -> "Optics":
        return replace(self, **changes)


class Lens:
    """Takes places on the table to pixels, and back."""

    def __init__(self, optics: Optics, moved_mm: complex = 0j, turned_deg: float = 0.0) -> None:
        self._optics = optics
        width, height = optics.size
        self._middle_px = complex(width - 1, height - 1) / 2
        self._focal_px = optics.focal_widths * width
        self._tilt_axis = np.exp(1j * radians(optics.tilt_towards_deg))
        self._roll = np.exp(1j * radians(optics.roll_deg))
        self._aim_mm = complex(*optics.table_mm) / 2 if optics.aim_mm is None else optics.aim_mm
        self.px_per_mm = optics.px_per_mm or width / optics.table_mm[0]
        if optics.px_per_mm is None:
            self._frame_the_table()
        self._aim_mm += moved_mm
        self._roll *= np.exp(1j * radians(turned_deg))
        distance_mm, tilt = self._focal_px / self.px_per_mm, radians(optics.tilt_deg)
        self._foot_mm = complex(self._aim_mm - self._tilt_axis * distance_mm * sin(tilt))
        self._height_mm = distance_mm * cos(tilt)

    def _frame_the_table(self) -> None:
        width, height = self._optics.size
        rim = outline(*(side + 2 * BORDER_MM for side in self._optics.table_mm)) - BORDER_MM * (1 + 1j)
        for _ in range(12):
            seen = self.to_pixels(rim)
            middle = complex(seen.real.min() + seen.real.max(), seen.imag.min() + seen.imag.max()) / 2
            self._aim_mm = complex(self.to_table(np.array(middle)))
            self.px_per_mm *= float(min(width / np.ptp(seen.real), height / np.ptp(seen.imag)))

    def to_pixels(self, places: Places) -> Places:
        ideal = bent = self._ideal(places, 0.0)[0]
        for _ in range(20):
            bent = (bent + ideal / self._stretch(bent)) / 2
        return self._in_picture(bent)

    def project(self, places: Places, heights_mm: Any = 0.0) -> tuple[Places, Any]:
        """The pixels of points above the table, and the pixels to a mm there.

        It is quicker than `to_pixels` and a little less exact, and bends nothing beyond the picture.
        """
        ideal, px_per_mm = self._ideal(places, heights_mm)
        bulge = self._optics.distortion * np.minimum(np.abs(ideal / abs(self._middle_px)) ** 2, 1)
        return self._in_picture(ideal / (1 + bulge / (1 + 2 * bulge))), px_per_mm

    def flattened(self, lying: Lying) -> Lying:
        """What would look the same if it lay on the table itself: it is larger, and farther off."""
        if not lying.height_mm:
            return lying
        factor, (x, y, turned_deg) = self._height_mm / (self._height_mm - lying.height_mm), lying.at
        at = self._foot_mm + (complex(x, y) - self._foot_mm) * factor
        return Lying(lying.name, Placement(at.real, at.imag, turned_deg), lying.scale * factor)

    def defocus_px(self, pixels: Places) -> Any:
        """The table's blur there, as a Gaussian's sigma: a quarter of the circle of confusion."""
        px_per_mm = self._ideal(self.to_table(pixels), 0.0)[1]
        return self._optics.aperture_mm * np.abs(px_per_mm - self.px_per_mm) / 4

    def _ideal(self, places: Places, heights_mm: Any) -> tuple[Places, Any]:
        tilt, flat = radians(self._optics.tilt_deg), (places - self._aim_mm) / self._tilt_axis
        farther = (flat.real * sin(tilt) - heights_mm * cos(tilt)) * (self.px_per_mm / self._focal_px)
        px_per_mm = self.px_per_mm / np.maximum(1 + farther, NEAREST_SHARE)
        ideal = (flat.real * cos(tilt) + heights_mm * sin(tilt) + 1j * flat.imag) * px_per_mm
        return ideal * (self._tilt_axis * self._roll), px_per_mm

    def _in_picture(self, bent: Places) -> Places:
        return np.asarray((-bent.conj() if self._optics.mirrored else bent) + self._middle_px)

    def to_table(self, pixels: Places) -> Places:
        tilt = radians(self._optics.tilt_deg)
        bent = pixels - self._middle_px
        bent = -bent.conj() if self._optics.mirrored else bent
        ideal = bent * self._stretch(bent) / self._roll / self._tilt_axis
        along = ideal.real / np.maximum(np.cos(tilt) - ideal.real * np.sin(tilt) / self._focal_px, 0.2)
        flat = along + 1j * ideal.imag * (1 + along * np.sin(tilt) / self._focal_px)
        return np.asarray(flat * self._tilt_axis / self.px_per_mm + self._aim_mm)

    def _stretch(self, bent: Places) -> Any:
        return 1 + self._optics.distortion * np.abs(bent / abs(self._middle_px)) ** 2

    def sees(self, step_px: int) -> Places:
        """The place under the middle of each square of pixels, with one more square all round."""
        x, y = ((np.arange(-1, -(-side // step_px) + 1) + 0.5) * step_px - 0.5 for side in self._optics.size)
        return self.to_table(x + 1j * y[:, None]).astype(np.complex64)


def outline(width: float, height: float) -> Places:
    """Points all round a rectangle whose top left is 0."""
    steps = np.linspace(0, 1, 9)
    return np.concatenate(
        [steps * width, steps * width + 1j * height, 1j * steps * height, width + 1j * steps * height]
    )


def lighting(optics: Optics, random: np.random.Generator) -> tuple[Image, Image]:
    """For each pixel, the gain in LIGHT_UNITs, and the grey levels that glare adds."""
    width, height = optics.size
    x, y = (
        np.arange(width, dtype=np.float32) - width / 2,
        np.arange(height, dtype=np.float32)[:, None] - height / 2,
    )
    gain = 1 - optics.vignette * (x * x + y * y) / ((width * width + height * height) / 4)
    turn, start = random.uniform(0, 2 * np.pi), random.uniform(-0.3, 0.1) * height
    across = x * float(np.cos(turn)) + y * float(np.sin(turn)) - start
    shaded = np.clip(np.minimum(across, 0.35 * height - across) / 2, 0, 1)
    gain *= (1 - optics.shadow * shaded) * LIGHT_UNIT
    spot_x, spot_y = random.uniform(-0.35, 0.35) * width, random.uniform(-0.35, 0.35) * height
    spread = 2 * (optics.glare_mm * Lens(optics).px_per_mm) ** 2
    glare = np.exp(-((x - spot_x) ** 2) / spread) * optics.glare * np.exp(-((y - spot_y) ** 2) / spread)
    return gain.round().astype(np.uint8), np.minimum(glare, 255).astype(np.uint8)


def streak(smear_px: complex) -> NDArray[np.float32]:
    """The kernel of a straight motion blur."""
    reach = int(abs(smear_px) / 2) + 1
    steps = np.arange(-reach, reach + 1)
    path = np.linspace(-0.5, 0.5, 8 * reach)[:, None] * smear_px
    kernel = np.maximum(1 - np.abs(steps - path.imag), 0).T @ np.maximum(1 - np.abs(steps - path.real), 0)
    return np.asarray(kernel / kernel.sum(), np.float32)


class Sensor:
    """Makes a camera's picture of the light that falls on it, a part at a time."""

    def __init__(self, optics: Optics, random: np.random.Generator) -> None:
        self._optics, self._random = optics, random
        width, height = optics.size
        self._gain, self.glare = lighting(optics, random)
        self.gain_unit = optics.paper / 255 / LIGHT_UNIT
        self._flickered: dict[float, Image] = {}
        grain = random.standard_normal((height + NOISE_BANK_PX, width + NOISE_BANK_PX), np.float32)
        self._noise = np.clip(np.rint(grain * optics.noise), -127, 127).astype(np.int8)
        sharp = optics.blur_px**2 + PIXEL_BLUR_PX**2 - PLANE_BLUR_PX**2
        defocus = Lens(optics).defocus_px(width / 2 + 1j * np.arange(height))
        self._blurs_px: list[float] = np.sqrt(np.maximum(sharp + defocus**2, 0.01)).tolist()
        self._shake = (
            streak(optics.shake_px * np.exp(1j * random.uniform(0, np.pi))) if optics.shake_px else None
        )

    def develop(self, seen: Image, left: int, top: int, flicker_phase: float) -> Image:
        """`seen` is how light each thing is, with 255 for blank paper, from the pixel (left, top) on.

        All of it is as far out of focus as its middle row.
        """
        height, width = seen.shape
        image: Any = cv2.GaussianBlur(seen, (0, 0), self._blurs_px[top + height // 2])
        if self._shake is not None:
            image = cv2.filter2D(image, -1, self._shake)
        part = np.s_[top : top + height, left : left + width]
        image = cv2.multiply(image, self.gain(flicker_phase)[part], scale=self.gain_unit)
        if self._optics.glare:
            image = cv2.add(image, self.glare[part])
        down, across = self._random.integers(NOISE_BANK_PX, size=2)
        return self._processed(cv2.add(image, self._noise[down:, across:][part], dtype=cv2.CV_8U))

    def gain(self, flicker_phase: float) -> Image:
        """For each pixel, in `gain_unit`s."""
        if self._optics.flicker and flicker_phase not in self._flickered:
            bands = np.sin(flicker_phase + np.linspace(0, 6 * np.pi, len(self._gain), endpoint=False))
            rows = (1 + self._optics.flicker * bands[:, None]).astype(np.float32)
            latest = list(self._flickered.items())[1 - KEPT_PHASES :]
            self._flickered = {
                **dict(latest),
                flicker_phase: np.asarray(cv2.convertScaleAbs(self._gain * rows)),
            }
        return self._flickered.get(flicker_phase, self._gain)

    def grain(self) -> NDArray[np.int8]:
        """What it makes of its noise on an even surface. It is larger than a picture by NOISE_BANK_PX."""
        even = cv2.add(np.full(self._noise.shape, 128, np.uint8), self._noise, dtype=cv2.CV_8U)
        return (self._processed(even) ^ 128).view(np.int8)

    def _processed(self, image: Any) -> Image:
        optics, soft = self._optics, cv2.GaussianBlur(image, (5, 5), 1.0)
        image = cv2.addWeighted(image, 1 + optics.sharpening, soft, -optics.sharpening, 0)
        if optics.jpeg_quality:
            packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, optics.jpeg_quality])[1]
            image = cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
        return np.asarray(image, np.uint8)
