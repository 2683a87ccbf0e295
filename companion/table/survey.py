"""What one photo shows of one game, with nothing remembered."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from companion.table.layout import Layout
from companion.table.pieces import Face, Piece
from companion.table.places import Places
from companion.table.poses import Pose
from vision.reading import Reading, Tag


class Sighted(NamedTuple):
    tag: Tag
    face: Face
    zone: str | None


class Survey(NamedTuple):
    mats: Mapping[str, Pose]
    """By mat id. `pose.to_px(x_mm, y_mm)` gives a mat's or a zone's corners in the picture."""
    pieces: tuple[Sighted, ...]


def survey(
    layout: Layout, every_piece: Iterable[Piece], tag_names: Mapping[str, str], reading: Reading
) -> Survey:
    places = Places(layout, layout.mats, every_piece, tag_names)
    places.follow_mats(reading.tags, ())
    found = places.find_all({tag: None for tag in reading.tags if tag.text in places.faces})
    pieces = (
        Sighted(tag, places.faces[tag.text], place.zone if place else None) for tag, place in found.items()
    )
    return Survey(places.poses.of, tuple(pieces))
