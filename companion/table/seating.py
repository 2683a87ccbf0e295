"""Where the players sit in the picture, told from their mats."""

from statistics import fmean, median

from companion.table.evidence import Seating
from companion.table.places import Places
from vision.reading import Point

# People sit this far behind their mats.
BODY_MM = 350.0


def find_seating(places: Places, picture_px: tuple[int, int]) -> Seating:
    feet: dict[int, list[Point]] = {}
    scales = []
    for name, pose in places.poses.of.items():
        mat = places.mats[name]
        foot = mat.size_mm[0] / 2, mat.size_mm[1]
        scales.append(pose.px_per_mm(*foot))
        if mat.seat is not None:
            edge, head = complex(*pose.to_px(*foot)), complex(*pose.to_px(foot[0], 0))
            body = edge + (edge - head) * BODY_MM / foot[1]
            feet.setdefault(mat.seat, []).append((body.real, body.imag))
    middles = ((seat, (fmean(x for x, _ in at), fmean(y for _, y in at))) for seat, at in feet.items())
    return Seating(median(scales or [1.0]), tuple(middles), picture_px)
