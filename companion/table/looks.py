"""When the mats are looked at, and when their bare look is learnt. Looks are dear, so they are kept."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from companion.table.bare_mat import BareMat, Look
from companion.table.evidence import MS, SECOND, Sighting
from companion.table.layout import Spot
from companion.table.places import Outline, Places
from companion.table.poses import Pose
from companion.table.surface import MatPicture
from vision.reading import Box

# A plain sleeve slides along with no motion to show for it. So a still place is looked at again after this
# time if something moved elsewhere on its mat, and after the second in any case.
SOON_NS, ANYWAY_NS = 600 * MS, 3 * SECOND
# A still mat is learnt from this often: while some of it is little known, and to keep up with the room.
LEARN_NS, REFRESH_NS = 2 * SECOND, 10 * SECOND


@dataclass
class _Watched:
    bare: BareMat
    pose: Pose
    bounds: Box
    look: Look | None = None
    looked_ns: int = 0
    moved_ns: int = 0
    learn_ns: int = 0
    """When it is next learnt from."""
    pause_ns: int = LEARN_NS
    is_posed_anew: bool = True
    motion: Sequence[Box] = ()
    """Over it, in this frame."""


class Looks:
    def __init__(self, places: Places, pieces_on: Callable[[str], list[Outline]]) -> None:
        self._places, self._pieces_on = places, pieces_on
        self._mats: dict[str, _Watched] = {}

    def follow(self, sighting: Sighting, *, is_photo: bool) -> None:
        """In a photo, anything may have changed with no motion to show for it."""
        self._now_ns, self._shades = sighting.at_ns, sighting.reading.shades
        for name, pose in self._places.poses.of.items():
            watched, mat = self._mats.get(name), self._places.mats[name]
            if watched is None or watched.pose is not pose:
                bare = watched.bare if watched and watched.pose.exact else BareMat(mat)
                watched = self._mats[name] = _Watched(bare, pose, pose.bounds(mat.extent))
            left, top, right, bottom = watched.bounds
            watched.motion = [
                box
                for box in sighting.reading.motion
                if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top
            ]
            if watched.motion or is_photo:
                watched.look, watched.moved_ns = None, self._now_ns
            elif self.is_overdue(name, watched.looked_ns):
                watched.look = None

    def is_overdue(self, mat: str, looked_ns: int) -> bool:
        """Whether a still place is worth another look."""
        return self._now_ns - looked_ns >= (SOON_NS if self._mats[mat].moved_ns >= looked_ns else ANYWAY_NS)

    def moves_over(self, mat: str, spots: Iterable[Spot]) -> bool:
        watched = self._mats[mat]
        points = (watched.pose.to_px(*spot) for spot in spots)
        return bool(watched.motion) and any(touches((*point, *point), watched.motion) for point in points)

    def picture(self, mat: str) -> MatPicture:
        """Of a mat that has been found, in this very frame."""
        watched = self._mats[mat]
        return MatPicture(self._shades, watched.pose, watched.bare.grid)

    def at(self, mat: str) -> Look:
        """At a mat that has been found. It is the same one for as long as nothing stirs."""
        watched, pieces = self._mats[mat], self._pieces_on(mat)
        if watched.look is None or (watched.look.pieces != pieces and watched.looked_ns < self._now_ns):
            watched.look, watched.looked_ns = Look(watched.bare, self.picture(mat), pieces), self._now_ns
        elif watched.look.pieces != pieces:
            watched.look = Look(watched.bare, watched.look.picture, pieces)
        return watched.look

    def learn(self, is_in_view: Callable[[str], bool]) -> None:
        for name, watched in self._mats.items():
            if watched.motion or self._now_ns < watched.learn_ns:
                continue
            if watched.is_posed_anew:
                in_view, watched.is_posed_anew = self._places.mat_tags_in_view[name], False
                read = [tag.centre for tag in self._places.mats[name].tags if tag.id in in_view]
                if watched.bare.is_wrong(self.at(name), read):
                    watched.bare, watched.look = BareMat(self._places.mats[name]), None
            if is_in_view(name):
                is_known = watched.bare.learn(self.at(name), watched.pause_ns / SECOND)
                watched.pause_ns = REFRESH_NS if is_known else LEARN_NS
                watched.learn_ns = self._now_ns + watched.pause_ns


def touches(bounds: Box, boxes: Iterable[Box]) -> bool:
    left, top, right, bottom = bounds
    for box in boxes:  # noqa: SIM110  Three times as quick as any().
        if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top:
            return True
    return False
