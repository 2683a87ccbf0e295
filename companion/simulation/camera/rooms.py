"""The camera and the light that a script is seen by."""

import cmath
import math
from random import Random

from companion.simulation.camera.optics import FRAME_SIZES, Optics
from companion.simulation.script import Script
from companion.table.side_plan import FOCAL_WIDTHS, HEIGHT_MM, side_plan

PHONE_SIZE = (1920, 1080)
PHONE_APERTURE_MM = 5.5 / 1.8
"""A lens of 5.5 mm at f/1.8."""
AIMED_WITHIN_DEG = 0.7
WHITE_TABLES = 0.3


def optics_of(
    script: Script, seed: int | None = None, size: tuple[int, int] | None = None, height_mm: float = HEIGHT_MM
) -> Optics:
    """Some family's room by the seed, or a fair one without. `height_mm` is that of a phone at the side."""
    size = size or (PHONE_SIZE if script.view == "side" else FRAME_SIZES[script.edition])
    random = Random(seed or 0)
    optics = Optics(size) if seed is None else Optics.random(random, size)
    if script.view == "side":
        optics = _at_the_end(optics, script, height_mm, random.uniform(-AIMED_WITHIN_DEG, AIMED_WITHIN_DEG))
    return _in_real_light(optics, random) if script.room == "real" else optics


def _at_the_end(optics: Optics, script: Script, height_mm: float, off_deg: float) -> Optics:
    plan = side_plan(script.layout, script.setup.players)
    (x, y), _, lean_deg = plan.stand(height_mm)
    tilt = math.radians(90 - lean_deg + off_deg)
    return optics.but(
        table_mm=plan.size_mm,
        focal_widths=FOCAL_WIDTHS,
        px_per_mm=FOCAL_WIDTHS * optics.size[0] * math.cos(tilt) / height_mm,
        aim_mm=complex(x, y - height_mm * math.tan(tilt)),
        tilt_deg=math.degrees(tilt),
        tilt_towards_deg=270,
        aperture_mm=PHONE_APERTURE_MM,
    )


def _in_real_light(optics: Optics, random: Random) -> Optics:
    white = random.random() < WHITE_TABLES
    table = {"cloth": random.uniform(0.9, 1.0), "weave": 0.01, "checks_mm": None} if white else {}
    return optics.but(
        exposure_s=0.033,
        arm_shadow=0.5,
        lamp_slant=cmath.rect(random.uniform(0.2, 0.8), random.uniform(0, math.tau)),
        follows_hands=True,
        flicker=random.uniform(0.02, 0.08),
        **table,
    )
