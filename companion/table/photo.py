"""What one photo shows of one game, with nothing remembered."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from companion.table.layout import Layout
from companion.table.pieces import Face, Piece
from companion.table.places import Places
from companion.table.poses import Pose
from companion.table.twins import Twins
from vision.reading import Reading, Tag


class PieceInPhoto(NamedTuple):
    """A piece, once, however many of its tags show."""

    tag: Tag
    """The face's first tag if that was read, or else its second."""
    face: Face
    zone: str | None


class PhotoContents(NamedTuple):
    mats: Mapping[str, Pose]
    """By mat id. `pose.to_px(x_mm, y_mm)` gives a mat's or a zone's corners in the picture."""
    pieces: tuple[PieceInPhoto, ...]


def find_in_photo(
    layout: Layout, every_piece: Iterable[Piece], tag_names: Mapping[str, str], reading: Reading
) -> PhotoContents:
    places = Places(layout, layout.mats, every_piece, tag_names)
    places.follow_mats(reading.tags, ())
    tags = Twins(layout, places.faces).one_each(reading.tags)
    found = places.find_all({tag: None for tag in tags if tag.text in places.faces})
    pieces = (
        PieceInPhoto(tag, places.faces[tag.text], place.zone if place else None)
        for tag, place in found.items()
    )
    return PhotoContents(places.poses.of, tuple(pieces))
